"""The checks of sheet 10, against right answers that are unlike the solutions, and plausible wrong ones."""

import statistics
from collections import Counter

import pytest
import sheets


def leakage(trained, tested):
    return statistics.mean(Counter(state) in map(Counter, trained) for state in tested)


def balanced(examples):
    ordered = sorted(examples, key=lambda example: example[1])
    each = min(sum(verdict == kind for _, verdict in examples) for kind in ("sure", "impossible"))
    return ordered[:each] + ordered[::-1][:each]


def hindsight(root, depth, solved):
    def label(node):
        if node.depth == depth:
            return "sure" if solved(node) else "impossible"
        below = list(map(label, node.children))
        if "sure" in below:
            return "sure"
        return "impossible" if below and all(below) else None

    return {node: label(node) for node in root.walk() if label(node)}


ANSWERS = [leakage, balanced, hindsight]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("leakage", "tuple(sorted(state))", "frozenset(state)", "how often"),
    ("leakage", "in tested) / len(tested)", "in set(tested)) / len(set(tested))", "counts twice"),
    (
        "balanced",
        "[example for pair in zip(sure, impossible) for example in pair]",
        "sure + impossible[: len(sure)]",
        "Either verdict",
    ),
    ("balanced", "zip(sure, impossible)", "zip(sure * 9, impossible)", "as many of the common"),
    ("balanced", "zip(sure, impossible)", "zip(set(sure), set(impossible))", "given twice"),
    ("hindsight", 'below == {"impossible"}', 'below <= {"impossible"}', "never tested"),
    ("hindsight", 'below == {"impossible"}', '"impossible" in below', "only if all"),
    ("hindsight", "    return labels", "    root.children.clear()\n    return labels", "changed the tree"),
    ("hindsight", "if solved(node)", "if solved(node) is True", "not a bool"),
    ("hindsight", "if solved(node)", "if solved(node) and node.value != 0", "smallest random"),
    ("hindsight", "in node.children", "in node.children if not child.dropped", "A dropped child"),
    ("hindsight", "if node.depth == depth", "if node.depth == depth or solved(node)", "only about the nodes"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))
