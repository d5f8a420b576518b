"""Crosswords on the command line: the methods by name, --hide, and scores by words."""

from argparse import ArgumentTypeError
from contextlib import suppress
from functools import partial
from statistics import mean, stdev
from typing import Any

from ...models import Model
from ...results import Result, Results
from .board import fault, marks
from .prompts import POCKET
from .puzzles import Puzzle, hide_words
from .solving import breadth_one, cot, io, no_pruning, overwrite, tot


def share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"it takes a share from 0 to 1, such as 0.4 for 40%, not {text!r}")


METHODS = {
    "io": io,
    "cot": cot,
    "tot": tot,
    "no_prune": no_pruning,
    "no_backtrack": partial(no_pruning, most=1),
    "overwrite": overwrite,
    "tot_b1": breadth_one,
}
ON_REQUEST = ["overwrite", "tot_b1"]
POCKETS = dict.fromkeys(METHODS, POCKET)
OPTIONS = {"hide": {"type": share, "metavar": "SHARE", "help": "hide this share of each clue's words"}}


def prepare(puzzles: list[Puzzle], model: Model, settings: dict[str, Any]) -> list[Puzzle]:
    return [hide_words(puzzle, settings.get("hide", 0), settings["seed"]) for puzzle in puzzles]


def report(results: Results, model: Model, settings: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    details = {name: scores(result) for name, result in results.items()}
    remarks = []
    if "tot" in results:
        best = best_state(results["tot"])
        details["tot"]["best_state"] = best
        shares = f"{best['accuracy']:.0%} of words, {best['games']:.0%} solved"
        remarks.append(f"If the answer key chose among tot's boards: {shares}.")
    if model.name == POCKET:
        remarks.append("This model has read other definitions of these words. It has seen no clue and no grid.")
    if hidden := settings.get("hide"):
        results.source += f", with {100 * hidden:g}% of each clue's words hidden"
        for name in details:
            details[name]["hide"] = hidden
    return details, remarks


def scores(result: Result) -> dict[str, Any]:
    """Accuracy is that of words. The words of a grid depend on each other, so its interval counts grids."""
    words = [marks(trial.best or trial.root)["words"] for trial in result.trials]
    margin = 1.96 * stdev(words) / len(words) ** 0.5 if len(words) > 1 else 1
    nodes = [node for trial in result.trials for node in trial.root.walk()]
    return {
        "accuracy": mean(words),
        "interval": (max(0, mean(words) - margin), min(1, mean(words) + margin)),
        "letters": result.marks["letters"],
        "games": result.accuracy,
        "clashes": sum(bool(fault(node)) for node in nodes),
        "puzzles": [
            {"answer": trial.answer, "solved": trial.solved, "words": right}
            for trial, right in zip(result.trials, words)
        ],
    }


def best_state(result: Result) -> dict[str, float]:
    """The scores if the answer key could choose among all the boards that a search judged."""
    words = []
    for trial in result.trials:
        judged = [node for node in trial.root.walk() if node.value is not None]
        words.append(max(marks(node)["words"] for node in judged or [trial.root]))
    return {"accuracy": mean(words), "games": words.count(1) / len(words)}
