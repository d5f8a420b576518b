"""Replay a search, or rerun a learner's own under any setting."""

import inspect
import math
from ast import literal_eval
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as w

from ..errors import InputError, name_of
from ..experiment import Method, attempt
from ..methods import EVALUATORS, GENERATORS, Evaluate, Generate, Search, checked, parts_named
from ..models import Model, load_model
from ..models.function import as_model
from ..models.usage import spending
from ..task import asking, root_of
from ..tasks import crosswords, game24, poems
from ..tree import Node
from .scene import brief, scene_for
from .widgets import Panel

OWN = "your own"
NEEDS = dict(propose="propose_prompt", sample="step_prompt", value="value_prompt", vote="vote_prompt", oracle="alive")
KNOBS: dict[str, tuple[float, ...]] = {"breadth": (5, 1, 10), "threshold": (0.5, 0, 1, 0.1), "budget": (100, 1, 100)}


class Viewer(Panel):
    """A panel that shows a tree, with a tick box for what the solver knows."""

    def __init__(self, specs: dict[str, Any]) -> None:
        self.overlay = w.Checkbox(description="show what the solver knows", indent=False)
        super().__init__(specs, self.overlay)
        self.runs: dict[str, tuple[Node, Node | None, str, list[str]]] = {}

    def load(self, root: Node, best: Node | None = None, beam: Sequence[Node] = ()) -> None:
        self.overlay.disabled = isinstance(root, Node) and not hasattr(root.task, "alive")
        self.overlay.layout.display = "none" if self.overlay.disabled else None
        self.show(scene_for(root)(root, best, self.overlay.value, None, beam))

    def run(self, method: Method, model: Model, root: Node, note: str = "") -> None:
        """Show the run for the present setting. Each setting is run only once."""
        if (key := repr(self.settings)) not in self.runs:
            told = len(model.notices)
            try:
                trial = attempt(method, model, root)
            except (Exception, KeyboardInterrupt):  # a broken search still leaves a tree to look at
                if root.children:
                    self.load(root)
                raise
            if trial.best and trial.reason == "wrong":  # the task gave no reason of its own
                ending = brief(str(getattr(root.task, "show", str)(trial.best.state)))
                trial = replace(trial, reason=f"it ends at {ending}, which the task does not accept")
            outcome = " / ".join(str(trial).splitlines()).rstrip(".")
            notes = [f"{outcome[0].upper()}{outcome[1:]}.", f"{spending(trial.usage, model.name)}.", note]
            notes += [f"Unreadable replies or lines: {root.unreadable}."] if root.unreadable else []
            message = " ".join(filter(None, notes + model.notices[told:][-3:]))
            self.runs[key] = root, trial.best, message, self.output
        root, best, message, self.output = self.runs[key]
        self.load(root, best)
        self.say(message)


def replay(root: Node, best: Node | None = None, *, beam: Sequence[Node] = ()) -> Viewer:
    """A widget that plays back how a tree grew."""
    viewer = Viewer({})
    viewer.watch(lambda: viewer.load(root, best, beam))
    return viewer


def knobs_of(search: Search) -> dict[str, tuple[float, ...]]:
    """A slider for each knob that a search takes. It starts at the search's own default, if there is one."""
    parameters = inspect.signature(search).parameters
    knobs = {}
    for name, (start, low, high, *step) in KNOBS.items():
        if name in parameters:
            if isinstance(parameters[name].default, int | float) and math.isfinite(parameters[name].default):
                start = parameters[name].default
            knobs[name] = (start, min(start, low), max(start, high), *step)
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    return knobs or ({"breadth": KNOBS["breadth"]} if takes_any else {})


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


