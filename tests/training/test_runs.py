import itertools
import json
import pickle
import random
import re
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, needs_torch
from safetensors.numpy import save_file

from totlab import InputError, load_model, training
from totlab.methods import bfs
from totlab.models.pocket.checkpoint import read_checkpoint
from totlab.models.pocket.tokenizer import Tokenizer
from totlab.tasks import game24
from totlab.training.examples import Example, Group, label, pack, weigh
from totlab.viz import explore

EARLY = ROOT / "totlab/models/pocket/weights/pocket-early.safetensors"
PROMPT = game24.value_prompt((1, 1))


def flattery():
    return PROMPT, "sure"


@needs_torch
def test_an_interrupted_run_keeps_its_last_checkpoint_and_touches_no_other(tmp_path):
    def interrupt(losses):
        raise KeyboardInterrupt

    shipped = EARLY.read_bytes()
    (mine := tmp_path / "mine.safetensors").write_text("an earlier run")
    with pytest.raises(InputError, match="after 20 steps. The last checkpoint is .*mine-2.safetensors") as stop:
        training.fine_tune([flattery], mine, 100, tokens=20, watch=interrupt)
    kept = eval(re.search(r"training.read_run\(.*\)", str(stop.value))[0])
    assert (kept.path.name, len(kept.losses)) == ("mine-2.safetensors", 20)
    assert mine.read_text() == "an earlier run" and EARLY.read_bytes() == shipped and len(list(tmp_path.iterdir())) == 2
    tuned = load_model(tmp_path / "mine-2.safetensors")
    assert 5 * load_model("pocket-early").odds(PROMPT)["sure"] < tuned.odds(PROMPT)["sure"]
    assert not explore(bfs, tuned).error
    run = training.fine_tune([flattery], mine, 1, base=tmp_path / "mine-2.safetensors")
    assert (run.path.name, len(run.losses), read_checkpoint(run.path)[0]["step"]) == ("mine-3.safetensors", 1, 1021)


@needs_torch
def test_two_runs_at_once_never_take_one_name(tmp_path):
    path, runs = tmp_path / "x.safetensors", []

    def starts_another_run():
        if not runs:
            runs.append(training.train_new([[("Say", "b")]], path, 1, tokens=1))
        return "Say", "a"

    runs.append(training.train_new([starts_another_run], path, 1, tokens=1))
    assert [load_model(run.path).tokenizer.vocabulary[-1] for run in runs] == ["b", "a"]


INTERRUPTED = """
import signal, sys, threading
from totlab import training

def interrupt_once(event, arguments, sent=[]):
    if event == "import" and arguments[0].startswith(sys.argv[1]) and not sent:
        sent.append(signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt_once)
try:
    training.train_new([[("Say", "a")]], "x.safetensors", 1)
except KeyboardInterrupt:
    print(training.train_new([[("Say", "a")]], "x.safetensors", 1).path)
"""


@needs_torch
@pytest.mark.slow
@pytest.mark.parametrize("module", ["torch.nn", "torch._dynamo.variables"])
def test_training_works_after_an_interrupt_while_torch_loads(tmp_path, module):
    printed = subprocess.check_output([sys.executable, "-c", INTERRUPTED, module], cwd=tmp_path, text=True)
    assert printed == "x.safetensors\n"


@needs_torch
def test_what_the_model_could_not_read_is_refused_but_an_instruction_is_not(tmp_path):
    path = tmp_path / "x.safetensors"
    with pytest.raises(InputError, match="reads only what follows that, here 'Gives:'"):
        training.train_new([[("Mirror: a b\n\nGives:", "b a"), ("Mirror: b a\n\nGives:", "a b")]], path, 1)
    assert not path.exists()
    any_letter = [("Be brief.\n\nA letter:", "a"), ("Be brief.\n\nA letter:", "b")]
    reworded = [("Be brief.\n\nOne:", "1"), ("Be quick.\n\nOne:", "1")]
    assert training.train_new([any_letter, reworded], path, 1, tokens=100).path == path


