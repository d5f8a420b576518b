"""Explorers for the two tasks whose methods take more than a generator and an evaluator."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any

from ...errors import InputError
from ...models import Model
from ...models.function import as_model
from ...tasks import crosswords, poems
from ...tree import Node
from .explorer import Viewer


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
        root = poems.start(known or topic)
        writer = recording if known else model
        if writer is recording and not known:
            topics = "; ".join(recorded.values())
            raise InputError(f"A new topic needs the live model: see docs/setup.md. Recorded: {topics}.")

        def watched(*arguments: Any, **settings: Any) -> list[list[str]]:
            viewer.load(root)
            viewer.working(escape(f"{writer.name} is writing."))
            return writer(*arguments, **settings)

        viewer.run(lambda _, root: methods[method](as_model(watched), root, seed=seed), writer, root)

    seeds = {} if model is recording else {"seed": (0, 0, 9)}
    viewer = Viewer({"topic": topic, "method": list(methods), **seeds})
    viewer.watch(refresh)
    return viewer
