"""The checks of sheet 17, against right answers that are unlike the solutions, and plausible wrong ones."""

import numpy as np
import pytest
import sheets


def price_of_pass(attempts):
    if not any(passed for passed, _ in attempts):
        return np.inf
    rate, cost = np.mean(attempts, axis=0)
    return cost / rate


def best_question(outputs):
    ruled_out = {call: min(len(row) - row.count(result) for result in row) for call, row in outputs.items()}
    ranked = sorted(outputs, key=ruled_out.get, reverse=True)
    return ranked[0] if ranked and ruled_out[ranked[0]] else ""


def choose_tests(rejects, count):
    free = set().union(*rejects.values())
    while free and count:
        best = min(rejects, key=lambda test: len(free - rejects[test]))
        yield best
        free -= rejects[best]
        count -= 1


ANSWERS = [price_of_pass, best_question, choose_tests]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("price_of_pass", "for _, tokens in attempts", "for passed, tokens in attempts if passed", "fails costs tokens"),
    ("price_of_pass", "spent / passes", "spent / len(attempts)", "not the attempts"),
    ("price_of_pass", " if passes else inf", "", "If nothing passed"),
    ("price_of_pass", "else inf", "else 0", "If nothing passed"),
    ("best_question", "max(groups.values())", "-len(groups)", "commonest output"),
    ("best_question", "max(groups.values())", "min(groups.values())", "commonest output"),
    ("best_question", "max(groups.values())", "(-len(groups), max(groups.values()))", "number of different outputs"),
    ("best_question", "max(groups.values())", "(max(groups.values()), call)", "first in the dictionary"),
    ("best_question", "len(groups) > 1", "groups", "agree on every call"),
    ("choose_tests", "len(programs - caught)", "len(programs) * (test not in chosen)", "does not count again"),
    ("choose_tests", "caught |= ", "caught = ", "not only the last"),
    ("choose_tests", "not any(gains.values())", "len(chosen) == len(rejects)", "Stop early"),
    ("choose_tests", "return chosen", "return sorted(chosen)", "in the order"),
    ("choose_tests", "rejects[best]", "rejects.pop(best)", "changed its argument"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))