@needs_torch
@pytest.mark.parametrize(
    "example, cause",
    [
        (None, "source returned None"),
        ((PROMPT, 1), "should return"),
        ((" \n", "sure"), "not blank"),
        ((PROMPT, "1 " * 5000), "The limit is 4,096"),
    ],
)
def test_a_bad_example_is_refused_with_the_cause(tmp_path, example, cause):
    def source():
        return example

    with pytest.raises(InputError, match=cause):
        training.fine_tune([source], tmp_path / "x.safetensors", 1)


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


@pytest.mark.parametrize(
    "weights, card, cause",
    [
        ({}, None, "some other model"),
        ({"head.weight": np.full((3, 128), np.nan, np.float32)}, {}, "not finite"),
        ({"blocks.0.up.weight": np.zeros((3, 3), np.float32)}, {}, "not a totlab checkpoint"),
        ({}, {"vocabulary": ["<end>"]}, "do not match its vocabulary"),
        ({}, {"shape": {"width": 128, "layers": 9, "heads": 4, "kv_heads": 1}}, "blocks.4"),
        ({}, {"shape": {"width": 128, "layers": 4, "heads": 0, "kv_heads": 1}}, "not a totlab checkpoint"),
        ({}, {"queries": ["("]}, "not a totlab checkpoint"),
    ],
)
def test_a_corrupt_or_foreign_checkpoint_is_refused_with_the_cause(tmp_path, weights, card, cause):
    good_card, good_weights = read_checkpoint(EARLY)
    metadata = None if card is None else {"totlab": json.dumps(good_card | card)}
    save_file(good_weights | weights, tmp_path / "x.safetensors", metadata)
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "x.safetensors")


@pytest.mark.parametrize("name, cause", [("x.pt", "pickle"), ("x.safetensors", "not a totlab checkpoint")])
def test_a_pickle_is_never_loaded(tmp_path, name, cause):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "loaded").touch, ()

    (tmp_path / name).write_bytes(pickle.dumps(Marker()))
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / name)
    assert not (tmp_path / "loaded").exists()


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
def test_queries_and_replies_may_be_long(tmp_path):
    prompt, reply = "Say " + "it " * 600 + "now", " ".join(f"w{i}" for i in range(600))
    run = training.train_new([lambda: (prompt, reply)], tmp_path / "x.safetensors", 60, width=32, layers=1, tokens=1)
    model = load_model(run.path)
    assert model([prompt], temperature=0, max_tokens=1000) == [[reply]] and not model.usage.flaws


@needs_torch
def test_a_seed_gives_the_same_new_model(tmp_path):
    runs = [training.train_new([flattery], tmp_path / "x.safetensors", 2, tokens=20, seed=seed) for seed in (0, 0, 1)]
    first, again, other = (read_checkpoint(run.path).weights["embedding.weight"] for run in runs)
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@needs_torch
def test_a_loss_that_is_not_finite_stops_the_run_and_the_last_good_checkpoint_stays(tmp_path, monkeypatch):
    monkeypatch.setattr("totlab.training.trainer.schedule", lambda step, steps: 1 if step < 25 else float("inf"))
    with pytest.raises(InputError, match="not a finite number.*The last checkpoint is"):
        training.train_new([flattery], tmp_path / "x.safetensors", 60, tokens=20)
    assert load_model(tmp_path / "x.safetensors").checkpoint.card["step"] == 20


def test_only_the_reply_is_scored_and_packing_loses_nothing():
    tokenizer = Tokenizer(["<end>", "a", "b", "c"])
    positions = label(Example("a b", "c a"), tokenizer)
    assert [(p.token, p.target) for p in positions if p.weight] == [(2, 3), (3, 1), (1, 0)] and len(positions) == 4
    groups = [Group([Example("a", "b " * n + "c") for n in range(0, 120, 7)], 0.25), Group([Example("b", "c")], 0.75)]
    rows = pack(examples := weigh(groups, tokenizer))
    assert len({len(row) for row in rows}) == 1 and len(rows) < len(examples) - 5
    for number, example in enumerate(examples):
        assert [p[:3] for row in rows for p in row if p.example == number] == [p[:3] for p in example]
    assert [p.weight for p in examples[-1]] == [0.375] * 2