def explore(
    search: Search | Sequence[Search],
    model: Model | None = None,
    puzzle: Any = "4 5 6 10",
    *,
    task: Any = game24,
    generate: Generate | None = None,
    evaluate: Evaluate | None = None,
    **controls: Any,
) -> Viewer:
    """A widget that runs `search(root, generate, evaluate, depth, **knobs)` and shows its tree.

    A search gets a slider for each of `breadth`, `threshold` and `budget` that it takes. A list gives a menu.
    A `generate` or `evaluate` of your own comes first in its menu. If `task` is a class, `controls` are its arguments.
    """
    offered: list[Any] = list(search) if isinstance(search, list | tuple) else [search]
    if not offered or not all(map(callable, offered)):
        raise InputError("explore takes the search function itself, or a list of them: explore(bfs).")
    if controls and not isinstance(task, type):
        raise InputError(f"explore has no argument {', '.join(controls)}. Only a task's class takes more controls.")
    names = list(map(name_of, offered))
    searches = {name if names.count(name) == 1 else f"{name} {i + 1}": offered[i] for i, name in enumerate(names)}
    specs: dict[str, Any] = {"puzzle": str(puzzle), **controls}
    specs |= {"search": list(searches)} if len(searches) > 1 else {}
    specs |= {"generator": menu(generate, GENERATORS, task), "evaluator": menu(evaluate, EVALUATORS, task)}
    if not specs["generator"]:
        raise InputError("The task has no propose_prompt or step_prompt, so explore needs generate=<your generator>.")
    specs |= {name: spec for one in offered for name, spec in knobs_of(one).items()}
    viewer = Viewer(specs | {"samples": (3, 1, 5), "seed": (0, 0, 20)})

    def start_at_defaults(_: object = None) -> None:
        with ExitStack() as together:  # so that the search runs once, when all have moved
            for name, (start, low, high, *_) in knobs_of(searches[viewer.settings.get("search", names[0])]).items():
                together.enter_context((slider := viewer.controls[name]).hold_trait_notifications())
                slider.min, slider.max, slider.value = low, high, start

    def refresh(generator: str, evaluator: str, samples: int, seed: int, search: str = names[0], **rest: Any) -> None:
        nonlocal model
        knobs = {name: round(rest[name], 6) for name in knobs_of(searches[search])}
        asks = generator != OWN or evaluator in ("value", "vote")
        used = {name: name in knobs for name in KNOBS} | {"samples": asks, "seed": asks or evaluator == "random"}
        for name, control in viewer.controls.items():
            control.disabled = not used.get(name, not isinstance(control, w.Dropdown) or len(control.options) > 1)
        problem = task(**{name: rest[name] for name in controls}) if controls else task
        root = root_of(problem, typed(rest["puzzle"], puzzle))
        model = as_model(model) if callable(model) else load_model(model)
        ours = parts_named(model, generator.replace(OWN, "propose"), evaluator.replace(OWN, "value"), samples, seed)
        parts = checked(generator == OWN and generate or ours[0], evaluator == OWN and evaluate or ours[1])
        note = f"The {evaluator} evaluator is plain code, not a model." if evaluator in ("random", "oracle") else ""
        with asking("explore", "DEPTH"):
            depth = problem.DEPTH
        viewer.run(lambda _, root: searches[search](root, *parts, depth, **knobs), model, root, note)

    start_at_defaults()
    if "search" in specs:
        viewer.controls["search"].observe(start_at_defaults, "value")
    viewer.watch(refresh)
    return viewer


def explore_crosswords(
    method: Callable[..., Node | None],
    model: Model,
    puzzles: Sequence[crosswords.Puzzle] | None = None,
    *,
    grid: int = 1,
    budget: int = 100,
) -> Viewer:
    """A widget that runs `method(model, root, threshold=..., budget=...)`, and shows the grid beside the tree."""
    grids = crosswords.held_out_puzzles() if puzzles is None else puzzles
    if not callable(method) or not isinstance(grids, Sequence) or not grids:
        raise InputError("explore_crosswords takes a function, a model and, optionally, a list of puzzles.")

    def refresh(grid: int, threshold: float, budget: int) -> None:
        search = partial(method, threshold=round(threshold, 6), budget=budget)
        viewer.run(search, as_model(model), crosswords.start(grids[grid - 1]))

    specs = {"grid": (grid, 1, len(grids)), "threshold": (0.9, 0.5, 1.0, 0.1), "budget": (budget, 1, max(budget, 100))}
    viewer = Viewer(specs)
    viewer.overlay.description = "show what the answer key knows"
    viewer.watch(refresh)
    return viewer


def explore_poems(methods: Mapping[str, Callable[..., Node]], recording: Model, model: Model, topic: str) -> Viewer:
    """Shows a poem's tree as it grows. `recording` has the test topics at seed 0, and `model` the rest."""
    recorded = {topic.casefold(): topic for topic in poems.held_out_puzzles()}

    def refresh(topic: str, method: str, seed: int = 0) -> None:
        if not topic.strip():
            return viewer.show("Type a topic, and press Enter.")
        known = None if seed else recorded.get(" ".join(topic.casefold().split()))
        root, writer = poems.start(known or topic), recording if known else model
        if writer is recording and not known:
            topics = "; ".join(recorded.values())
            raise InputError(f"A new topic needs the live model: see docs/setup.md. Recorded: {topics}.")

        def watched(*arguments: Any, **settings: Any) -> list[list[str]]:
            viewer.load(root)
            viewer.say(f"{writer.name} is writing…")
            return writer(*arguments, **settings)

        viewer.run(lambda _, root: methods[method](as_model(watched), root, seed=seed), writer, root)

    viewer = Viewer({"topic": topic, "method": list(methods)} | ({} if model is recording else {"seed": (0, 0, 9)}))
    viewer.watch(refresh)
    return viewer
