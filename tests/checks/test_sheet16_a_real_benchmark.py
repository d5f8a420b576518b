"""The checks of sheet 16, against right answers that are unlike the solutions, and plausible wrong ones."""

import numpy as np
import pytest
import sheets


def first_sure(scores, threshold):
    sure = np.flatnonzero(np.array(scores) >= threshold)
    return [sure[0], sure[0] + 1] if len(sure) else [np.argmax(scores), len(scores)]


def answer_or_pass(answers, lead):
    given = set(answers) - {""}
    margins = {a: answers.count(a) - max(map(answers.count, given - {a}), default=0) for a in given}
    return next((answer for answer in given if margins[answer] >= lead), "")


def folds_of(problems, count):
    return np.array([count - 1 - list(dict.fromkeys(problems)).index(problem) % count for problem in problems])


ANSWERS = [first_sure, answer_or_pass, folds_of]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("first_sure", "score >= threshold", "score > threshold", "equals the threshold"),
    ("first_sure", "scores.index(max(scores))", "len(scores) - 1", "the best one is chosen"),
    ("first_sure", "place, place + 1", "place, place", "how many samples were paid for"),
    ("answer_or_pass", " if answer)", ")", "has no vote"),
    ("answer_or_pass", " - second", "", "less those of the second"),
    ("answer_or_pass", " if len(ranking) > 1 else 0", "", "no second answer"),
    ("folds_of", "place % count", "problem % count", "may have any number"),
    (
        "folds_of",
        "[fold_of[problem] for problem in problems]",
        "[i % count for i in range(len(problems))]",
        "same fold",
    ),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))
