"""Replay a search, or rerun a learner's own under any setting."""

from ast import literal_eval
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

import ipywidgets as w

from ...errors import InputError, name_of
from ...experiment import Method, Trial, attempt
from ...methods import EVALUATORS, GENERATORS, Evaluate, Generate, Search, checked, merged, parts_named
from ...models import Model, load_model
from ...models.function import as_model
from ...models.usage import spending
from ...task import asking, root_of
from ...tasks import game24
from ...tree import Node
from ..tree.scene import scene_of
from ..tree.words import brief, state_of
from .controls import KNOBS, knobs_of
from .panel import Panel

OWN = "your own"
NEEDS = dict(propose="propose_prompt", sample="step_prompt", value="value_prompt", vote="vote_prompt", oracle="alive")


class Viewer(Panel):
    """A panel that shows a tree, with a tick box for what the solver knows."""

    def __init__(self, specs: dict[str, Any]) -> None:
        self.overlay = w.Checkbox(description="show what the solver knows", indent=False)
        super().__init__(specs, self.overlay)
        self.runs: dict[str, tuple[Trial, str, list[str]]] = {}  # by setting, with the message and what was printed

    def load(self, root: Node, best: Node | None = None, beam: Sequence[Node] = ()) -> None:
        self.show(scene_of(root, best, self.overlay.value, None, beam))
        self.overlay.disabled = not hasattr(root.task, "alive")
        self.overlay.layout.display = "none" if self.overlay.disabled else None

    def run(self, method: Method, model: Model, root: Node, note: str = "") -> None:
        """Show the run for the present setting. Each setting is run only once."""
        setting = repr(self.settings)
        if setting not in self.runs:
            told = len(model.notices)
            try:
                trial = attempt(method, model, root)
            except (Exception, KeyboardInterrupt):  # a broken search still leaves a tree to look at
                if root.children:
                    self.load(root)
                raise
            news = model.notices[told:][-3:]
            self.runs[setting] = (trial, report(trial, model, [note, *news]), self.output)
        trial, message, self.output = self.runs[setting]
        self.load(trial.root, trial.best)
        self.say(message)


def report(trial: Trial, model: Model, notes: list[str]) -> str:
    """How a run ended and what it cost, in a line."""
    if trial.best and trial.reason == "wrong":  # the task gave no reason of its own
        trial = replace(trial, reason=f"it ends at {brief(state_of(trial.best))}, which the task does not accept")
    outcome = " / ".join(str(trial).splitlines()).rstrip(".")
    sentences = [f"{outcome[0].upper()}{outcome[1:]}.", f"{spending(trial.usage, model.name)}."]
    if trial.root.unreadable:
        sentences.append(f"Replies or lines that were unreadable or refused: {trial.root.unreadable}.")
    return " ".join(sentences + notes).strip()


def replay(root: Node, best: Node | None = None, *, beam: Sequence[Node] = ()) -> Viewer:
    """A widget that plays back how a tree grew."""
    viewer = Viewer({})
    viewer.watch(lambda: viewer.load(root, best, beam))
    return viewer


def by_name(search: Search | Sequence[Search]) -> dict[str, Search]:
    """The searches to offer. Those that share a name are numbered."""
    offered: list[Any] = list(search) if isinstance(search, list | tuple) else [search]
    if not offered or not all(map(callable, offered)):
        raise InputError("explore takes the search function itself, or a list of them: explore(bfs).")
    names = list(map(name_of, offered))
    names = [name if names.count(name) == 1 else f"{name} {number}" for number, name in enumerate(names, 1)]
    return dict(zip(names, offered))


def menu(own: object, names: list[str], task: Any) -> list[str]:
    """The learner's own part, if there is one, and then those of ours that the task has the means for."""
    usable = [name for name in names if name not in NEEDS or hasattr(task, NEEDS[name])]
    return usable if own is None else [OWN, *usable]


