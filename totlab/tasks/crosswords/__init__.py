"""5x5 crosswords: five words across (h1 to h5) and five down (v1 to v5). A thought is a move such as "h2. MOTOR".

`marks`, `solved` and `alive` read the answer key, and are for scoring and drawing a search, not for guiding it.
"""

from sys import modules

from ...errors import InputError
from ...tree import Node
from .bench import METHODS, ON_REQUEST, OPTIONS, POCKETS, prepare, report
from .board import SLOTS, Board, advance, alive, answer, fault, full, marks, passes, show, solved
from .picture import picture_grid
from .prompts import POCKET, guess_prompt, read_word
from .puzzles import Puzzle, held_out_puzzles, hide_words, read_puzzles, tuning_puzzles
from .solving import ask, breadth_one, cot, crossings, doubts, fill, io, no_pruning, overwrite, tot

__all__ = [
    "DEPTH", "POCKET", "SLOTS", "Board", "Puzzle",
    "start", "advance", "answer", "full", "fault", "alive", "marks", "passes", "solved", "show", "picture_grid",
    "guess_prompt", "read_word", "ask", "io", "cot", "fill", "doubts", "crossings", "tot", "breadth_one", "overwrite",
    "no_pruning", "read_puzzles", "held_out_puzzles", "tuning_puzzles", "hide_words",
    "METHODS", "ON_REQUEST", "OPTIONS", "POCKETS", "prepare", "report",
]  # fmt: skip

DEPTH = 10  # words; a board is often full sooner


def start(puzzle: Puzzle) -> Node:
    """The root of a new tree: an empty board."""
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"A crossword is a crosswords.Puzzle(clues, rows), not a {type(puzzle).__name__}.")
    return Node(Board(puzzle.clues, "".join(puzzle.rows)), modules[__name__])
