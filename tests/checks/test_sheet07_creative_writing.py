"""The checks of sheet 07, against right answers that are unlike the solutions, and plausible wrong ones."""

import numpy as np
import pytest
import sheets

from totlab.parsing import parse_vote
from totlab.tasks import writing


def mend(paragraphs, endings):
    for i, ending in enumerate(endings):
        old = paragraphs[i : i + 1]
        yield " ".join(old if old and writing.endings_kept([ending], old[0]) else [*old, ending])


def rules_first(kept, votes):
    pairs = list(zip(kept, votes))
    return np.array([sum(other < pair for other in pairs) / len(pairs) for pair in pairs])


def fair_vote(model, nodes, n):
    m = len(nodes)
    states = [node.state for node in nodes] * 2
    rows = model([writing.vote_prompt(states[k : k + m]) for k in range(m)], n)
    picks = []
    for k, row in enumerate(rows):
        places = [parse_vote(reply, m) for reply in row]
        picks += [(k + place) % m for place in places if place is not None]
    return [picks.count(i) / len(picks) if picks else 0 for i in range(m)]


ANSWERS = [mend, rules_first, fair_vote]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("mend", "writing.endings_kept([ending], paragraph)", "paragraph.endswith(ending)", "do not matter"),
    ("mend", "zip(padded, endings)", "zip(paragraphs, endings)", "by itself"),
    (
        "mend",
        'padded = paragraphs + [""] * len(endings)',
        'padded = paragraphs; padded += [""] * len(endings)',
        "changed its argument",
    ),
    ("rules_first", "share / 2) / 4.5", "share) / 5", "A tie is not enough"),
    ("rules_first", " / 4.5", "", "Scale them"),
    (
        "rules_first",
        "[(endings + share / 2) / 4.5 for endings, share in zip(kept, votes)]",
        "[i / len(kept) for i in range(len(kept))]",
        "own endings and votes",
    ),
    ("rules_first", "share / 2", "0", "the votes decide"),
    ("rules_first", "/ 4.5", "/ (max(kept) + max(votes) / 2)", "by the best score"),
    ("fair_vote", "ballot[place]", "nodes[place]", "names a place"),
    ("fair_vote", "if place is not None", "if place", "first place is 0"),
    ("fair_vote", "model(prompts, n=n)", "[model([p], n=n)[0] for p in prompts]", "in one call"),
    ("fair_vote", "max(votes.total(), 1)", "(n * len(nodes))", "number of readable"),
    ("fair_vote", "max(votes.total(), 1)", "votes.total()", "Do not divide by zero"),
    ("fair_vote", "parse_vote(reply, len(nodes))", "parse_vote(reply, 99)", "not on the ballot"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))