def typed(text: str, example: Any) -> Any:
    """The puzzle in the puzzle box: the one that was given, another of its type such as a tuple, or else the text."""
    if text == str(example):
        return example
    with suppress(ValueError, SyntaxError, TypeError):
        if not isinstance(example, str) and type(literal_eval(text)) is type(example):
            return literal_eval(text)
    return text


def disable_idle(viewer: Viewer, knobs: dict[str, float], generator: str, evaluator: str) -> None:
    """Grey out each control that could change nothing."""
    asks_model = generator != OWN or evaluator in ("value", "vote")
    is_idle = {name: name not in knobs for name in KNOBS}
    is_idle["samples"] = not asks_model
    is_idle["seed"] = not asks_model and evaluator != "random"
    for name, control in viewer.controls.items():
        has_no_choice = isinstance(control, w.Dropdown) and len(control.options) < 2
        control.disabled = is_idle.get(name, has_no_choice)


def explore(
    search: Search | Sequence[Search],
    model: Model | None = None,
    puzzle: Any = "4 5 6 10",
    *,
    task: Any = game24,
    generate: Generate | None = None,
    evaluate: Evaluate | None = None,
    merge: Callable[[Generate], Generate] = merged,
    **controls: Any,
) -> Viewer:
    """A widget that runs `search(root, generate, evaluate, depth, **knobs)` and shows its tree.

    A search gets a slider for each of `breadth`, `threshold` and `budget` that it takes. A list gives a menu.
    A `generate` or `evaluate` of your own comes first in its menu. `merge` wraps each of our generators.
    If `task` is a class, `controls` are its arguments.
    """
    searches = by_name(search)
    first = next(iter(searches))
    if controls and not isinstance(task, type):
        raise InputError(f"explore has no argument {', '.join(controls)}. Only a task's class takes more controls.")
    specs: dict[str, Any] = {"puzzle": str(puzzle), **controls}
    if len(searches) > 1:
        specs["search"] = list(searches)
    specs |= {"generator": menu(generate, GENERATORS, task), "evaluator": menu(evaluate, EVALUATORS, task)}
    if not specs["generator"]:
        raise InputError("The task has no propose_prompt or step_prompt, so explore needs generate=<your generator>.")
    for one in searches.values():
        specs |= knobs_of(one)
    viewer = Viewer(specs | {"samples": (3, 1, 5), "seed": (0, 0, 20)})

    def start_at_defaults(_: object = None) -> None:
        chosen = searches[viewer.settings.get("search", first)]
        with ExitStack() as together:  # so that the search runs once, when all have moved
            for name, spec in knobs_of(chosen).items():
                slider = viewer.controls[name]
                together.enter_context(slider.hold_trait_notifications())
                slider.value, slider.min, slider.max = spec[:3]

    def refresh(generator: str, evaluator: str, samples: int, seed: int, search: str = first, **rest: Any) -> None:
        nonlocal model
        knobs = {name: round(rest[name], 6) for name in knobs_of(searches[search])}
        disable_idle(viewer, knobs, generator, evaluator)
        problem = task(**{name: rest[name] for name in controls}) if controls else task
        root = root_of(problem, typed(rest["puzzle"], puzzle))
        model = as_model(model) if callable(model) else load_model(model)
        names = (generator.replace(OWN, "propose"), evaluator.replace(OWN, "value"))
        ours = parts_named(model, *names, samples, seed, merge)
        grow = generate if generate and generator == OWN else ours[0]
        judge = evaluate if evaluate and evaluator == OWN else ours[1]
        note = f"The {evaluator} evaluator is plain code, not a model." if evaluator in ("random", "oracle") else ""
        with asking("explore", "DEPTH"):
            depth = problem.DEPTH

        def method(model: Model, root: Node) -> Node | None:
            return searches[search](root, *checked(grow, judge), depth, **knobs)

        method.__name__ = search  # for the message, if it returns the wrong thing
        viewer.run(method, model, root, note)

    start_at_defaults()
    if "search" in specs:
        viewer.controls["search"].observe(start_at_defaults, "value")
    viewer.watch(refresh)
    return viewer
