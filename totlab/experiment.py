"""Run methods over puzzles. A method is a function `method(model, root)` that returns one node, or None."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from .errors import InputError, name_of, require_count
from .models import Model, Usage
from .models.batching import in_turns
from .models.estimates import dry_run, forecast
from .models.function import as_model
from .models.usage import metered
from .results import Result, Results, Trial, difference, interval
from .support.progress import progress
from .support.returns import check_returns
from .task import asking, root_of
from .tree import Node

__all__ = [
    "Method", "Result", "Results", "Trial",
    "attempt", "check_returns", "compare", "difference", "estimate", "interval", "scale", "sweep",
]  # fmt: skip

Method = Callable[[Model, Node], Node | None]

EXCUSES = {  # the flaws of replies that can explain a failure
    "refused": "the model refused",
    "only thinking": "the model gave only thinking",
    "too long": "too much text",
}


def attempt(method: Method, model: Model, root: Node) -> Trial:
    """Run a method once, and only then check its answer."""
    with asking(name_of(method), task=root.task), metered() as calls:
        best = method(as_model(model), root)
    usage = sum(calls, Usage())
    if best is None:
        return Trial(root, None, "", False, "the search returned no answer" + excuses(usage), usage)
    if not isinstance(best, Node):
        raise InputError(f"{name_of(method)} must return one Node or None, not a {type(best).__name__}.")
    with asking("checking a result", "solved", "answer"):
        check = root.task.solved(best)
        answer = root.task.answer(best)
    reason = getattr(check, "reason", "right" if check else "wrong")  # a plain bool has no reason
    if not check:
        reason = f"{reason}{excuses(usage)}"
    return Trial(root, best, str(answer), bool(check), reason, usage)


def excuses(usage: Usage) -> str:
    """What to add to the reason for a failure, if the model declined or gave nothing that could be read."""
    text = ""
    for flaw, count in usage.flaws.items():
        if flaw in EXCUSES:
            replies = "reply" if count == 1 else "replies"
            text += f"; {EXCUSES[flaw]} in {count} {replies}"
    return text


def compare(
    methods: Mapping[str, Method], model: Model, puzzles: Iterable[Any], task: Any = None, *, at_once: int = 1
) -> Results:
    """Run each method on the same puzzles, one trial after another. With no task, they are of the Game of 24.

    With a larger `at_once`, that many trials take turns, and their calls to a model go out as one batch. That is much
    faster, but right only for methods that share nothing, not even `model.usage`.
    """
    require_count("at_once", at_once)
    model = as_model(model)
    task = task_or_default(task)
    puzzles = list(puzzles)
    if not puzzles:
        raise InputError("There are no puzzles to run.")
    jobs = []
    for puzzle in puzzles:
        for method in methods.values():
            try:
                root = root_of(task, puzzle)
            except InputError as error:
                advice = f"The task is {name_of(task)}. For another problem, pass its task too."
                raise InputError(f"{error} ({advice})") from None
            jobs.append(partial(attempt, method, model, root))
    forecast(methods.values(), model, puzzles, task)  # prints the likely cost, before a large run on a chat model
    running = in_turns(jobs, at_once)  # it gives each job's place, and its trial
    finished = dict(progress(running, "Trials", len(jobs), evenly=at_once == 1))
    trials = [finished[place] for place in range(len(jobs))]
    results = {name: Result(trials[i :: len(methods)]) for i, name in enumerate(methods)}
    return Results(results, getattr(model, "name", "none"))


def sweep(
    families: Mapping[str, Sequence[Method]],
    model: Model,
    puzzles: Iterable[Any],
    task: Any = None,
    *,
    at_once: int = 1,
) -> dict[str, list[Result]]:
    """Like `compare`, for a list of settings of each method. `plot_tokens` draws what it returns."""
    methods = {}
    for name, family in families.items():
        for i, method in enumerate(family):
            methods[f"{name} {i}"] = method
    results = compare(methods, model, puzzles, task, at_once=at_once)
    curves = {}
    for name, family in families.items():
        curves[name] = [results[f"{name} {i}"] for i in range(len(family))]
    return curves


def estimate(method: Method, puzzles: Iterable[Any], task: Any = None) -> Usage:
    """Roughly what a method would ask of a chat model over all these puzzles. Nothing is sent, whichever it calls."""
    remote, local = dry_run(method, list(puzzles), task_or_default(task))
    return remote if remote.tokens else local  # a method that calls only free models is priced as if they were not


def scale(model: Model, full: int, small: int, what: str = "puzzles") -> int:
    """The size of a lesson's experiment: `full` on a model that is free, else `small`, with a word to say so."""
    model = as_model(model)
    if not model.remote:
        return full
    print(f"To save time and money on {model.name}: {small} {what} instead of {full}.")
    return small


def task_or_default(task: Any) -> Any:
    if task is not None:
        return task
    from .tasks import game24

    return game24
