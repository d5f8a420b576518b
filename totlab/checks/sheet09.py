"""Checks for sheet 09, reading the paper."""

from contextlib import suppress
from itertools import pairwise
from random import Random

import numpy as np

from .scripts import some_flags, some_size
from .trials import EDGE_ERRORS, Case, Function, Inputs, Trial, examine, like
from .values import as_builtin, is_row

# With so many rounds, luck moves the cut at 2.5% outside these shares less than once in 100,000 times.
CUTS = {500: (0.003, 0.08), 4000: (0.014, 0.039)}


def check_three_scores(three_scores: Function) -> None:
    def reference(beams: list[list[int]]) -> tuple[float, float, float]:
        top = sum(beam[0] for beam in beams if beam)
        at_random = sum(sum(beam) / len(beam) for beam in beams if beam)
        some = sum(any(beam) for beam in beams)
        return top / len(beams), at_random / len(beams), some / len(beams)

    def draw(rng: Random) -> Inputs:
        return ([list(map(int, some_flags(rng, some_size(rng, 0)))) for _ in range(some_size(rng))],)

    chosen = [
        Case(([[1]],), "Return three shares, from 0 to 1."),
        Case(([[0, 1]],), "The order is: the first answer, the exact mean of the answers, any of them."),
        Case(([[1, 1, 0, 0]],), "A puzzle with two right answers is still only one puzzle."),
        Case(([[1], [0]],), "Each score is a mean over all the puzzles, solved or not."),
        Case(([[1], [0, 0, 0]],), "Every puzzle counts the same, however long its beam."),
        Case(([[1], []],), "An empty beam is a failed puzzle, and counts in all three means.", edge=True),
    ]
    examine(three_scores, like(reference), chosen, draw)


def check_separate_costs(separate_costs: Function) -> None:
    def reference(totals: list[float]) -> list[float]:
        return [now if now < before else now - before for before, now in pairwise([0, *totals])]

    def draw(rng: Random) -> Inputs:
        totals = [0.0]
        for _ in range(some_size(rng)):
            cost = rng.choice([0, 1, 2, 5, 1000, rng.randint(1, 9999) / 10_000, rng.randint(1, 99) / 1_000_000])
            totals.append(round(cost if rng.random() < 0.3 else totals[-1] + cost, 6))
        return (totals[1:],)

    chosen = [
        Case(([5],), "The first total is the first puzzle's cost.", edge=True),
        Case(([5, 8],), "The first total is the first cost, and each later total includes the ones before it."),
        Case(([5, 8, 12],), "Subtract the previous total, not the previous cost."),
        Case(([5, 5],), "An unchanged total is a puzzle that came from the cache, not a restart."),
        Case(([5, 8, 2],), "A total that falls is a restart, and is that puzzle's whole cost."),
        Case(([5, 8, 2, 6],), "After a restart, go on from the new total."),
        Case(([5, 2, 1],), "There may be several restarts, even one after another."),
        Case(([0.000004, 0.000011],), "A cost can be far below a cent. Do not round."),
        Case(([5, 4.999999],), "Any fall is a restart, however small."),
        Case(([],), "With no totals there are no costs.", edge=True),
    ]
    examine(separate_costs, like(reference), chosen, draw)


def exact_quantiles(gaps: list[float], shares: list[float]) -> list[float]:
    """Where endless rounds of the bootstrap would put the cuts at these shares. The gaps are whole hundredths."""
    hundredths = np.round(100 * np.array(gaps)).astype(int)
    lowest = hundredths.min()
    one_draw = np.bincount(hundredths - lowest) / len(gaps)
    total = np.ones(1)
    for _ in gaps:
        total = np.convolve(total, one_draw)
    places = np.searchsorted(total.cumsum(), shares)
    return list((lowest + places / len(gaps)) / 100)


def check_gap_interval(gap_interval: Function) -> None:
    def test(trial: Trial, first: list[float], second: list[float], rounds: int) -> None:
        got = trial.call(first, second, rounds)
        ends = as_builtin(got)
        trial.require(is_row(ends, float, 2), "two numbers", got, "Return the interval's two ends.")
        low, high = ends
        trial.require(low <= high + 1e-9, "the lower end first", got, "Sort the means, and return the lower end first.")
        least, most = CUTS[rounds]
        gaps = [a - b for a, b in zip(first, second)]
        lows = exact_quantiles(gaps, [least, 0.025, most])
        highs = exact_quantiles(gaps, [1 - most, 0.975, 1 - least])
        for end, (lowest, _, highest) in [(low, lows), (high, highs)]:
            trial.require(lowest - 1e-9 <= end <= highest + 1e-9, f"about ({lows[1]:.3f}, {highs[1]:.3f})", got)
        if trial.case is repeated:
            trial.expect(
                got,
                trial.call(first, second, rounds),
                "A second call gave another result. Make `random.Random(0)` inside the function, and draw from it.",
            )
            with suppress(*EDGE_ERRORS):  # some ways of finding a percentile need two values
                low, high = as_builtin(trial.call(first, second, 1))
                trial.expect(
                    low,
                    high,
                    "Take the ends from the means of `rounds` rounds. With one round, both are its mean.",
                    what="the upper end with rounds=1",
                )

    def draw(rng: Random) -> Inputs:
        size = some_size(rng, 2)
        scores = rng.choice([[0.0, 1.0], [0.0, 0.25, 0.5, 0.75, 1.0]])
        return rng.choices(scores, k=size), rng.choices(scores, k=size), 500

    varied = [0.03, 0.91, 0.17, 0.64, 1.0, 0.38, 0.0, 0.72, 0.85, 0.26]
    repeated = Case((varied, varied[::-1], 500), "Cut 2.5% off each end of the means, whatever `rounds` is.", edge=True)
    chosen = [
        Case(
            ([1.0], [0.25], 500), "The gap is the first minus the second. Take the ends from `rounds` means.", edge=True
        ),
        Case(([0.25], [1.0], 500), "The gap is negative when the second method is better. Do not take `abs` of it."),
        Case(([1, 1], [0, 0], 500), "Each round gives the mean of the gaps, and not their total."),
        Case(([0, 1] * 3, [0, 1] * 3, 500), "Draw puzzles, and keep each one's two scores together."),
        Case(
            ([0, 1], [0, 0], 500),
            "In each round draw as many puzzles as there are. The ends are two of the rounds' means.",
            signs=[
                ((0, 0), "The last puzzle was never drawn. Every draw must be able to pick any puzzle."),
                ((0.5, 0.5), "Every round drew each puzzle once. Draw with replacement."),
                (
                    (1, 1),
                    "The first puzzle was never drawn. "
                    "Make the `Random` once, before the loop, and draw from all the puzzles.",
                ),
            ],
        ),
        Case((varied, [0] * 10, 4000), "Draw as many puzzles as there are, and cut 2.5% off each end of the means."),
        repeated,
        Case(([7, 9], [2, 4], 500), "A score can be any number, and so can a gap."),
    ]
    examine(gap_interval, test, chosen, draw, count=12)
