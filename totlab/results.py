"""What an experiment gives: trials, their accuracy with its interval, and a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf
from os import PathLike
from statistics import mean, stdev
from typing import Any, NamedTuple

from .errors import InputError
from .models.usage import Usage, dollars
from .support.text_tables import html_table, text_table, write_csv
from .tree import Node


def interval(successes: float, n: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate. Unlike the usual plus or minus, it works well near 0 and 1."""
    z = 1.96
    centre = (successes + z**2 / 2) / (n + z**2)
    margin = z * (successes * (n - successes) / n + z**2 / 4) ** 0.5 / (n + z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


@dataclass(frozen=True)
class Trial:
    """One method on one puzzle: its tree, the one node it chose, and whether that was right."""

    root: Node
    best: Node | None
    answer: str
    solved: bool
    reason: str
    usage: Usage  # what it asked for, whether or not a cache had it

    @property
    def tokens(self) -> int:
        return self.usage.tokens

    def __str__(self) -> str:
        if self.solved:
            return f"solved: {self.answer}"
        if self.answer:
            return f"not solved: {self.answer} ({self.reason})"
        return f"not solved: {self.reason}"


@dataclass(frozen=True)
class Result:
    """One method on many puzzles."""

    trials: list[Trial]

    @property
    def n(self) -> int:
        return len(self.trials)

    @property
    def accuracy(self) -> float:
        return sum(trial.solved for trial in self.trials) / self.n

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.accuracy * self.n, self.n)

    @property
    def marks(self) -> dict[str, float]:
        """Mean scores for a partly right answer, if the task gives any, such as a crossword's letters and words."""
        shares = defaultdict(list)
        for trial in self.trials:
            if hasattr(trial.root.task, "marks"):
                for name, share in trial.root.task.marks(trial.best or trial.root).items():
                    shares[name].append(share)
        return {name: mean(shares[name]) for name in shares}

    @property
    def tokens(self) -> float:
        """The mean per puzzle."""
        return mean(trial.tokens for trial in self.trials)

    @property
    def thinking_tokens(self) -> float:
        """The part of `tokens` that was spent on thinking."""
        return mean(trial.usage.thinking_tokens for trial in self.trials)

    @property
    def dollars(self) -> float | None:
        """The mean per puzzle, or None if the price is unknown."""
        total = sum((trial.usage for trial in self.trials), Usage()).dollars
        return None if total is None else total / self.n

    @property
    def flaws(self) -> Counter[str]:
        """How many replies were empty, refused, cut off, only thinking or too long."""
        return sum((trial.usage.flaws for trial in self.trials), Counter())

    @property
    def cached_replies(self) -> int:
        return sum(trial.usage.cached_replies for trial in self.trials)

    @property
    def unreadable(self) -> int:
        return sum(trial.root.unreadable for trial in self.trials)

    def __repr__(self) -> str:
        return f"<{self.accuracy:.0%} of {self.n} solved>"


class Difference(NamedTuple):
    """A mean difference. Its 95% interval reaches `margin` to either side."""

    mean: float
    margin: float

    def __str__(self) -> str:
        return f"{100 * self.mean:+.1f} ± {100 * self.margin:.1f} points"


def difference(first: Result | Iterable[float], second: Result | Iterable[float]) -> Difference:
    """The first less the second, paired by puzzle. Each is a method's result, or a score for each puzzle."""
    ours = scores_of(first)
    theirs = scores_of(second)
    is_paired = len(ours) == len(theirs) > 0
    if is_paired and isinstance(first, Result) and isinstance(second, Result):
        is_paired = all(a.root.state == b.root.state for a, b in zip(first.trials, second.trials))
    if not is_paired:
        raise InputError(
            f"A paired difference needs the same puzzles in the same order. Here are {len(ours)} and {len(theirs)}."
        )
    gaps = [our - their for our, their in zip(ours, theirs)]
    if len(gaps) == 1:
        return Difference(gaps[0], inf)
    standard_error = stdev(gaps) / len(gaps) ** 0.5
    return Difference(mean(gaps), 1.96 * standard_error)


def scores_of(run: Result | Iterable[float]) -> list[float]:
    if isinstance(run, Result):
        return [float(trial.solved) for trial in run.trials]
    return [float(score) for score in run]


class Results(dict[str, Result]):
    """Results by method name. Shown as a table."""

    def __init__(self, results: Mapping[str, Result], source: str) -> None:
        super().__init__(results)
        self.source = source

    def rows(self) -> list[dict[str, Any]]:
        """A plain dictionary for each trial, as `pandas.DataFrame` and `csv.DictWriter` take them."""
        rows = []
        for name, result in self.items():
            for trial in result.trials:
                show = getattr(trial.root.task, "show", str)
                row = {"method": name, "puzzle": show(trial.root.state), "answer": trial.answer}
                row |= {"solved": trial.solved, "reason": trial.reason}
                row |= {"tokens": trial.tokens, "dollars": trial.usage.dollars}
                rows.append(row)
        return rows

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write `rows` for a spreadsheet, in which no answer will run as a formula."""
        write_csv(path, self.rows())

    def _cells(self) -> list[dict[str, str]]:
        """For each method, its text under each heading. A column that would say nothing is left out."""
        thought = any(result.thinking_tokens for result in self.values())
        priced = any(result.dollars != 0 for result in self.values())
        flawed = any(result.flaws for result in self.values())
        rows = []
        for name, result in self.items():
            row = {"method": str(name)}
            for part, share in result.marks.items():
                row[str(part)] = f"{share:.0%}"
            low, high = result.interval
            row["solved"] = f"{result.accuracy:.0%}"
            row["95% interval"] = f"{low:.0%} to {high:.0%}"
            row["puzzles"] = f"{result.n:,}"
            row["tokens per puzzle"] = f"{result.tokens:,.0f}"
            if thought:
                row["of them thinking"] = f"{result.thinking_tokens:,.0f}"
            row["unreadable"] = f"{result.unreadable:,}"
            if priced:
                row["cost per puzzle"] = dollars(result.dollars)
            if flawed:
                flaws = [f"{count} {flaw}" for flaw, count in result.flaws.items()]
                row["flawed replies"] = ", ".join(flaws) or "0"
            if result.cached_replies:
                row["replies from the cache on disk"] = f"{result.cached_replies:,}"
            rows.append(row)
        return rows

    def __repr__(self) -> str:
        return text_table(f"Model: {self.source}", self._cells())

    def _repr_html_(self) -> str:
        return html_table(f"Model: {self.source}", self._cells())
