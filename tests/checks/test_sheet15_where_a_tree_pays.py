"""The checks of sheet 15, against right answers that are unlike the solutions, and plausible wrong ones."""

import pytest
import sheets

from totlab.tasks import poems


def recombined(values, memory):
    best = {}
    for order, value in values.items():
        cut = max(0, len(order) - memory)
        kind = (order[cut:], " ".join(sorted(order[:cut])))
        best[kind] = max(best.get(kind, (value, order)), (value, order))
    return [order for _, order in sorted(best.values(), reverse=True)]


def keeps_scheme(ends, scheme):
    pairs = [(i, j) for j in range(len(ends)) for i in range(j) if scheme[i] == scheme[j]]
    return all(poems.rhyme(ends[i]) == poems.rhyme(ends[j]) for i, j in pairs)


def restart_cost(chances):
    lines = 0
    for chance in chances:  # each try at the next line costs all that came before, and the line itself
        lines = (lines + 1) / chance
    return lines


def fresh_first(promises, used, threshold):
    by_promise = sorted(promises, key=promises.get, reverse=True)
    by_use = sorted(by_promise, key=lambda word: used[poems.rhyme(word)])
    return [word for word in by_use if promises[word] >= threshold]


ANSWERS = [recombined, keeps_scheme, restart_cost, fresh_first]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("recombined", "reverse=True", "reverse=False", "The best is first"),
    ("recombined", "tuple(sorted(order))", "frozenset(order)", "a set forgets"),
    ("recombined", "order[::-1][:memory]", "order[-1]", "not only one"),
    ("recombined", "order[::-1][:memory]", "order[-memory:]", "is the whole order"),
    ("recombined", "(used, last)", "used", "end in different words"),
    ("keeps_scheme", "poems.rhyme(end)", "end[-2:]", "not spellings"),
    ("keeps_scheme", "return all", "return len(ends) == len(scheme) and all", "unfinished poem"),
    ("keeps_scheme", "found in sounds.values()", "found in [sounds[scheme[0]]]", "every letter"),
    ("restart_cost", "lines += alive", "lines += 1", "the cost of whole poems"),
    ("restart_cost", "lines / alive", "sum(1 / chance for chance in chances)", "loses the lines before"),
    ("fresh_first", "used[poems.rhyme(word)]", "used[word]", "counts rhymes, not words"),
    ("fresh_first", "used[poems.rhyme(word)]", "poems.rhyme(word) in used", "used once"),
    ("fresh_first", ">= threshold", "> threshold", "equals it"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))
