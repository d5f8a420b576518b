"""Crosswords with their solutions: the course's own, and a learner's.

The course's 59 grids have ten different words each, and no two share more than two. A prefix search found them in
Debian's `wamerican-small` (from Kevin Atkinson's SCOWL). Sorted by a hash, the first 40 are for testing and the rest
for tuning.
"""

import random
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...support.files import FilePath
from ...support.tables import list_in, read_table
from .board import SIZE

HERE = Path(__file__).parent
TESTS = 40  # the first grids in grids.txt; the rest are for choosing settings


@dataclass(frozen=True, init=False)
class Puzzle:
    """Five across clues and five down clues, and the five rows of the solution."""

    clues: tuple[str, ...]
    rows: tuple[str, ...]

    def __init__(self, clues: Iterable[str], rows: Iterable[str]) -> None:
        clues = _texts(clues, 2 * SIZE, "clues (five across, then five down)")
        rows = tuple("".join(row.split()).upper() for row in _texts(rows, SIZE, "rows"))
        for i, row in enumerate(rows, 1):
            if len(row) != SIZE or not row.isalpha():
                raise InputError(f"Each row must be {SIZE} letters, but row {i} is {row[:30]!r}.")
        object.__setattr__(self, "clues", clues)
        object.__setattr__(self, "rows", rows)


def _texts(items: object, count: int, what: str) -> tuple[str, ...]:
    if isinstance(items, str):
        items = items.strip().splitlines()
    texts = tuple(items) if isinstance(items, Iterable) else (items,)
    if len(texts) != count:
        raise InputError(f"A crossword needs {count} {what}, not {len(texts)}.")
    for i, text in enumerate(texts, 1):
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"Of the {what}, number {i} is empty or is not text.")
    return tuple(unicodedata.normalize("NFC", " ".join(text.split())) for text in texts)


def hide_words(puzzle: Puzzle, share: float, seed: int = 0) -> Puzzle:
    """A harder puzzle: the same grid, with a share of each clue's words left out at random. One word always stays.

    With the same seed, a larger share hides the same words and more.
    """
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"hide_words takes one crosswords.Puzzle, not a {type(puzzle).__name__}.")
    if not (isinstance(share, Real) and 0 <= float(share) <= 1):
        raise InputError(f"The share to hide must be a number from 0 to 1, such as 0.4 for 40%, not {share!r}.")
    return Puzzle([_shortened(clue, share, seed) for clue in puzzle.clues], puzzle.rows)


def _shortened(clue: str, share: float, seed: int) -> str:
    words = clue.split()
    rng = random.Random(f"{seed} {clue}")
    order = rng.sample(range(len(words)), len(words))
    count = int(share * len(words) + rng.random())  # 1.2 words is usually 1 and sometimes 2, so the mean is right
    hidden = order[: min(count, len(words) - 1)]
    return " ".join(word for place, word in enumerate(words) if place not in hidden)


def read_clues(path: Path) -> dict[str, str]:
    return {line[:SIZE]: line[SIZE + 1 :] for line in path.read_text("utf-8").splitlines()}


def _course_puzzles() -> list[Puzzle]:
    clues = read_clues(HERE / "clues.txt")
    puzzles = []
    for line in (HERE / "grids.txt").read_text("utf-8").splitlines():
        across = line.split()
        down = ["".join(column) for column in zip(*across)]
        puzzles.append(Puzzle([clues[word] for word in across + down], across))
    return puzzles


def held_out_puzzles() -> list[Puzzle]:
    """The 40 test grids. The pocket model has read other definitions of their words, but no grid and no clue."""
    return _course_puzzles()[:TESTS]


def tuning_puzzles() -> list[Puzzle]:
    """Other grids, on which to choose thresholds."""
    return _course_puzzles()[TESTS:]


def read_puzzles(path: FilePath) -> list[Puzzle]:
    """Read a table of "clues" and "rows". As in the paper's data, 25 letters may stand for the rows."""
    return read_table(path, ["clues", "rows"], puzzle_of)


def puzzle_of(clues: Any, rows: Any) -> Puzzle:
    if not clues or not rows:
        raise InputError('A crossword needs "clues" and "rows".')
    rows = list_in(rows)
    if isinstance(rows, list) and all(len(str(square)) == 1 for square in rows):
        letters = "".join(_texts(rows, SIZE**2, "letters"))
        rows = [letters[i : i + SIZE] for i in range(0, len(letters), SIZE)]
    return Puzzle(list_in(clues), rows)
