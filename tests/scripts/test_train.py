"""scripts/train/, which makes the shipped pocket models."""

import re
import subprocess
import sys
from argparse import Namespace

import pytest
import search_corpus
from crossword_corpus import definitions
from helpers import ROOT, needs_torch

from totlab import load_model
from totlab import paper as logs
from totlab.methods import unfold
from totlab.tasks import crosswords, game24

SCRIPT = ROOT / "scripts/train/train.py"


@needs_torch
def test_training_is_seeded_learns_and_overwrites_nothing(tmp_path):
    def train(folder):
        command = [sys.executable, SCRIPT, "--steps", "8", "--out", tmp_path / folder]
        return subprocess.run(command, capture_output=True, text=True)

    assert train("a").returncode == train("b").returncode == 0
    assert (tmp_path / "a/pocket.safetensors").read_bytes() == (tmp_path / "b/pocket.safetensors").read_bytes()
    assert game24.read_puzzles(tmp_path / "a/training_puzzles.txt") == game24.training_puzzles()
    prompt = game24.value_prompt((1, 2))
    early, late = (load_model(tmp_path / f"a/{name}.safetensors").odds(prompt) for name in ("pocket-early", "pocket"))
    assert late["impossible"] > early["impossible"]
    again = train("a")
    assert again.returncode == 2 and "already holds" in again.stderr


@needs_torch
def test_the_crossword_model_trains_on_single_clues(tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        entry = '00000001 05 n 02 zebra 0 big_cat 0 000 | striped (black and white) horse; "a zebra ran"'
        (tmp_path / f"data.{part}").write_text(f"  1 licence\n{entry}\n")
    assert definitions(tmp_path) == [("ZEBRA", "striped horse")] * 4
    command = [sys.executable, SCRIPT, "crosswords", "--steps", "3", "--out", tmp_path, "--wordnet"]
    assert "Install WordNet" in subprocess.run([*command, tmp_path / "no"], capture_output=True, text=True).stderr
    subprocess.run([*command, tmp_path], check=True)
    model = load_model(tmp_path / "pocket-crosswords.safetensors")
    tokens = model.tokenizer.encode_query(crosswords.guess_prompt("Striped 말 horse", "Z___A"))
    assert model.network.logits(tokens).shape[1] == 27


@pytest.fixture
def searched(monkeypatch, tmp_path):
    """The puzzles in the examples that the full recipe of pocket-stream would train on, with its searches left out."""
    drawn = []
    monkeypatch.setattr(search_corpus, "searches", lambda puzzles, _: [(game24.stream_prompt(p), "") for p in puzzles])
    monkeypatch.setattr(
        search_corpus, "fine_tune", lambda sources, *_, **__: drawn.extend(sources[0]() for _ in range(20_000))
    )
    search_corpus.make(tmp_path, search_corpus.STEPS, Namespace(seed=0))
    return {game24.parse_puzzle(re.findall("Numbers: (.*)", prompt)[-1]) for prompt, _ in drawn}


def test_pocket_stream_is_trained_on_no_test_puzzle(searched):
    assert len(searched) > 1000 and not searched & {*game24.held_out_puzzles(), *game24.tuning_puzzles()}


def test_pocket_stream_is_trained_on_none_of_the_papers_puzzles(paper, searched):
    assert not searched & set(logs.game24_puzzles())


def test_each_example_is_a_winning_search_of_the_puzzle_in_its_prompt():
    puzzles = {game24.stream_prompt(puzzle): puzzle for puzzle in game24.training_puzzles()[500:506]}
    examples = search_corpus.searches(list(puzzles.values()), seed=0)
    assert examples and all(game24.solved(unfold(game24.start(puzzles[p]), p, reply)) for p, reply in examples)
