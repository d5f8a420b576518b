"""The checks of sheet 11, against right answers that are unlike the solutions, and plausible wrong ones."""

import re

import pytest
import sheets


def worth_using(methods):
    def beaten(cost, score):
        return sum(other <= cost and better >= score for other, better in methods.values()) > 1

    return sorted((name for name in methods if not beaten(*methods[name])), key=methods.get)


def widening(search, enough, most):
    best = None
    for node in filter(None, (search(2**i) for i in range(most.bit_length()))):
        best = node if best is None or node.value >= best.value else best
        if best.value >= enough:
            break
    return best


def pour(state, thought):
    a, b = state
    moves = {"fill 3": (3, b), "fill 5": (a, 5), "empty 3": (0, b), "empty 5": (a, 0)}
    moves |= {"pour 3": (max(0, a + b - 5), min(5, a + b)), "pour 5": (min(3, a + b), max(0, a + b - 3))}
    return moves.get(re.sub(r"\.\Z", "", thought.lower().strip(" ")))


ANSWERS = [worth_using, widening, pour]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("worth_using", "> best", ">= best", "same accuracy"),
    ("worth_using", "-methods[name][1]", "methods[name][1]", "cost the same"),
    ("worth_using", "return names", "return sorted(names)", "not by name"),
    ("widening", "breadth *= 2", "breadth += 1", "Double"),
    ("widening", "max(found, key=lambda node: node.value, default=None)", "node", "not the last"),
    ("pour", "min(jugs[size], room)", "jugs[size]", "other jug is full"),
    ("pour", "thought.strip().lower()", "thought", "capitals"),
    ("pour", "return jugs[3], jugs[5]", "return [jugs[3], jugs[5]]", "a tuple, not a list"),
    ("pour", "re.fullmatch", "re.match", "not one of the six"),
    ("pour", ("\\.?", ".lower()"), ("", ".lower().replace('.', '', 1)"), "only at the end"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))


@pytest.mark.parametrize(
    "name, old, new", [("pour", "thought.strip().lower()", "' '.join(thought.casefold().split())")]
)
def test_right_variations_of_a_solution_pass(name, old, new):
    assert sheets.report(name, sheets.solution(name, old, new)) == sheets.PASSED
