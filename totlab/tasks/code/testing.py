"""Testing a program in the sandbox, and making more inputs on which two programs can be compared."""

import ast
import random
from collections.abc import Iterable
from math import isclose
from typing import Any, NamedTuple

from .problems import UNPARSABLE, Example, Problem
from .sandbox import Run, run


class Failure(NamedTuple):
    test: Example
    outcome: Run

    def __str__(self) -> str:
        return f"{self.test.call} {str(self.outcome):.300}, but should return {self.test.expected}"


def failures(source: str, tests: Iterable[Example]) -> list[Failure]:
    """The tests that a program fails, in order, each with what it did instead."""
    failed = []
    for test in tests:
        outcome = run(source, test.call)
        if outcome.error or not is_same(outcome.value, ast.literal_eval(test.expected)):
            failed.append(Failure(test, outcome))
    return failed


def share_passed(problem: Problem) -> float:
    """The share of the visible tests that the problem's program passes."""
    return 1 - len(failures(problem.source, problem.tests)) / len(problem.tests)


def is_same(value: Any, expected: Any) -> bool:
    """Python's ==, except that a float may be off by a rounding error."""
    if isinstance(value, float) and isinstance(expected, float):
        return isclose(value, expected, abs_tol=1e-12)
    return bool(value == expected)


def varied(value: Any, rng: random.Random) -> Any:
    """Another value of the same kind: a number nearby, or a sequence of some of the same items."""
    if isinstance(value, bool):
        return rng.choice([True, False])
    if isinstance(value, int | float):
        return value + rng.randint(-2, 2)
    if isinstance(value, str) and value:
        return "".join(rng.choices(value, k=rng.randint(1, len(value) + 2)))
    if isinstance(value, list) and value:
        return rng.choices(value, k=rng.randint(1, len(value) + 2))
    if isinstance(value, tuple):
        return tuple(varied(item, rng) for item in value)
    if isinstance(value, dict):
        return {key: varied(item, rng) for key, item in value.items()}
    return value


def varied_call(call: str, rng: random.Random) -> str:
    tree = ast.parse(call, mode="eval")
    for part in ast.walk(tree):
        if not isinstance(part, ast.Call):
            continue
        for place, argument in enumerate(part.args):
            try:
                value = ast.literal_eval(argument)
            except UNPARSABLE:  # such as another call
                continue
            part.args[place] = ast.Constant(varied(value, rng))
    return ast.unparse(tree)


def probes(problem: Problem, count: int = 8) -> list[str]:
    """New calls, made by varying the visible tests' arguments at random. Nobody knows what they should return.

    One that happens to be a test's own call, visible or hidden, is left out.
    """
    rng = random.Random(problem.prompt)
    calls = [varied_call(rng.choice(problem.tests).call, rng) for _ in range(3 * count)]
    known = {ast.unparse(ast.parse(test.call, mode="eval")) for test in problem.tests + problem.hidden}
    return [call for call in dict.fromkeys(calls) if call not in known][:count]
