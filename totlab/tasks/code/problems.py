"""A problem is a request for a function, with tests that a search may see and tests that it may not."""

import ast
import tomllib
from collections.abc import Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError, is_list_of, require_count
from ...support.tables import list_in, read_table

LONGEST_PROMPT = 10_000  # characters
MOST_TESTS = 200  # visible, and as many hidden
UNPARSABLE = (SyntaxError, ValueError, TypeError, MemoryError, RecursionError)


class Example(NamedTuple):
    """One test. Both parts are text: "f(2)" and "4"."""

    call: str
    expected: str


class Problem(NamedTuple):
    """A state is a problem and the program so far. No prompt holds `hidden`."""

    prompt: str
    tests: tuple[Example, ...]
    hidden: tuple[Example, ...] = ()
    source: str = ""

    def __repr__(self) -> str:
        return f"<{self.prompt}>"


def problem(prompt: str, tests: str | Sequence[Sequence[str]], hidden: str | Sequence[Sequence[str]] = ()) -> Problem:
    """A problem of your own. Tests are lines such as `f(2) == 4`, or pairs such as ["f(2)", "4"]."""
    if not isinstance(prompt, str) or not 0 < len(prompt.strip()) <= LONGEST_PROMPT:
        raise InputError(f"A problem needs a prompt: a text of 1 to {LONGEST_PROMPT:,} characters.")
    visible = read_tests(tests, "tests")
    if not visible:
        raise InputError("A problem needs at least one visible test, such as f(2) == 4.")
    return Problem(prompt.replace("\N{NO-BREAK SPACE}", " ").strip(), visible, read_tests(hidden, "hidden tests"))


def read_tests(tests: Any, which: str) -> tuple[Example, ...]:
    tests = list_in(tests)
    unit = "Line" if isinstance(tests, str) else "Number"
    entries = tests.strip().splitlines() if isinstance(tests, str) else tests or ()
    if not isinstance(entries, Sequence) or len(entries) > MOST_TESTS:
        raise InputError(f'The {which} should be a list of up to {MOST_TESTS} pairs, such as [["f(2)", "4"]].')
    examples = []
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, str) and entry.strip()[:1] in ("", "#"):
            continue
        try:
            examples.append(read_test(entry))
        except UNPARSABLE:
            raise InputError(
                f"{unit} {number} of the {which} cannot be read: {entry!r:.80}. A test is a call and a Python "
                """literal, as in f(2) == 'ab' or ["f(2)", "'ab'"]."""
            ) from None
    return tuple(examples)


def read_test(entry: Any) -> Example:
    """This only parses. Nothing is run."""
    if isinstance(entry, str):
        match ast.parse(entry.strip()).body:
            case [ast.Expr(ast.Compare(left, [ast.Eq()], [right]))]:
                entry = ast.unparse(left), ast.unparse(right)
            case [ast.Assert(ast.Compare(left, [ast.Eq()], [right]))]:
                entry = ast.unparse(left), ast.unparse(right)
    if not is_list_of(str, entry):
        raise ValueError
    call, expected = (text.strip() for text in entry)
    parts = ast.walk(ast.parse(call, mode="eval"))
    if not any(isinstance(part, ast.Call) for part in parts):
        raise ValueError
    ast.literal_eval(expected)
    return Example(call, expected)


def showing(problem: Problem, count: int) -> Problem:
    """The same problem with its first `count` tests visible, and all the others hidden."""
    require_count("The number of visible tests", count)
    tests = problem.tests + problem.hidden
    return problem._replace(tests=tests[:count], hidden=tests[count:])


def read_puzzles(path: str | PathLike[str]) -> list[Problem]:
    return read_table(path, ["prompt", "tests"], problem, optional=["hidden"])


@cache
def reference_solutions() -> dict[Problem, str]:
    """The course's own problems, each with a program that passes all its tests."""
    entries = tomllib.loads(Path(__file__).with_name("problems.toml").read_text("utf-8"))["problems"]
    return {problem(entry["prompt"], entry["tests"], entry["hidden"]): entry["solution"] for entry in entries}


def tuning_puzzles() -> list[Problem]:
    return list(reference_solutions())[4::5]


def held_out_puzzles() -> list[Problem]:
    tuning = tuning_puzzles()
    return [problem for problem in reference_solutions() if problem not in tuning]
