"""Pancake sorting: put a stack of ten in order, smallest on top, with eight flips of the top part of the stack.

A thought is how many pancakes to turn over. Turning over one changes nothing, which is how a sorted stack waits.
There is no solver here, and no pocket model has seen this task: lesson 12 trains one.
"""

import random
import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from sys import modules
from typing import NamedTuple

from ..errors import InputError
from ..task import Check
from ..tree import Node

__all__ = [
    "DEPTH", "State", "start", "advance", "answer", "solved", "show", "step_prompt", "value_prompt",
    "stream_prompt", "moves", "nearness", "worked_example", "held_out_puzzles", "tuning_puzzles",
]  # fmt: skip

DEPTH = 8
SORTED = tuple(range(1, 11))
Stack = tuple[int, ...]  # the pancakes' sizes, from the top down

RULES = """Sort a stack of pancakes, listed from the top down, so that it reads 1 2 3 4 5 6 7 8 9 10.
A flip of k reverses the order of the top k pancakes. A flip of 1 changes nothing. You have only so many flips."""


class State(NamedTuple):
    stack: Stack
    flips_left: int


def start(puzzle: str | Iterable[int]) -> Node:
    """The root of a new tree, for a stack such as "3 2 1 4 5 6 7 8 9 10"."""
    if isinstance(puzzle, Iterable) and not isinstance(puzzle, str):
        puzzle = " ".join(map(str, puzzle))
    text = str(puzzle)
    words = re.findall(r"[^\s,;()\[\]]+", text)
    if sorted(words) != sorted(map(str, SORTED)):
        raise InputError(f"A stack is the numbers 1 to 10, once each and in any order, not {text[:60]!r}.")
    return Node(State(tuple(map(int, words)), DEPTH), modules[__name__])


def flip(stack: Stack, size: int) -> Stack:
    return stack[:size][::-1] + stack[size:]


def advance(state: State, thought: str) -> State | None:
    """A thought is a number from 1 to 10, perhaps after the word "flip"."""
    size = re.fullmatch(r"(?i)\W*(?:flip\W+)?([1-9]|10)\W*", thought)
    if not size or not state.flips_left:
        return None
    return State(flip(state.stack, int(size[1])), state.flips_left - 1)


def answer(node: Node) -> str:
    return " ".join(step.thought for step in node.path[1:] if step.is_step)


def solved(node: Node) -> Check:
    done = node.state.stack == SORTED
    return Check(done, "sorted" if done else f"it ends as {show(node.state)}")


def show(state: State) -> str:
    return " ".join(map(str, state.stack))


def step_prompt(state: State) -> str:
    ask = "Reply with the size of the next flip, and nothing else."
    return f"{RULES}\n{ask}\n\nSort {show(state)} in {state.flips_left}. Flip"


def value_prompt(state: State) -> str:
    return f"{RULES}\nCan it be done? Reply with sure or impossible.\n\nSort {show(state)} in {state.flips_left} flips?"


def stream_prompt(state: State) -> str:
    ask = 'Write a flip to a line, as in "3 @ the stack after it". "back" takes one back. End with "Answer: the flips".'
    return f"{RULES}\n{ask}\n\nSearch in {state.flips_left} flips @ {show(state)}"


def moves(state: State) -> list[str]:
    """Every legal thought."""
    return [str(size) for size in SORTED] if state.flips_left else []


def nearness(state: State) -> float:
    """Plain code: the share of pancakes that lie on one of the next size up or down. The plate counts as size 11."""
    return sum(abs(upper - lower) == 1 for upper, lower in pairwise([*state.stack, 11])) / len(SORTED)


def shuffle(rng: random.Random, count: int) -> tuple[Stack, list[int]]:
    """A stack that is so many random flips from sorted, and those flips. None undoes the one before."""
    stack = SORTED
    sizes = [1]
    for _ in range(count):
        sizes.append(rng.choice([size for size in SORTED[1:] if size != sizes[-1]]))
        stack = flip(stack, sizes[-1])
    return stack, sizes[1:]


@cache
def reserved() -> dict[Stack, None]:
    """400 different stacks, in the order drawn, each shuffled by eight flips."""
    rng = random.Random("pancakes")
    stacks: dict[Stack, None] = {}
    while len(stacks) < 400:
        stacks[shuffle(rng, DEPTH)[0]] = None
    return stacks


def held_out_puzzles() -> list[Stack]:
    """The 200 test stacks. No worked example passes through one."""
    return list(reserved())[:200]


def tuning_puzzles() -> list[Stack]:
    """Another 200, likewise, for choosing settings."""
    return list(reserved())[200:]


def worked_example(rng: random.Random) -> tuple[Stack, list[str]]:
    """A new puzzle and the thoughts that solve it, found with no solver: shuffle, and then undo the shuffle.

    One in five is a short shuffle, which shows what to do with flips to spare.
    """
    while True:
        count = DEPTH if rng.random() < 0.8 else rng.randint(DEPTH // 2, DEPTH - 1)
        puzzle, sizes = shuffle(rng, count)
        passed = accumulate(sizes, flip, initial=SORTED)
        if reserved().keys().isdisjoint(passed):
            return puzzle, [str(size) for size in sizes[::-1]] + ["1"] * (DEPTH - count)
