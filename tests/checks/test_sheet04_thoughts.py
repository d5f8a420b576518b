"""The checks of sheet 04, against right answers that are unlike the solutions, and plausible wrong ones."""

import numpy as np
import pytest
import sheets

from totlab.parsing import parse_verdict
from totlab.tasks import game24


def precision_recall(values, alive, threshold):
    kept = np.array(values) >= threshold
    alive = np.array(alive)
    precision = alive[kept].mean() if kept.any() else 1.0
    recall = kept[alive].mean() if alive.any() else 1.0
    return [precision, recall]


def pair_accuracy(values, alive):
    values = np.array(values)
    alive = np.array(alive)
    return (np.sign(values[alive, None] - values[~alive]).mean() + 1) / 2


def pair_accuracy_by_ranks(values, alive):
    ranks = [sum(w < v for w in values) + (values.count(v) + 1) / 2 for v in values]
    p = sum(alive)
    u = sum(r for r, a in zip(ranks, alive) if a) - p * (p + 1) / 2
    return u / (p * (len(alive) - p))


def second_opinion(model, nodes):
    prompts = [game24.value_prompt(node.state) for node in nodes]
    said = [list(map(parse_verdict, row)) for row in model(prompts, 2)]
    if again := [i for i, (a, b) in enumerate(said) if a is None or a != b]:
        for i, row in zip(again, model([prompts[i] for i in again], 5)):
            said[i] = list(filter(None, map(parse_verdict, row)))
    return [row.count("sure") / len(row) if row else 0.5 for row in said]


ANSWERS = [precision_recall, pair_accuracy, second_opinion]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("precision_recall", ">= threshold", "> threshold", "equal to the threshold"),
    ("precision_recall", "len(kept) if kept", "len(values) if kept", "Precision is a share of the kept"),
    ("precision_recall", "hits / sum(alive) if", "len(kept) / len(values) if", "not the share of all the states"),
    ("precision_recall", "    hits =", "    if not kept:\n        return 1, 1\n    hits =", "the recall is 0"),
    ("pair_accuracy", " + ties / 2", "", "earns a half"),
    ("pair_accuracy", "for a in live for b in dead", "for a, b in zip(live, dead)", "every alive state"),
    ("pair_accuracy", "for a in live for b in dead", "for a, b in [(mean(live), mean(dead))]", "not two means"),
    (
        "second_opinion",
        "ask(disputed, 5)",
        "{k: v for n in disputed for k, v in ask([n], 5).items()}",
        "not one for each node",
    ),
    ("second_opinion", "replies) if verdict]", "replies)]", "left out of the share"),
    ("second_opinion", 'verdict == "sure"', '{"sure": 1, "likely": 0.5}.get(verdict, 0)', "earns nothing"),
    ("second_opinion", "len(said) < 2 or said[0] != said[1]", "len(said) == 1 or said[:1] != said[1:]", "is disputed"),
    (
        "second_opinion",
        "ask(disputed, 5)",
        "{n: said for n, said in ask(nodes if disputed else [], 5).items() if n in disputed}",
        "disputed only",
    ),
    (
        "second_opinion",
        "replies) if verdict]",
        "replies) if verdict][: 1 if n == 2 and len(set(replies)) > 1 else n]",
        "many wordings",
    ),
    (
        "second_opinion",
        "|= ask(disputed, 5)",
        "|= {n: said for n, said in ask(disputed, 5).items() if said}",
        "even if none",
    ),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))


def test_pair_accuracy_by_ranks_passes():
    assert sheets.report("pair_accuracy", pair_accuracy_by_ranks) == sheets.PASSED
