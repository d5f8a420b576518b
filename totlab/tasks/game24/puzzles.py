"""The puzzles: one as people type it, all of them, and which are kept out of training."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement, islice
from pathlib import Path

from ...errors import InputError
from .rules import State, show, solvable

Puzzle = tuple[int, ...]
WHOLE = re.compile(r"\+?(\d{1,9})(?:\.0+)?")  # spreadsheets write 4 as 4.0
WORD = re.compile(r"[^\s,;|()\[\]{}\"'\u2018\u2019\u201c\u201d\u200b\ufeff]+")
TRAINING_LIST = Path(__file__).with_name("training_puzzles.txt")


def parse_puzzle(text: str | Iterable[int]) -> Puzzle:
    """Four whole numbers, sorted, from text such as "4 9 10 13" or "[13, 10, 9, 4]", or from the numbers."""
    if isinstance(text, Iterable) and not isinstance(text, str):
        text = " ".join(map(str, text))
    words = WORD.findall(unicodedata.normalize("NFKC", str(text)))
    for word in words:
        if not WHOLE.fullmatch(word):
            raise InputError(f"{word[:30]!r} is not a small whole number. A puzzle looks like 4 9 10 13.")
    if len(words) != 4:
        raise InputError(f"A puzzle needs four numbers, such as 4 9 10 13; this has {len(words)}.")
    return tuple(sorted(int(word.partition(".")[0]) for word in words))


def is_puzzle(text: str) -> bool:
    try:
        return bool(parse_puzzle(text))
    except InputError:
        return False


def _random_rank(state: State) -> float:
    """A fixed random number from 0 to 1 for each state, the same on every machine and Python version."""
    return int.from_bytes(hashlib.sha256(show(state).encode()).digest()[:6]) / 2**48


def all_puzzles() -> list[State]:
    """The 1,820 puzzles of four numbers from 1 to 13, solvable or not."""
    return list(combinations_with_replacement(range(1, 14), 4))


@cache
def _reserved() -> list[State]:
    shuffled = sorted(all_puzzles(), key=_random_rank)
    return list(islice(filter(solvable, shuffled), 200))


def held_out_puzzles() -> list[State]:
    """The course's 100 test puzzles: solvable, chosen at random, never trained on."""
    return _reserved()[:100]


def tuning_puzzles() -> list[State]:
    """Another 100, also never trained on, for choosing settings without looking at the test puzzles."""
    return _reserved()[100:]


def training_puzzles() -> list[State]:
    """The puzzles that the shipped pocket models were trained on."""
    return [tuple(map(int, line.split())) for line in TRAINING_LIST.read_text("utf-8").splitlines()]


def held_out_state(state: State) -> bool:
    """True for the third of all three-number states that no verdict or vote in training was about."""
    return len(state) == 3 and _random_rank(state) < 1 / 3
