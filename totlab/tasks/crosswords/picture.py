"""What a picture shows of a board."""

from typing import Any

from ...tree import Node
from .board import BLANK, SLOTS, read_move
from .solving import doubts


def picture_grid(node: Node) -> dict[str, Any]:
    """A square of letters and its clues. Squares count from 0, row by row. Slot h1 is the first row, v1 a column."""
    board = node.state
    move = read_move(node.thought)
    wrong = [i for i, letter in enumerate(board.letters) if letter not in (BLANK, board.solution[i])]
    return {
        "letters": board.letters.replace(BLANK, " "),
        "written": list(SLOTS[move[0]]) if move else [],
        "wrong": wrong,
        "doubts": {} if node.value is None else doubts(node),
        "clues": dict(zip(SLOTS, board.clues)),
    }
