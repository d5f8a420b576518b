"""The exact solver's steps in the Game of 24, kept to those that the pocket model has the tokens to write."""

from functools import cache

from ..tasks.game24.rules import State, Step, moves

LARGEST = 200  # the largest number in the pocket model's vocabulary


@cache
def legal_steps(state: State) -> list[Step]:
    """The legal steps whose result is a whole number from 0 to LARGEST."""
    return [step for step in moves(state) if isinstance(step.result, int) and 0 <= step.result <= LARGEST]


@cache
def winning_steps(state: State) -> list[Step]:
    """Those of them from which such steps can reach 24."""
    return [step for step in legal_steps(state) if step.left == (24,) or winning_steps(step.left)]
