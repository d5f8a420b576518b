"""The checks of sheet 01, against right answers that are unlike the solutions, and plausible wrong ones."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
import sheets


def mismatch(puzzle, reply):
    missing = sorted(puzzle)
    extra = []
    words = re.split(r"\D", reply.split("=")[0])
    for number in sorted(int(word) for word in words if word):
        if number in missing:
            missing.remove(number)
        else:
            extra.append(number)
    return [missing, extra]


def reheat(odds, temperature):
    logits = np.log(list(odds.values()))
    weights = np.exp((logits - logits.max()) / max(temperature, 1e-9))
    return dict(zip(odds, weights / weights.sum()))


def sign_test(first, second):
    gaps = [a - b for a, b in zip(first, second) if a != b]
    outcomes = list(itertools.product([-1, 1], repeat=len(gaps)))
    return Fraction(sum(abs(sum(outcome)) >= abs(sum(gaps)) for outcome in outcomes), len(outcomes))


ANSWERS = [mismatch, reheat, sign_test]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("mismatch", 'reply.partition("=")[0]', "reply", "is a claim"),
    ("mismatch", "Counter(puzzle)", "Counter(set(puzzle))", "two 4s"),
    ("mismatch", "\\d+", "\\d", "several digits"),
    ("mismatch", "sorted((given - used).elements())", "list((given - used).elements())", "Sort both"),
    ("mismatch", "sorted((used - given).elements())", "list((used - given).elements())", "Sort both"),
    ("mismatch", 'partition("=")', 'rsplit("=", 1)', "the first ="),
    ("mismatch", 'reply.partition("=")[0]', 'reply[: reply.find("=")]', "`find` gives -1"),
    ("reheat", "(1 / temperature)", "temperature", "1 / temperature"),
    ("reheat", "weight / total", "weight", "add up to 1"),
    ("reheat", "temperature == 0", "False", "a case of its own"),
    (
        "reheat",
        "    weights = {",
        "    odds.update({t: p / 2 for t, p in odds.items()})\n    weights = {",
        "changed its argument",
    ),
    ("reheat", "max(odds, key=odds.get)", "max(odds)", "With no `key`"),
    (
        "reheat",
        "    if temperature == 0:",
        "    if temperature == 1:\n        return odds\n    if temperature == 0:",
        "a new dictionary",
    ),
    ("reheat", "temperature == 0", "temperature < 0.1", "however low"),
    ("sign_test", "min(i, n - i) <=", "i <=", "both tails"),
    ("sign_test", "<= fewer", "== fewer", "more uneven"),
    ("sign_test", " if a != b]", "]", "no toss"),
    ("sign_test", "as_uneven / 2**n", "round(as_uneven / 2**n, 6)", "do not round"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))


@pytest.mark.parametrize(
    "name, old, new",
    [
        (
            "reheat",
            ("def reheat", "chance ** (1 / temperature)"),
            ("from math import exp, log\ndef reheat", "exp(log(chance + 1e-12) / temperature)"),
        )
    ],
)
def test_right_variations_of_a_solution_pass(name, old, new):
    assert sheets.report(name, sheets.solution(name, old, new)) == sheets.PASSED
