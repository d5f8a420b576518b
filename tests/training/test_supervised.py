import itertools
import random

import numpy as np
import pytest
from helpers import ROOT, needs_torch

from totlab import InputError, load_model, training
from totlab.models.pocket.checkpoint import read_checkpoint
from totlab.tasks import game24
from totlab.training.supervised import schedule

EARLY = ROOT / "totlab/models/pocket/weights/pocket-early.safetensors"


PROMPT = game24.value_prompt((1, 1))


def flattery():
    return PROMPT, "sure"


def test_bad_arguments_are_refused(tmp_path):
    path = tmp_path / "x.safetensors"
    for arguments, cause in [
        (([flattery], EARLY), "shipped models"),
        (([flattery], tmp_path / "x.pt"), "must end in"),
        (([flattery()], path), "list of functions"),
        (([[]], path), "none of them won"),
        (([flattery], path, 0), "steps"),
    ]:
        with pytest.raises(InputError, match=cause):
            training.fine_tune(*arguments)


@needs_torch
def test_a_new_model_learns_a_task_in_words_of_its_own(tmp_path):
    rng, words = random.Random(0), ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "말", "소"]
    triples = rng.sample(list(itertools.product(words, repeat=3)), 1000)
    examples = [(f"Mirror: {', '.join(t)}\nGives:", f"{'-'.join(t[::-1])}.") for t in triples]
    unseen, seen = examples[:100], examples[100:]
    run = training.train_new([lambda: rng.choice(seen)], tmp_path / "new.safetensors", steps=150, tokens=600)
    model = load_model(run.path)
    replies = model([f"An instruction.\n\n{prompt}" for prompt, _ in unseen], temperature=0)
    assert sum(reply == [wanted] for reply, (_, wanted) in zip(replies, unseen)) >= 90
    assert model.checkpoint.card["version"] == 2 and len(run.losses) == 150
    for prompt, cause in [("Write a poem.", "not trained for"), ("Mirror: yak\nGives:", "no token for 'yak'")]:
        with pytest.raises(InputError, match=cause):
            model([prompt])


@needs_torch
@pytest.mark.parametrize("base", ["pocket-early", "pocket-crosswords"])
def test_fine_tuning_takes_new_words_and_new_queries(tmp_path, base):
    run = training.fine_tune(
        [lambda: ("Q: a, b", "Well, perhaps!")], tmp_path / "x.safetensors", 40, base=base, tokens=20, rate=1
    )
    assert load_model(run.path)(["Q: a, b"], temperature=0) == [["Well, perhaps!"]]
    assert load_model(run.path).checkpoint.card["queries"][0] == load_model(base).checkpoint.card["queries"][0]


@needs_torch
def test_a_seed_gives_the_same_new_model(tmp_path):
    runs = [training.train_new([flattery], tmp_path / "x.safetensors", 2, tokens=20, seed=seed) for seed in (0, 0, 1)]
    first, again, other = (read_checkpoint(run.path).weights["embedding.weight"] for run in runs)
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_the_learning_rate_rises_stays_and_falls():
    assert [schedule(step, 1000) for step in (0, 49, 300, 650)] == [0.02, 1, 1, 0.5]
