"""Training examples for crosswords: one clue, a pattern and its word.

Of the examples, 80% define five-letter words of WordNet 3.0, and 20% are our definitions of the grids' 452 words, so
the model favours those words. Each example drops, adds and shuffles words, so that the model learns key words. A
quarter of the patterns have wrong letters, so that it learns to contradict a board.

No example holds a grid or its clues, since a model trained on the clues needs no search.
"""

import random
import re
from argparse import Namespace
from collections import Counter
from pathlib import Path
from string import ascii_uppercase

from totlab import InputError
from totlab.models.pocket.tokenizer import UNKNOWN
from totlab.tasks.crosswords.board import BLANK, SIZE
from totlab.tasks.crosswords.prompts import guess_prompt
from totlab.tasks.crosswords.puzzles import read_clues
from totlab.training import Run
from totlab.training.examples import Example, Group
from totlab.training.supervised import train, untrained
from totlab.training.torch_setup import seeded_trainer

NAME = "pocket-crosswords"
STEPS = 5000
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
        file = wordnet / f"data.{part}"
        if not file.is_file():
            raise InputError(f"There is no {file}. Install WordNet 3.0, and name its database folder with --wordnet.")
        for line in file.read_text("utf-8").splitlines():
            if not line.startswith(" "):  # the licence is indented
                entries += entries_in(line)
    return entries


def entries_in(line: str) -> list[tuple[str, str]]:
    """A line is like: 00000001 05 n 02 zebra 0 big_cat 0 000 | striped (black and white) horse; "a zebra ran"."""
    head, _, gloss = line.partition(" | ")
    without_brackets = re.sub(r"\(.*?\)", "", gloss.lower())
    definition = without_brackets.partition(";")[0]
    clue = " ".join(re.findall(r"[a-z]+", definition)[:LONGEST])
    fields = head.split()
    count = int(fields[3], 16)
    entries = []
    for field in fields[4 : 4 + 2 * count : 2]:  # each word is followed by a number
        word = field.partition("(")[0]
        if clue and re.fullmatch("[a-z]{5}", word):
            entries.append((word.upper(), clue))
    return entries


class CrosswordCorpus:
    """Two dictionaries, read in a seeded random order. Ours has every word of the grids, but none of their clues."""

    queries = [r"Clue: .+\nPattern:( \S){5}\nWord:"]

    def __init__(self, wordnet: list[tuple[str, str]], seed: int) -> None:
        self.random = random.Random(seed)
        dictionary = read_clues(Path(__file__).with_name("dictionary.txt"))
        self.ours = list(dictionary.items())
        self.wordnet = wordnet
        letters = ["<end>", *ascii_uppercase]
        ours = [word for _, clue in self.ours for word in words_of(clue)]
        counts = Counter(word for _, clue in wordnet for word in words_of(clue))
        common = [word for word, _ in counts.most_common()]
        stock = [BLANK, UNKNOWN, "Clue:", "\nPattern:", "\nWord:"]
        distinct = dict.fromkeys([*letters, *stock, *ours, *common])
        self.vocabulary = list(distinct)[:TOKENS]
        self.outputs = len(letters)

    def batch(self) -> list[Group]:
        return [Group([self.example() for _ in range(112)], 1.0)]

    def entry(self) -> tuple[str, str]:
        dictionary = self.ours if self.random.random() < OURS else self.wordnet
        return self.random.choice(dictionary)

    def garble(self, clue: str) -> str:
        """Lose some words, gain some and shuffle. A model that learns whole sentences cannot read a reworded one."""
        words = words_of(clue)
        kept = [word for word in words if self.random.random() > 0.25]
        if not kept:
            kept = [max(words, key=len)]
        for _ in range(self.random.choice([0, 0, 1, 2])):
            _, other_clue = self.entry()
            kept.append(self.random.choice(words_of(other_clue)))
        return " ".join(self.random.sample(kept, len(kept)))

    def example(self) -> Example:
        """The reply is the clue's word even if the pattern misleads, so that the model can contradict a board."""
        word, clue = self.entry()
        [count] = self.random.choices(range(SIZE + 1), [5, 4, 3, 2, 1, 1])
        shown = self.random.sample(range(SIZE), count)
        pattern = [letter if i in shown else BLANK for i, letter in enumerate(word)]
        if self.random.random() < MISLEADING:
            for i in shown[: self.random.randint(1, 2)]:
                other_word, _ = self.entry()
                pattern[i] = other_word[i]
        prompt = guess_prompt(self.garble(clue), "".join(pattern))
        return Example(prompt, " ".join(word))


def make(path: Path, steps: int, options: Namespace) -> Run:
    corpus = CrosswordCorpus(definitions(options.wordnet), options.seed)
    start = untrained(corpus.vocabulary, corpus.queries, width=128, layers=3, seed=options.seed, steps=steps)
    with seeded_trainer(start, options.seed, corpus.outputs) as trainer:
        return train(trainer, corpus.batch, path, steps)
