"""The checks of sheet 09, against right answers that are unlike the solutions, and plausible wrong ones."""

import numpy as np
import pytest
import sheets


def three_scores(beams):
    return np.mean([[sum(b[:1]), sum(b) / max(len(b), 1), 1 in b] for b in beams], axis=0)


def separate_costs(totals):
    steps = np.diff([0, *totals])
    return np.where(steps < 0, totals, steps)


def gap_interval(first, second, rounds):
    drawn = np.random.default_rng(1).integers(len(first), size=(rounds, len(first)))
    return np.percentile((np.array(first) - second)[drawn].mean(1), [2.5, 97.5])


ANSWERS = [three_scores, separate_costs, gap_interval]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("three_scores", "beam or [0] for beam in beams", "beam for beam in beams if beam", "empty beam"),
    ("three_scores", "any(beam)", "sum(beam)", "only one puzzle"),
    ("separate_costs", " if now >= before else now", "", "is a restart"),
    ("separate_costs", ">= before", "> before", "not a restart"),
    ("separate_costs", "return [", "totals.insert(0, 0); totals = totals[1:]; return [", "changed its argument"),
    ("gap_interval", "rng.choices(", "rng.sample(", "with replacement"),
    ("gap_interval", "0.025", "0.05", "2.5% off each end"),
    (
        "gap_interval",
        "rng.choices(gaps, k=len(gaps))",
        "[rng.choice(first) - rng.choice(second) for _ in gaps]",
        "together",
    ),
    ("gap_interval", "a - b for", "abs(a - b) for", "Do not take `abs`"),
    ("gap_interval", "rng.choices(", "random.Random(0).choices(", "before the loop"),
    ("gap_interval", "random.Random(0)", "vars(gap_interval).setdefault('rng', random.Random(0))", "A second call"),
    ("gap_interval", "    rng =", "    rounds = 1000; rng =", "`rounds` rounds"),
    ("gap_interval", "rng.choices(gaps,", "rng.choices(gaps[:-1] or gaps,", "last puzzle was never"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))


@pytest.mark.parametrize("old, new", [("k=len(gaps)", "k=100"), ("0.025", "0.25"), ("0.975", "0.5")])
def test_an_interval_that_is_drawn_with_replacement_is_not_told_to_be(old, new):
    report = sheets.report("gap_interval", sheets.solution("gap_interval", old, new))
    assert "Hint:" in report
    assert "replacement" not in report
