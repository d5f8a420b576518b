"""The checks of sheet 06, against right answers that are unlike the solutions, and plausible wrong ones."""

import itertools

import pytest
import sheets

from totlab import InputError
from totlab.tasks import crosswords


def fullest(root):
    nodes = sorted((node for node in root.walk() if isinstance(node.value, int | float)), key=lambda node: node.value)
    return sorted(nodes, key=lambda node: sum(map(str.isalpha, node.state.letters)))[-1]


def broken_by(board, slot, word):
    changed = {square for square, letter in zip(crosswords.SLOTS[slot], word) if board.letters[square] != letter}
    return {
        name for name, squares in crosswords.SLOTS.items() if changed & set(squares) and board.pattern(name).isalpha()
    }


def best_child_first(root, generate, evaluate, depth, threshold, budget):
    def order(node):
        yield node
        children = generate([node])
        for worth, _, child in sorted(zip(evaluate(children), itertools.count(), children), reverse=True):
            if worth >= threshold:
                yield from order(child)

    return next((node for node in itertools.islice(order(root), budget + 1) if node.depth == depth), None)


def best_child_first_by_recursion(root, generate, evaluate, depth, threshold, budget):
    grown = 0

    def visit(node):
        nonlocal grown
        if node.depth == depth:
            return node
        if grown >= budget:
            raise InputError("spent")
        grown += 1
        kids = generate([node])
        for v, kid in sorted(zip(evaluate(kids), kids), key=lambda p: -p[0]):
            if v >= threshold and (found := visit(kid)) is not None:
                return found

    try:
        return visit(root)
    except InputError:
        return None


ANSWERS = [fullest, broken_by, best_child_first]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("fullest", '-node.state.letters.count("_")', "node.depth", "not the words"),
    (
        "fullest",
        '(-node.state.letters.count("_"), node.value)',
        'node.value - node.state.letters.count("_")',
        "not add",
    ),
    ("fullest", "if node.value is not None]", "if node.value]", "scored 0"),
    (
        "fullest",
        'judged, key=lambda node: (-node.state.letters.count("_"), node.value))',
        '(-n.state.letters.count("_"), n.value, n) for n in judged)[2]',
        "cannot be compared",
    ),
    ("fullest", "max(judged,", "max({node.value: node for node in judged}.values(),", "keyed by value"),
    ("broken_by", ' if "_" not in board.pattern(other)', "", "nothing can break"),
    ("broken_by", '"_" not in board.pattern(other)', '"_" not in board.pattern(other) and other != slot', "replaced"),
    ("broken_by", "!= board.pattern(other)]", "!= board.pattern(other)][:1]", "several words"),
    ("best_child_first", "key=values.get)", "key=values.get, reverse=True)", "highest value first"),
    ("best_child_first", "budget -= 1", "pass", "no more than `budget`"),
    ("best_child_first", "evaluate(children)", "[evaluate([child])[0] for child in children]", "in one call"),
    (
        "best_child_first",
        "sorted(good, key=values.get)",
        "[c for _, c in sorted((values[c], c) for c in good)]",
        "cannot be compared",
    ),
    (
        "best_child_first",
        "for child in children if",
        "for child in {v: c for c, v in values.items()}.values() if",
        "keyed by value",
    ),
    ("best_child_first", "sorted(good,", "sorted({c.state: c for c in good}.values(),", "the same state"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))


def test_best_child_first_by_recursion_passes():
    assert sheets.report("best_child_first", best_child_first_by_recursion) == sheets.PASSED


def test_a_search_that_never_ends_is_stopped():
    def endless(root, generate, *_):
        while True:
            generate([root])

    assert "does not end" in sheets.report("best_child_first", endless)
