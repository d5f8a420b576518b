"""Training examples for crosswords: one clue, a pattern and its word. No example holds a grid."""

import random
import re
from argparse import Namespace
from collections import Counter
from pathlib import Path
from string import ascii_uppercase

from ...errors import InputError
from ...models.pocket.checkpoint import Checkpoint
from ...models.pocket.tokenizer import UNKNOWN
from ...tasks.crosswords.board import BLANK, SIZE
from ...tasks.crosswords.prompts import guess_prompt
from ...tasks.crosswords.puzzles import read_clues
from ..examples import Example, Group
from ..runs import Run, new_card, train, training

NAME, STEPS = "pocket-crosswords", 5000
TOKENS = 5000  # as many as fit a checkpoint of 5 MB
LONGEST = 12  # words kept of a definition
OURS = 0.2  # the share of examples that come from our own dictionary, and not from WordNet
MISLEADING = 0.25  # the share of patterns that have a wrong letter or two


def words_of(clue: str) -> list[str]:
    return re.findall(r"\w+|\S", clue.lower())


def definitions(wordnet: Path) -> list[tuple[str, str]]:
    """Every five-letter word of WordNet's database, with each of its definitions."""
    entries = []
    for part in ("noun", "verb", "adj", "adv"):
        if not (file := wordnet / f"data.{part}").is_file():
            raise InputError(f"There is no {file}. Install WordNet 3.0, and name its database folder with --wordnet.")
        for line in file.read_text("utf-8").splitlines():
            if not line.startswith(" "):  # the licence is indented
                head, _, gloss = line.partition(" | ")
                fields = head.split()
                words = [word.partition("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
                clue = re.findall(r"[a-z]+", re.sub(r"\(.*?\)", "", gloss.lower()).partition(";")[0])[:LONGEST]
                entries += [(w.upper(), " ".join(clue)) for w in words if clue and re.fullmatch("[a-z]{5}", w)]
    return entries


class CrosswordCorpus:
    """Two dictionaries, read in a seeded random order. Ours has every word of the grids, but none of their clues."""

    queries = [r"Clue: .+\nPattern:( \S){5}\nWord:"]

    def __init__(self, wordnet: list[tuple[str, str]], seed: int) -> None:
        self.random = random.Random(seed)
        self.ours, self.wordnet = list(read_clues(Path(__file__).with_name("dictionary.txt")).items()), wordnet
        letters = ["<end>", *ascii_uppercase]
        ours = [word for _, clue in self.ours for word in words_of(clue)]
        common = [word for word, _ in Counter(w for _, clue in wordnet for w in words_of(clue)).most_common()]
        stock = [BLANK, UNKNOWN, "Clue:", "\nPattern:", "\nWord:"]
        self.vocabulary = list(dict.fromkeys([*letters, *stock, *ours, *common]))[:TOKENS]
        self.outputs = len(letters)

    def batch(self) -> list[Group]:
        return [Group([self.example() for _ in range(112)], 1.0)]

    def entry(self) -> tuple[str, str]:
        return self.random.choice(self.ours if self.random.random() < OURS else self.wordnet)

    def garble(self, clue: str) -> str:
        """Lose some words, gain some and shuffle. A model that learns whole sentences cannot read a reworded one."""
        words = words_of(clue)
        spared = max(words, key=len)
        words = [word for word in words if self.random.random() > 0.25] or [spared]
        words += [self.random.choice(words_of(self.entry()[1])) for _ in range(self.random.choice([0, 0, 1, 2]))]
        return " ".join(self.random.sample(words, len(words)))

    def example(self) -> Example:
        """The reply is the clue's word even if the pattern misleads, so that the model can contradict a board."""
        word, clue = self.entry()
        [count] = self.random.choices(range(SIZE + 1), [5, 4, 3, 2, 1, 1])
        shown = self.random.sample(range(SIZE), count)
        pattern = [letter if i in shown else BLANK for i, letter in enumerate(word)]
        if self.random.random() < MISLEADING:
            for i in shown[: self.random.randint(1, 2)]:
                pattern[i] = self.entry()[0][i]
        return Example(guess_prompt(self.garble(clue), "".join(pattern)), " ".join(word))


def make(path: Path, steps: int, options: Namespace) -> Run:
    corpus = CrosswordCorpus(definitions(options.wordnet), options.seed)
    card = new_card(corpus.vocabulary, corpus.queries, 128, 3, options.seed, steps)
    with training(Checkpoint(card, {}), options.seed, corpus.outputs) as trainer:
        return train(trainer, corpus.batch, path, steps)
