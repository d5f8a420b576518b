"""The checks of sheet 02, against right answers that are unlike the solutions, and plausible wrong ones."""

import itertools
from fractions import Fraction

import pytest
import sheets


def survival(chains):
    alive = [sum(all(chain[:i]) for chain in chains) for i in range(len(chains[0]) + 1)]
    return tuple(before and after / before for before, after in itertools.pairwise(alive))


def luck(state, successors, goal):
    total = 0
    stack = [(state, Fraction(1))]
    while stack:
        state, chance = stack.pop()
        total += chance * (state == goal)
        options = dict.fromkeys(successors(state))
        stack += [(option, chance / len(options)) for option in options]
    return total


def spell(puzzle, steps):
    pool = [(number, f"{number}") for number in puzzle]
    for a, op, b, result in steps:
        left, right = (pool.pop([number for number, _ in pool].index(x))[1] for x in (a, b))
        pool.append((result, f"({left}){op}({right})"))
    return pool[0][1]


ANSWERS = [survival, luck, spell]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("survival", "chains = survivors", "pass", "alive before it"),
    ("survival", " if chains else 0", "", "rate is 0"),
    (
        "survival",
        ("rates = []", "chains = survivors"),
        ("rates, every = [], chains", "chains = [chain for chain in every if chain[step]]"),
        "does not come back",
    ),
    ("luck", "mean(", "max(", "not the best"),
    ("luck", "set(successors(state))", "successors(state)", "count as one"),
    ("luck", "return mean(", "mean(", "`return` missing"),
    ("luck", "state == goal", "state is goal", "equals the goal"),
    (
        "luck",
        ("goal: Any", "return mean(chances) if chances else 0"),
        ("goal, memo={}", "return memo.setdefault(state, mean(chances or [0]))"),
        "between games",
    ),
    ("luck", "for after in set(successors(state))", "for after in set(successors(state)) if after", "smallest random"),
    ("spell", "({left} {op} {right})", "{left} {op} {right}", "in brackets"),
    ("spell", ".pop()", "[-1]", "only once"),
    ("spell", "    return text", "    return texts[24][0]", "KeyError: 24"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))
