"""A 5x5 board and its ten slots, what a move does to it, and how it is scored."""

import re
from typing import NamedTuple

from ...parsing import lines
from ...task import Check
from ...tree import Node

SIZE = 5
BLANK = "_"
SLOTS = {f"h{i + 1}": range(SIZE * i, SIZE * (i + 1)) for i in range(SIZE)}
SLOTS |= {f"v{i + 1}": range(i, SIZE**2, SIZE) for i in range(SIZE)}


class Board(NamedTuple):
    """Ten clues, in the order of SLOTS, and 25 letters, row by row."""

    clues: tuple[str, ...]
    solution: str  # for scoring: no prompt, generator or evaluator reads it
    letters: str = BLANK * SIZE**2

    def clue(self, slot: str) -> str:
        return self.clues[list(SLOTS).index(slot)]

    def pattern(self, slot: str) -> str:
        return "".join(self.letters[square] for square in SLOTS[slot])

    def fits(self, slot: str, word: str) -> bool:
        """Is the word the right length, and does it agree with the letters already there?"""
        return len(word) == SIZE and all(old in (BLANK, new) for old, new in zip(self.pattern(slot), word))

    def write(self, slot: str, word: str) -> "Board":
        """A new board with the word in the slot, over whatever was there."""
        letters = list(self.letters)
        for square, letter in zip(SLOTS[slot], word, strict=True):
            letters[square] = letter
        return self._replace(letters="".join(letters))

    def __str__(self) -> str:
        return "\n".join(" ".join(self.pattern(slot)) for slot in list(SLOTS)[:SIZE])


def read_move(thought: str) -> tuple[str, str] | None:
    """The slot and the word of a thought such as "h2. MOTOR"."""
    move = re.fullmatch(r"(?i)\s*([hv][1-5])\. ?([^\W\d_]+)\s*", thought)
    return (move[1].lower(), move[2].upper()) if move else None


def advance(board: Board, thought: str) -> Board | None:
    """The board after a thought's moves, one to a line, or None if it has none. A clash overwrites."""
    moves = [move for move in map(read_move, lines(thought)) if move and len(move[1]) == SIZE]
    for slot, word in moves:
        board = board.write(slot, word)
    return board if moves else None


def full(node: Node) -> bool:
    return BLANK not in node.state.letters


def show(board: Board) -> str:
    rows = str(board).replace(" ", "").split()
    return "/".join(rows) if board.letters.strip(BLANK) else "empty grid"


def answer(node: Node) -> str:
    return show(node.state)


def marks(node: Node) -> dict[str, float]:
    """The shares of the 25 letters and of the 10 words that are right."""
    right = [letter == wanted for letter, wanted in zip(node.state.letters, node.state.solution, strict=True)]
    words = [all(right[square] for square in squares) for squares in SLOTS.values()]
    return {"letters": sum(right) / len(right), "words": sum(words) / len(words)}


def passes(node: Node) -> bool:
    """All that a search may know, without the answer key: the grid is full."""
    return full(node)


def solved(node: Node) -> Check:
    words = marks(node)["words"]
    return Check(words == 1, f"{round(words * len(SLOTS))} of {len(SLOTS)} words are right")


def fault(node: Node) -> str:
    """What is illegal about a node's move; empty if nothing is. A word can be legal and wrong."""
    move = read_move(node.thought)
    if not move or not node.parent or node.parent.state.fits(*move):
        return ""
    slot, word = move
    if len(word) != SIZE:
        return f"{word} has {len(word)} letters"
    return f"it clashes with {node.parent.state.pattern(slot)}"


def alive(node: Node) -> bool:
    """The answer key's view: is every letter so far right?"""
    pairs = zip(node.state.letters, node.state.solution, strict=True)
    return node.is_step and all(letter in (BLANK, wanted) for letter, wanted in pairs)
