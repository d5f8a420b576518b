"""Charts: bars, results with their intervals, and blank axes in the course's style."""

from collections.abc import Collection, Mapping, Sequence
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, PercentFormatter

from ..errors import InputError
from ..models import usage
from ..results import Result, Results
from .fonts import legible, letters
from .style import BLUE, DPI, INK, ORANGE, PALETTE, Picture


def _row_label(name: object, room: int = 50) -> str:
    """As much of a name as fits in `room` letters. A wide character takes two, and one that no font has takes more."""
    text = str(name).replace("\n", "\\n")[:room]
    while letters(legible(text)) > room:
        text = text[:-1]
    return legible(text)


def chart(title: str, xlabel: str, ylabel: str, height: float = 3.4) -> tuple[Figure, Axes]:
    """A figure with titled, labelled axes to plot on."""
    figure = Picture((7.2, height), DPI, facecolor="white", layout="constrained", label=title)
    axes = figure.subplots()
    axes.set_title(title, loc="left", fontsize=11, parse_math=False, wrap=True)
    axes.set(xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    axes.set_prop_cycle(color=PALETTE, linestyle=["-", "--", ":", "-."] * 2)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def bars(
    values: Mapping[str, float], title: str, xlabel: str, ylabel: str, *, percent: bool = False, dollars: bool = False
) -> Figure:
    """One labelled bar for each item, top to bottom. With `percent`, the values are shares from 0 to 1."""
    figure, axes = chart(title, xlabel, ylabel, 1.2 + 0.28 * max(len(values), 3))
    rows = range(len(values))
    pattern = "{:.0%}" if percent else "{:,g}"
    labels = [usage.dollars(value) if dollars else pattern.format(value) for value in values.values()]
    rectangles = axes.barh(rows, list(values.values()), color=BLUE)
    axes.bar_label(rectangles, labels, padding=3)
    axes.set_yticks(rows, [_row_label(name) for name in values], parse_math=False)
    axes.invert_yaxis()
    axes.margins(x=0.2 if dollars else 0.1)
    if percent:
        axes.set_xlim(0, 1.08)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    elif dollars:
        axes.xaxis.set_major_formatter(lambda amount, _: rf"\${amount:,.10g}")
    elif all(isinstance(value, int) for value in values.values()):
        axes.locator_params("x", integer=True)
    return figure


def _spans(runs: Sequence[Result]) -> list[list[float]]:
    """How far each interval reaches below its accuracy, and how far above."""
    below = [abs(run.accuracy - run.interval[0]) for run in runs]
    above = [abs(run.interval[1] - run.accuracy) for run in runs]
    return [below, above]


def _require_among(names: Collection[str], checked: Collection[str]) -> None:
    if not set(checked) <= set(names):
        raise InputError(f"checked takes a list of some of the names {list(names)}, not {checked!r}.")


def plot_results(
    results: Results,
    paper: Mapping[str, float] | None = None,
    paper_label: str = "GPT-4 in the paper",
    checked: Collection[str] = (),
) -> Figure:
    """Each method's accuracy, interval and cost, and the paper's figure (0 to 1). `checked` is as in `plot_tokens`."""
    _require_among(results, checked)
    n = max(result.n for result in results.values())
    title = f"Accuracy of {results.source} on {n} puzzles"
    figure, axes = chart(title, "puzzles solved", "method (tokens per puzzle)", 1.7 + 0.4 * max(len(results), 2))
    marks = {}  # one of each kind, for the legend
    for row, (name, result) in enumerate(results.items()):
        label = "with an exact checker" if name in checked else "this run, 95% interval"
        face = "white" if name in checked else BLUE
        score = result.accuracy
        marks[label] = axes.errorbar(score, row, xerr=_spans([result]), fmt="o", c=BLUE, mfc=face, capsize=3)
        axes.annotate(f"{score:.0%}", (score, row), (0, 6), textcoords="offset points", ha="center", fontsize=9)
    for label, mark in marks.items():
        mark.set_label(label)
    if paper:
        x = [paper[name] for name in results if name in paper]
        y = [row + 0.2 for row, name in enumerate(results) if name in paper]
        axes.scatter(x, y, marker="D", c=ORANGE, edgecolors=INK, label=f"{paper_label}, on other puzzles")
    names = [f"{_row_label(name)} ({result.tokens:,.0f})" for name, result in results.items()]
    axes.set_yticks(range(len(results)), names, parse_math=False)
    axes.set(xlim=(-0.02, 1.02), ylim=(len(results) - 0.4, -0.7))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", color="#e6e6e6")
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return figure


def plot_tokens(
    curves: Mapping[str, Sequence[Result]], title: str = "Accuracy against tokens", checked: Collection[str] = ()
) -> Figure:
    """A curve for each method, through its settings. `checked` names those that have an exact checker's help."""
    _require_among(curves, checked)
    figure, axes = chart(title, "mean tokens per puzzle", "solved, with 95% intervals", 3.8 + 0.2 * len(curves))
    for (name, runs), marker, colour in zip(curves.items(), cycle("os^vDP*X<"), cycle(PALETTE)):
        label = _row_label(name).replace("$", r"\$") + (" (exact checker)" if name in checked else "")
        line = "--" if name in checked else "-"
        face = "white" if name in checked else colour
        if paid := [run for run in runs if run.tokens]:
            x = [run.tokens for run in paid]
            y = [run.accuracy for run in paid]
            axes.errorbar(x, y, _spans(paid), c=colour, ls=line, marker=marker, mfc=face, elinewidth=0.5, label=label)
        if free := [run.accuracy for run in runs if not run.tokens]:  # a log axis has no place for 0
            axes.axhline(max(free), c=colour, ls=":", label=f"{label}: no tokens")
    axes.set(xscale="log", ylim=(-0.02, 1.03))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_formatter("")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return figure
