"""The checks of sheet 03, against right answers that are unlike the solutions, and plausible wrong ones."""

import ast
import itertools

import numpy as np
import pytest
import sheets


def chance_of_hit(marks, k):
    return 1 - np.prod([max(0, len(marks) - sum(marks) - i) / (len(marks) - i) for i in range(k)])


def early_vote(answers, k):
    seen = []
    for drawn, answer in enumerate(itertools.islice(answers, k), 1):
        seen += [answer] * bool(answer)
        counts = sorted([0, 0, *map(seen.count, set(seen))])
        if counts[-1] > counts[-2] + k - drawn:
            break
    return max(seen, key=seen.count, default="")


def normal_form(expression):
    def form(tree):
        if isinstance(tree, ast.Constant):
            return "number", [tree.value]
        op = type(tree.op).__name__
        sides = [form(tree.left), form(tree.right)]
        if op not in ("Add", "Mult"):
            return op, sides
        operands = []
        for side in sides:
            operands += side[1] if side[0] == op else [side]
        return op, sorted(operands, key=repr)

    return repr(form(ast.parse(expression).body[0].value))


ANSWERS = [chance_of_hit, early_vote, normal_form]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("chance_of_hit", "comb(marks.count(False), k) / comb(len(marks), k)", "(1 - mean(marks)) ** k", "drawn twice"),
    ("chance_of_hit", "1 - comb(marks.count(False), k) / comb(len(marks), k)", "any(marks[:k])", "wherever they"),
    (
        "chance_of_hit",
        ("def chance_of_hit", "1 - comb(marks.count(False), k) / comb(len(marks), k)"),
        (
            "from itertools import combinations\ndef chance_of_hit",
            "sum(map(any, combinations(marks, k))) / comb(len(marks), k)",
        ),
        "too many choices",
    ),
    (
        "chance_of_hit",
        ("def chance_of_hit", "comb(marks.count(False), k)"),
        ("from itertools import combinations\ndef chance_of_hit", "len([*combinations(range(marks.count(False)), k)])"),
        "too many choices",
    ),
    (
        "chance_of_hit",
        ("def chance_of_hit", "comb(len(marks), k)"),
        ("from itertools import combinations\ndef chance_of_hit", "sum(1 for _ in combinations(marks, k))"),
        "too many choices",
    ),
    ("early_vote", "most - second > left", "False", "as soon as"),
    ("early_vote", "> left", ">= left", "could still tie"),
    ("early_vote", "most - second > left", "most > k / 2", "need not have a majority"),
    ("early_vote", "votes.most_common(2)", "sorted(votes.items(), key=lambda pair: (-pair[1], pair[0]))", "alphabet"),
    ("early_vote", "votes.most_common(2)", "sorted(votes.items(), key=lambda pair: pair[::-1])[::-1]", "alphabet"),
    ("early_vote", "    votes = Counter()", "    votes, answers = Counter(), iter(list(answers))", "at most k"),
    ("normal_form", "sorted(operands(tree, op))", "sorted([form(tree.left), form(tree.right)])", "Flatten a sum"),
    (
        "normal_form",
        "[form(tree.left), form(tree.right)]",
        "sorted([form(tree.left), form(tree.right)])",
        "order matters",
    ),
    ("normal_form", "{op.__name__}", "{op.__name__.replace('Div', 'Sub')}", "different operators"),
    ("normal_form", "', '.join", "''.join", "digits run together"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))


@pytest.mark.parametrize(
    "name, old, new", [("chance_of_hit", "marks.count(False)", "sum(mark is False for mark in marks)")]
)
def test_right_variations_of_a_solution_pass(name, old, new):
    assert sheets.report(name, sheets.solution(name, old, new)) == sheets.PASSED
