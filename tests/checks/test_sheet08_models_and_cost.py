"""The checks of sheet 08, against right answers that are unlike the solutions, and plausible wrong ones."""

import itertools

import numpy as np
import pytest
import sheets

from totlab import InputError


def bill(prompt_tokens, reply_tokens, n, price, honours_n):
    return price.of(prompt_tokens, n * reply_tokens) if honours_n else n * price.of(prompt_tokens, reply_tokens)


def capped(model, cap):
    texts = []

    def call(prompts, n=1, max_tokens=60, **settings):
        if len(" ".join(texts + prompts).split()) > cap - n * max_tokens * len(prompts):
            raise InputError("over")
        rows = model(prompts, n, max_tokens=max_tokens, **settings)
        texts.extend(itertools.chain(prompts, *rows))
        return rows

    return call


def cascade(cheap, dear, keep):
    def evaluate(nodes):
        best = np.argsort(cheap(nodes))[-keep:]
        values = np.zeros(len(nodes))
        values[best] = dear([nodes[i] for i in best])
        return values

    return evaluate


ANSWERS = [bill, capped, cascade]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("bill", "1 if honours_n else n", "n", "reads the prompt once"),
    ("bill", "n * reply_tokens", "reply_tokens", "Every sample"),
    ("capped", " + len(prompts) * n * max_tokens", "", "full max_tokens"),
    ("capped", "spent += read + written", "spent += worst_case", "really used"),
    ("capped", "max_tokens=max_tokens, **settings", "max_tokens=max_tokens", "other settings"),
    ("capped", ("spent = 0", "nonlocal"), ("global spent; spent = 0", "global"), "its own total"),
    ("capped", "for reply in replies)", "for reply in replies[:1])", "every reply, not only the first"),
    ("capped", "for replies in rows for", "for replies in rows[:1] for", "every prompt, not only the first"),
    ("capped", "for reply in replies)", "for reply in set(replies))", "smallest random case"),
    ("capped", "for replies in rows for", "for replies in rows[:1] * len(rows) for", "smallest random case"),
    ("capped", "spent += read", "spent = read", "all the earlier calls"),
    (
        "capped",
        "            raise InputError",
        "            spent += read\n            raise InputError",
        "refused costs nothing",
    ),
    ("capped", "n: int = 1,", "*, n: int = 1,", "positional argument"),
    ("capped", "**settings)\n", "**{k: v for k, v in settings.items() if v})\n", "all other settings"),
    ("cascade", "rough = dict(", "nonlocal keep; keep = min(keep, len(nodes)); rough = dict(", "nothing kept"),
    ("cascade", "reverse=True", "reverse=False", "highest cheap"),
    ("cascade", "dear(short_list)", "[dear([node])[0] for node in short_list]", "expensive evaluator once"),
    (
        "cascade",
        "sorted(nodes, key=rough.get, reverse=True)",
        "[n for _, n in sorted(zip(rough.values(), nodes), reverse=True)]",
        "cannot be compared",
    ),
    ("cascade", "sorted(nodes,", "sorted({v: n for n, v in rough.items()}.values(),", "keyed by value"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))


@pytest.mark.parametrize(
    "name, old, new",
    [("cascade", "sorted(nodes, key=rough.get, reverse=True)[:keep]", "sorted(nodes, key=lambda n: n.value)[-keep:]")],
)
def test_right_variations_of_a_solution_pass(name, old, new):
    assert sheets.report(name, sheets.solution(name, old, new)) == sheets.PASSED
