"""The checks of sheet 13, against right answers that are unlike the solutions, and plausible wrong ones."""

import itertools
from collections import Counter

import pytest
import sheets


def surviving(search):
    owed = 0
    kept = []
    for line in reversed(search):
        if line != "back" and not owed:
            kept.insert(0, line)
        else:
            owed += 1 if line == "back" else -1
    return kept


def retries(search):
    places = [tuple(surviving(search[: i + 1])) for i, line in enumerate(search) if line != "back"]
    return sum(count - 1 for count in Counter(places).values())


def retries_in_a_trie(search):
    trail = [{}]
    count = 0
    for line in search:
        if line == "back":
            if len(trail) > 1:
                trail.pop()
        else:
            count += line in trail[-1]
            trail.append(trail[-1].setdefault(line, {}))
    return count


def trim(search, most):
    for start in range(len(search)):
        depths = list(itertools.accumulate(-1 if line == "back" else 1 for line in search[start:]))
        if search[start] != "back" and 0 in depths and depths.index(0) >= most:
            return trim(search[:start] + search[start + depths.index(0) + 1 :], most)
    return search


ANSWERS = [surviving, retries, trim]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("surviving", "elif path", "else", "nothing to take back"),
    ("surviving", "path.pop()", "path.remove(path[-1])", "not the first"),
    ("surviving", ("path = []", "search: list[str]"), ("pass", "search, path=[]"), "between calls"),
    ("retries", "tried.append(path)", "tried.append(line)", "another place"),
    ("retries", "tried.append(path)", "tried.append((len(path), line))", "how many"),
    ("trim", "> most", ">= most", "exactly"),
    ("trim", "len(detour) > most", "len(set(detour) - left_out) > most", "as it was written"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))


def test_retries_in_a_trie_passes():
    assert sheets.report("retries", retries_in_a_trie) == sheets.PASSED
