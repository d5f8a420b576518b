"""Write a Python function that passes tests. A node is a whole program, and its children are repairs of it.

A search may use `passes` and `nearness`, which run the visible tests. `solved` also runs the hidden ones.
"""

from sys import modules
from typing import Any

from ...errors import InputError, require_count
from ...task import Check
from ...tree import Node
from .pictures import picture_details, picture_label
from .problems import Problem, held_out_puzzles, problem, read_puzzles, reference_solutions, showing, tuning_puzzles
from .prompts import STOPS, io_prompt, program_in, step_prompt
from .sandbox import Run, run
from .searching import BUDGET, agree, both_ways, one, repair, resample, wider_or_deeper, write
from .testing import Failure, failures, probes, share_passed

__all__ = [
    "BUDGET", "DEPTH", "STOPS", "Failure", "Problem", "Run",
    "start", "advance", "answer", "passes", "solved", "nearness", "show", "picture_label", "picture_details",
    "problem", "showing", "read_puzzles", "held_out_puzzles", "tuning_puzzles", "reference_solutions",
    "io_prompt", "step_prompt", "program_in", "run", "failures", "share_passed", "probes",
    "write", "one", "resample", "agree", "repair", "wider_or_deeper", "both_ways",
]  # fmt: skip

DEPTH = 3  # a program and two repairs, for the searches that need a depth
METHODS = {"one": one, "best_of_k": resample, "agreement": agree, "repair": repair, "tot": wider_or_deeper}
OPTIONS = {"budget": {"type": int, "metavar": "TOKENS", "help": f"for each problem (default: {BUDGET})"}}

cot_prompt = io_prompt  # so that `cot` and `best_of_k` write whole programs
nearness = share_passed


def start(puzzle: Problem) -> Node:
    if not isinstance(puzzle, Problem):
        raise InputError('code.start takes a problem. Make one with code.problem("Write f(x) ...", "f(2) == 4").')
    return Node(puzzle, modules[__name__])


def thoughts(reply: str) -> list[str]:
    return [program_in(reply)]


def advance(state: Problem, thought: str) -> Problem | None:
    """A thought is a whole program, which replaces the one before."""
    source = program_in(thought)
    return state._replace(source=source) if source else None


def answer(node: Node) -> str:
    return node.state.source


def passes(node: Node) -> Check:
    failed = failures(node.state.source, node.state.tests)
    return Check(not failed, str(failed[0]) if failed else "it passes the visible tests")


def solved(node: Node) -> Check:
    if not (visible := passes(node)):
        return visible
    if not node.state.hidden:
        return Check(True, "it passes the visible tests, and there are no hidden ones")
    failed = failures(node.state.source, node.state.hidden)
    return Check(not failed, f"in a hidden test, {failed[0]}" if failed else "it passes the hidden tests")


def marks(node: Node) -> dict[str, float]:
    """Whether a program only seems right, and whether the sandbox could not tell if it is wrong."""
    failed = failures(node.state.source, node.state.tests + node.state.hidden)
    is_unsupported = bool(failed) and all(failure.outcome.unsupported for failure in failed)
    return {"passes visible tests": bool(passes(node)), "sandbox cannot run": is_unsupported}


def show(state: Problem) -> str:
    return state.prompt.removeprefix("Write a Python function ")


def prepare(puzzles: list[Problem], model: Any, settings: dict[str, Any]) -> list[Problem]:
    require_count("--budget", settings.get("budget", BUDGET))
    return puzzles


def report(results: Any, model: Any, settings: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    details = {}
    for name, result in results.items():
        shares = result.marks
        details[name] = {"visible": shares["passes visible tests"], "unsupported": shares["sandbox cannot run"]}
    remarks = ["A program is solved if it passes all the tests. The methods saw only the visible ones."]
    [result, *_] = results.values()
    if unhidden := sum(not trial.root.state.hidden for trial in result.trials):
        remarks.append(f"Problems with no hidden tests, on which a wrong program may count as solved: {unhidden}.")
    return details, remarks
