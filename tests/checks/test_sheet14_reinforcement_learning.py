"""The checks of sheet 14, against right answers that are unlike the solutions, and plausible wrong ones."""

import math

import numpy as np
import pytest
import sheets


def mixed_share(chances, n):
    return sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for p in chances for k in range(1, n)) / len(chances)


def brief_reward(right, length, limit):
    return right / (1 + length)


def clipped_gain(log_now, log_then, advantage, epsilon):
    ratio = np.exp(log_now) / np.exp(log_then)
    return advantage * (min(ratio, 1 + epsilon) if advantage > 0 else max(ratio, 1 - epsilon))


ANSWERS = [mixed_share, brief_reward, clipped_gain]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("mixed_share", "1 - p**n - ", "1 - ", "all right"),
    ("mixed_share", "for p in chances", "for p in [mean(chances)]", "mean last"),
    ("mixed_share", "for p in chances", "for p in [p for p in chances if 0 < p < 1] or [0]", "gets a group too"),
    ("brief_reward", "0.5 * ", "", "longest right reply"),
    ("brief_reward", "else 0.0", "else 0.1 / (1 + length)", "giving up"),
    ("brief_reward", "/ limit", "/ 1000", "Scale the length"),
    ("brief_reward", "1 - 0.5 * length / limit", "max(0.1, 1 - 0.001 * length)", "even by one token"),
    ("clipped_gain", "min(ratio * advantage, held * advantage)", "held * advantage", "not clipped"),
    ("clipped_gain", "min(ratio * advantage, held * advantage)", "min(ratio, held) * advantage", "lower afterwards"),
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
        ("brief_reward", "1 - 0.5 * length / limit", "0.5**length"),
        ("brief_reward", "1 - 0.5 * length / limit", "0.5 + 0.5 * 0.99**length"),
        ("brief_reward", "length / limit", "(length / limit) ** 4"),
    ],
)
def test_right_variations_of_a_solution_pass(name, old, new):
    assert sheets.report(name, sheets.solution(name, old, new)) == sheets.PASSED
