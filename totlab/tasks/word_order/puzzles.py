"""Sentences: ours, which a model wrote before any method was run on them, and the user's."""

from os import PathLike
from pathlib import Path

from ...support.tables import read_table
from .rules import start

SENTENCES = Path(__file__).with_name("sentences")


def sentences_in(name: str) -> list[str]:
    return (SENTENCES / f"{name}.txt").read_text("utf-8").splitlines()


def held_out_puzzles() -> list[str]:
    """60 sentences: 12 of each length from 7 to 11 words."""
    return sentences_in("test")


def tuning_puzzles() -> list[str]:
    """24 others of those lengths, on which every method's settings were chosen."""
    return sentences_in("tuning")


def puzzles_by_length() -> dict[int, list[str]]:
    """Held-out sentences by their number of words: the 60, and 20 each of 5 and of 14 words."""
    groups: dict[int, list[str]] = {}
    for sentence in sentences_in("short") + held_out_puzzles() + sentences_in("long"):
        groups.setdefault(len(sentence.split()), []).append(sentence)
    return groups


def read_puzzles(path: str | PathLike[str]) -> list[str]:
    """A sentence on each line, or a table with a column named "sentence"."""

    def checked(sentence: str) -> str:
        start(sentence)
        return sentence

    return read_table(path, ["sentence|text"], checked)
