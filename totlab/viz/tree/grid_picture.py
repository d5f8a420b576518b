"""Painting a task's grid and its clues, to the left of the tree. Lengths are in points, from the top left."""

from math import isqrt
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..style import GREY, INK, MONOSPACE, VERMILION
from .status import LOOKS
from .words import brief

SQUARE = 26
TOP = 48
LEFT = 28
LINE = 13  # from one clue to the next
WIDTH = 325


def depth_of(grid: dict[str, Any]) -> float:
    """How far down the page a grid and its clues reach."""
    return TOP + isqrt(len(grid["letters"])) * SQUARE + len(grid["clues"]) * LINE + 10


def paint_grid(axes: Axes, grid: dict[str, Any]) -> None:
    size = isqrt(len(grid["letters"]))
    for square, letter in enumerate(grid["letters"]):
        x = LEFT + SQUARE * (square % size)
        y = TOP + SQUARE * (square // size)
        fill = LOOKS["chosen"]["box"]["facecolor"] if square in grid["written"] else "white"
        axes.add_patch(Rectangle((x, y), SQUARE, SQUARE, facecolor=fill, edgecolor=GREY, linewidth=0.7))
        axes.text(x + SQUARE / 2, y + SQUARE / 2, letter, MONOSPACE, size=14, ha="center", color=INK)
        if square in grid["wrong"]:
            axes.plot([x + 4, x + SQUARE - 4], [y + SQUARE - 4, y + 4], color=VERMILION, linewidth=1)
    for line, slot in enumerate(grid["clues"]):
        paint_slot(axes, grid, slot, size, clue_y=TOP + size * SQUARE + 16 + LINE * line)


def paint_slot(axes: Axes, grid: dict[str, Any], slot: str, size: int, clue_y: float) -> None:
    """A slot's name beside the grid and its clue below. If it is in doubt, it has a frame and the model's guess."""
    place = int(slot[1:]) - 1
    if slot.startswith("h"):
        letters = grid["letters"][size * place : size * (place + 1)]
        frame = Rectangle((LEFT, TOP + SQUARE * place), size * SQUARE, SQUARE)
        name_at = (LEFT - 10, frame.get_center()[1])
    else:
        letters = grid["letters"][place::size]
        frame = Rectangle((LEFT + SQUARE * place, TOP), SQUARE, size * SQUARE)
        name_at = (frame.get_center()[0], TOP - 8)
    is_doubted = slot in grid["doubts"]
    mark = "?" if is_doubted else " "
    guess = f" ({grid['doubts'][slot]})" if is_doubted else ""
    clue = f"{mark}{slot} {letters.replace(' ', '_')} {brief(grid['clues'][slot], 47 - len(guess))}{guess}"
    axes.text(*name_at, slot, MONOSPACE, size=8, ha="center", color=VERMILION if is_doubted else GREY)
    axes.text(5, clue_y, clue, MONOSPACE, color=VERMILION if is_doubted else INK)
    if is_doubted:
        frame.set(fill=False, edgecolor=VERMILION, linewidth=2)
        axes.add_patch(frame)
