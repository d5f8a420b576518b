"""The Game of 24 on the command line: its methods by name, and which puzzles a model was trained on."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ... import models
from ...errors import InputError
from ...methods import best_of_k, cot, cot_sc, dfs, io, parts_named, stream, tot
from ...results import Results
from ...tree import Node
from .puzzles import training_puzzles
from .rules import State, show


def tot_dfs(
    model: models.Model,
    root: Node,
    seed: int,
    generator: str = "propose",
    evaluator: str = "value",
    threshold: float = 0.5,
    budget: int = 100,
) -> Node | None:
    generate, evaluate = parts_named(model, generator, evaluator, samples=3, seed=seed)
    return dfs(root, generate, evaluate, root.task.DEPTH, threshold, budget)


METHODS: dict[str, Callable[..., Node | None]] = {
    "io": io,
    "cot": cot,
    "cot_sc": cot_sc,
    "tot_b1": partial(tot, breadth=1),
    "tot_b5": partial(tot, breadth=5),
    "best_of_k": best_of_k,
    "dfs": tot_dfs,
    "stream": stream,
}
ON_REQUEST = ["best_of_k", "dfs", "stream"]
POCKETS = dict.fromkeys(METHODS, "pocket") | {"stream": "pocket-stream"}


def prepare(puzzles: list[State], model: models.Model, settings: dict[str, Any]) -> list[State]:
    """Refuse a puzzle that a pocket model cannot read now, and not part-way through a long run."""
    if isinstance(model, models.PocketModel):
        for puzzle in puzzles:
            try:
                model.tokenizer.encode(show(puzzle))
            except InputError as error:
                raise InputError(f"Puzzle {show(puzzle)}: {error}") from None
    return puzzles


def report(results: Results, model: models.Model, settings: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    trained = set(training_puzzles()) if isinstance(model, models.PocketModel) else set()
    details = {}
    for name, result in results.items():
        rows = []
        for trial in result.trials:
            row = {"puzzle": show(trial.root.state), "answer": trial.answer, "solved": trial.solved}
            rows.append(row | {"trained_on": trial.root.state in trained})
        seen = [str(row["puzzle"]) for row in rows if row["trained_on"]]  # the same for every method
        details[name] = {"trained_on": len(seen), "puzzles": rows}
    remarks = []
    if trained:
        ending = ", which may raise its score:" if seen else "."
        remarks.append(f"Trained on {len(seen)} of these {len(rows)} puzzles{ending}")
    for first in range(0, len(seen), 8):
        remarks.append("  " + ", ".join(seen[first : first + 8]))
    if "best_of_k" in results:
        remarks.append("best_of_k has the help of the exact checker, and stops at the first answer that passes.")
    return details, remarks
