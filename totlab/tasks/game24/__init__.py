"""The Game of 24: make 24 from four numbers with + - * and /, using each exactly once.

This module is the task that a `Node` carries. The methods use its prompts, `advance` and `answer`.
`fault`, `alive` and `solved` know the truth, and are for checking and drawing a search, not for guiding it.
"""

from collections.abc import Iterable
from sys import modules

from ...methods import legal_moves
from ...parsing import lines
from ...task import Check
from ...thinking import is_cut_off, said
from ...tree import Node
from .answers import find_equation
from .bench import METHODS, ON_REQUEST, POCKETS, prepare, report
from .checker import check, check_step, read_answer, read_step, spaced
from .prompts import (
    MAX_CHOICES,
    cot_prompt,
    experts_prompt,
    io_prompt,
    propose_prompt,
    step_prompt,
    stream_prompt,
    value_prompt,
    vote_prompt,
)
from .puzzle_files import read_puzzles
from .puzzles import all_puzzles, held_out_puzzles, held_out_state, parse_puzzle, training_puzzles, tuning_puzzles
from .rules import State, moves, show, solvable

__all__ = [
    "DEPTH", "MAX_CHOICES", "Check", "State",
    "start", "advance", "answer", "fault", "alive", "solved", "show",
    "io_prompt", "cot_prompt", "step_prompt", "propose_prompt", "value_prompt", "vote_prompt", "experts_prompt",
    "stream_prompt", "check", "check_step", "moves", "random_steps", "solvable", "parse_puzzle", "read_puzzles",
    "all_puzzles", "held_out_puzzles", "held_out_state", "training_puzzles", "tuning_puzzles",
    "METHODS", "ON_REQUEST", "POCKETS", "prepare", "report",
]  # fmt: skip

DEPTH = 3  # steps from four numbers to one
STATE_IN_THOUGHT = True  # each step lists the numbers left


def start(puzzle: str | Iterable[int]) -> Node:
    """The root of a new tree for a puzzle."""
    return Node(parse_puzzle(puzzle), modules[__name__])


def advance(state: State, thought: str) -> State | None:
    """The numbers left after a thought, or None if it is no step. An illegal step is accepted as written."""
    step, _ = read_step(tuple(state), thought)
    return step.left if step else None


def random_steps(nodes: list[Node], n: int = 12, seed: int = 0) -> list[Node]:
    """A generator in plain code, not a model: up to n legal steps from each node, chosen at random."""
    return legal_moves(nodes, n, seed, moves)


def reply_of(node: Node) -> str:
    """The path to a node as one reply, so that `answer`, `solved` and `check` all read the same text."""
    path = node.path[1:]
    thoughts = []
    for past in path:
        is_one_line = past.is_step and len(path) > 1  # a step of a search may be wrapped; a lone reply is not
        thoughts.append(" ".join(past.thought.split()) if is_one_line else past.thought)
    unfinished = not node.is_step and is_cut_off(node.reply)
    return said("\n".join(thoughts), cut_off=unfinished)


def states_answer(node: Node) -> bool:
    if node.is_step or node.dropped:
        return False
    return bool(find_equation(node.path[0].state, lines(node.thought)))


def answer(node: Node) -> str:
    """The expression that the path to a node gives, right or wrong; empty if there is none.

    An answer line counts first. Without one, exactly three steps make an expression.
    """
    sides = read_answer(tuple(node.path[0].state), reply_of(node))
    return spaced(sides[0]) if sides else ""


def solved(node: Node) -> Check:
    """Is a node's answer right?"""
    return check(node.path[0].state, reply_of(node))


def fault(node: Node) -> str:
    """What is illegal about a node's step, or wrong with its answer; empty if nothing is."""
    if node.parent and node.is_step:
        return read_step(tuple(node.parent.state), node.thought)[1]
    if states_answer(node) and not (result := solved(node)):
        return result.reason
    return ""


def alive(node: Node) -> bool:
    """The exact solver's view: was every step legal, and can 24 still be reached?"""
    if states_answer(node):
        return bool(solved(node))
    is_legal = node.dropped != "unreadable" and not any(map(fault, node.path))
    return is_legal and solvable(node.state)
