"""How every check works: chosen cases, each with a hint, and then random ones from the smallest up.

A check supplies a *test*, `test(trial, *inputs)`, which calls the learner's function and says what it expects.
For a function of plain values with one right result, `like(reference)` is that test.
"""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from inspect import signature
from itertools import islice
from random import Random
from typing import Any, NamedTuple, NoReturn

from ..tree import Node
from .feedback import NOT_DONE, CheckFailed, crash_hint, crash_report, show_tree
from .values import KINDS, LONGEST, as_builtin, same

Function = Callable[..., Any]
Inputs = tuple[Any, ...]
EDGE_ERRORS = (ZeroDivisionError, IndexError, ValueError)  # what a zero or an empty list causes
RANDOM = (
    "The chosen cases passed. This is the smallest random case that failed: follow your code through it, step by step."
)
REMEMBERS = "An earlier case passed once and now fails. Keep nothing between calls, in a global or a default argument."
AGAIN = "The first call of your new function was right, and the second was not. Start each call with nothing kept."
ALIKE = "Here all the nodes have the same state, as nodes in a real tree may. Tell them apart by the node itself."
TIED = "Two nodes may have the same value. A dictionary keyed by value, or `values.index`, finds only one of them."


class Case(NamedTuple):
    """Inputs that add one difficulty to the cases before, so that the hint fits whoever fails first here."""

    inputs: Inputs
    hint: str
    signs: Sequence[tuple[Any, str]] = ()  # wrong results that point to a mistake of their own, with its hint
    edge: bool = False  # the hint also explains one of the EDGE_ERRORS


class Wrong(Exception):
    """Its arguments are a report of what was expected and what came instead, and a hint."""


class Trial:
    """A learner's function on one case. A hint that is passed to a method replaces the case's."""

    def __init__(self, function: Function, case: Case) -> None:
        self.function = function
        self.case = case
        self.given = ""  # the inputs, in words
        self.tree: Node | None = None  # to draw after a failure

    def describe(self, names: Iterable[str]) -> None:
        """Give the case's inputs these names in a report."""
        self.given = ", ".join(f"{name}={value!r}" for name, value in zip(names, self.case.inputs))

    def call(self, *arguments: Any, optional: bool = False, **settings: Any) -> Any:
        """Call the function. It must leave its arguments as they were and, unless `optional`, return something."""
        containers = [argument for argument in arguments if isinstance(argument, list | dict)]
        before = [(as_builtin(argument), repr(argument)) for argument in containers]
        got = self.function(*arguments, **settings)
        if isinstance(got, Iterator):
            got = list(islice(got, LONGEST))
        for argument, (contents, text) in zip(containers, before):
            self.require(
                as_builtin(argument) == contents,
                f"the argument still {text}",
                argument,
                "Your function changed its argument, which the caller still needs. Work on a copy.",
            )
        self.require(optional or got is not None, "a result", got, "Is a `return` missing?")
        return got

    def unwrap(self, *arguments: Any) -> None:
        """Call a function that returns a function. From now on, `call` calls that one."""
        inner = self.call(*arguments)
        self.require(callable(inner), "a function", inner, "Return the new function itself, without calling it.")
        self.function = inner

    def expect(self, expected: object, got: object, hint: str = "", what: str = "") -> None:
        """Require one right result. `what` names it, if it is not what the function returned."""
        right = as_builtin(expected)
        theirs = as_builtin(got)
        if same(right, theirs):
            return
        if type(right) in KINDS and theirs is not None and type(theirs) is not type(right):
            hint = f"The result should be {KINDS[type(right)]}, and yours is of type {type(got).__name__}."
        label = f"{what}: " if what else ""
        self.fail(f"{label}{expected!r}", f"{label}{got!r}", hint or self.hint_for(theirs))

    def require(self, holds: object, expected: str, got: object, hint: str = "") -> None:
        """For a case with more than one right result, which `expected` describes."""
        if not holds:
            self.fail(expected, repr(got), hint or self.hint_for(as_builtin(got)))

    def hint_for(self, result: object) -> str:
        return next((hint for sign, hint in self.case.signs if same(as_builtin(sign), result)), self.case.hint)

    def fail(self, expected: str, got: str, hint: str) -> NoReturn:
        raise Wrong(f"Expected: {expected}\nGot:      {got}", hint)


def like(reference: Function) -> Function:
    """The test that a function returns what the reference does."""

    def test(trial: Trial, *inputs: Any) -> None:
        trial.describe(signature(reference).parameters)
        trial.expect(reference(*inputs), trial.call(*inputs))

    return test


def run(trial: Trial, test: Function) -> Wrong | None:
    """The inputs are described by the names of the test's parameters, unless the test sets `trial.given`."""
    trial.describe(list(signature(test).parameters)[1:])
    try:
        test(trial, *deepcopy(trial.case.inputs))
    except Wrong as wrong:
        return wrong
    except Exception as error:
        if type(error) is NotImplementedError:
            raise CheckFailed(NOT_DONE) from None
        explained = trial.case.edge and isinstance(error, EDGE_ERRORS)
        return Wrong(crash_report(error), trial.case.hint if explained else crash_hint(error))
    return None


def examine(
    function: Function, test: Function, chosen: list[Case], draw: Callable[[Random], Inputs], count: int = 300
) -> None:
    """Print "Passed.", or raise CheckFailed. TOTLAB_CHECK_SEED, which may be any text, decides the random cases."""

    def attempt(case: Case) -> None:
        trial = Trial(function, case)
        if wrong := run(trial, test):
            report, hint = wrong.args
            if case is not chosen[0] and run(Trial(function, chosen[0]), test):
                hint = REMEMBERS
            message = f"Given:    {trial.given}\n{report}"
            show_tree(trial.tree)
            raise CheckFailed(f"{message}\nHint:     {hint}" if hint else message)

    for case in chosen:
        attempt(case)
    rng = Random(os.environ.get("TOTLAB_CHECK_SEED") or "0")
    drawn = [draw(rng) for _ in range(count)]
    with redirect_stdout(io.StringIO()):  # or a `print` left in the function would fill the page
        for inputs in sorted(drawn, key=lambda inputs: len(repr(inputs))):
            attempt(Case(inputs, RANDOM))
    print("Passed.")
