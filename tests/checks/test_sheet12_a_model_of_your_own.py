"""The checks of sheet 12, against right answers that are unlike the solutions, and plausible wrong ones."""

import numpy as np
import pytest
import sheets


def win_rates(games):
    states = {state for path, _ in games for state in path}
    return {state: np.mean([won for path, won in games if state in path]) for state in states}


def calibration(values, outcomes, bins):
    values = np.array(values)
    outcomes = np.array(outcomes)
    parts = np.digitize(values, np.arange(1, bins) / bins)
    return [[values[parts == part].mean(), outcomes[parts == part].mean()] for part in np.unique(parts)]


def weakest_link(evaluate):
    def lowest(node):
        if node is None:
            return 1
        own = 1 if node.value is None else node.value
        return min(own, lowest(node.parent))

    return lambda nodes: [node.score(min(own, lowest(node.parent))) for node, own in zip(nodes, evaluate(nodes))]


ANSWERS = [win_rates, calibration, weakest_link]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("win_rates", "set(states)", "states", "once for a state"),
    ("win_rates", "len(wins)", "len(games)", "not by all"),
    ("calibration", "min(int(value * bins), bins - 1)", "int(value * bins)", "last part"),
    ("calibration", "sorted(parts)", "parts", "lowest up"),
    ("calibration", "value * bins", "value // (1 / bins)", "not exact"),
    ("weakest_link", "step.value is not None", "step.value", "0 is a value"),
    ("weakest_link", "node.path[:-1]", "[node.parent]", "not only the parent"),
    ("weakest_link", "node.score(min([own, *above]))", "min([own, *above])", "node.score"),
    ("weakest_link", ("values = []", "nodes: list[Node]"), ("pass", "nodes, values=[]"), "the second was not"),
    (
        "weakest_link",
        "min([own, *above])",
        "min([v for v in [node.value, *above] if v is not None])",
        "old evaluator returns",
    ),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))
