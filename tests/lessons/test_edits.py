"""After an edit, Run All reaches the end, or stops at the learner's own line, or says what is wrong in one line."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pytest
from helpers import LESSONS, ROOT

from totlab import InputError, Node
from totlab.support.returns import checking_returns

END = "^$"
SAVED = "is not a run of your code.*You changed: "
RECORDED = "A recording cannot give new replies"


def forgotten(name):
    return f"Your function {name} returned None"


# For each lesson, the edits that it invites and then two likely mistakes: the old text, the new, and how the run ends.
EDITS = {
    "00": [
        ('numbers = "4 5 6 10"', 'numbers = "1 1 1 1"', END),
        ("replay(root, best)", 'from totlab.viz import save_page\nsave_page("tree.html", root, best)', END),
        ("return tokens[:-1]", "tokens[:-1]", forgotten("greedy")),
        ("model([prompt], temperature=0)", "model(prompt, temperature=0)", "list of strings"),
    ],
    "01": [
        ("Reply with one expression and nothing else.", "Be brief.", END),
        ("puzzle = (4, 5, 6, 10)", "puzzle = (1, 2, 3, 4)", END),
        ("return root.grow(reply, prompt, reply)", "return reply", "Your function io returned '.*should return Node"),
        ('return "\\n\\n".join([INSTRUCTION, *examples, query])', "return [query]", "function io_prompt returned"),
    ],
    "02": [
        ('"4 9 10 13"', '"1 1 1 1"', END),
        ("seed: int = 0, temperature: float = 0.7", "seed: int = 3, temperature: float = 1.5", END),
        ("    return node", "    node", forgotten("chain")),
        ("return any(map(solvable", "any(map(solvable", forgotten("solvable")),
    ],
    "03": [
        ('"4 4 5 8"', '"1 1 1 1"', END),
        ('scale(model, 40, 20, "chains")', "5", END),
        ("return max(ends, key=", "return sorted(ends, key=", r"function cot_sc returned \["),
        ('return "right answer wins" if', '"right answer wins" if', forgotten("outcome")),
    ],
    "04": [
        ('"4 7 7 11"', '"1 1 1 1"', END),
        ("most=12", "most=1", END),
        ("    return values", "    return values[0]", "function value returned .*should return list"),
        ("    return children", "    children", forgotten("sprout")),
    ],
    "05": [
        ("children = generate(frontier)", "children = [c for c in generate(frontier) if not game24.fault(c)]", END),
        ('puzzle = "2 5 10 12"', 'puzzle = "1 1 1 1"', END),
        ("return frontier[0] if frontier else None", "return frontier", r"function bfs returned \[.*Node \| None"),
        ("return frontier[0] if frontier else None", "frontier[0]", END),
    ],
    "06": [
        ("number = min(30, len(grids))", "number = 1", END),
        ("threshold: float = 0.9, budget", "threshold: float = 1.1, budget", END),
        ("return max(visited, key=lambda node: node.depth, default=None)", "return visited", "function dfs returned"),
        ("    return tallies", "    tallies", forgotten("ask")),
    ],
    "07": [
        ('writing.INPUTS["ferry"]', 'writing.INPUTS["piano"]', END),
        ('writing.INPUTS["ferry"]', '["It rained.", "We left.", "So it goes.", "The end."]', RECORDED),
        ('writing.INPUTS["ferry"]', '["It rained."]', "four"),
        ("return [round(mean(row), 1) for row in scores if row]", "return mean(scores[0])", "function judge returned"),
    ],
    "08": [
        ("held_out_puzzles()[:40]", "held_out_puzzles()[:3]", END),
        ("Price(prompt=30, completion=60)", "Price(prompt=0, completion=0)", END),
        ("    return (usage.prompt_tokens *", "    (usage.prompt_tokens *", forgotten("cost")),
        ("merged(partial(propose, generator))", "merged(propose)", r"propose\(\) missing"),
    ],
    "09": [
        ("= game24.check)", "= lambda puzzle, reply: reply.endswith('24'))", END),
        ("four_beams(55)", "four_beams(60)", END),
        ("four_beams(55)", "four_beams(101)", "IndexError"),
        ('    return "lost in the answer line"', "    pass", forgotten("outcome")),
    ],
    "10": [
        ('"2 3 12 12"))', '"1 1 1 1"))', END),
        ("SEED = 0", "SEED = 1", f"{SAVED}a setting"),
        (".left\n    return state", ".left", forgotten("some_state")),
        ("return game24.value_prompt(state), ", "return game24.value_prompt(state) + ", "function verdict_example"),
    ],
    "11": [
        ("Target(36)", "Target(1000)", END),
        ("QUESTIONS = {", 'QUESTIONS = {"What is 2 + 2?": 4,', RECORDED),
        ("return Node(game24.parse_puzzle(puzzle), self)", "return game24.parse_puzzle(puzzle)", "function start"),
        ("    def advance(self, state: tuple, t", "    def step(self, state: tuple, t", "has no advance"),
    ],
    "12": [
        ("if values[end] > 0.5", "if values[end] > 0.9", END),
        ("steps=1200", "steps=100", f"{SAVED}train_player"),
        ("        [node] = children", "        node = children", "AttributeError: 'list'"),
        ("return [node.score(sure) for", "[node.score(sure) for", forgotten("probability")),
    ],
    "13": [
        ('game24.start("7 7 11 12")', 'game24.start("1 1 1 1")', END),
        ('text.append(with_state("back", here))', "", f"{SAVED}write_out"),
        ('return "\\n".join(text)', "return text", r"function write_out returned \["),
        ("    return judged(node)", "    judged(node)", forgotten("unfold")),
    ],
    "14": [
        ("audit(cheater, looks_right)", "audit(cheater, correct)", END),
        ('reply.endswith("= 24")', "correct(puzzle, reply)", f"{SAVED}train"),
        ("return bool(game24.check(", "bool(game24.check(", forgotten("correct")),
        ("    return [(reward - mean(rewards))", "    [(reward - mean(rewards))", forgotten("advantages")),
    ],
    "15": [
        ('model, "an umbrella")', 'model, "a broken toy")', END),
        ("BUDGET = 2500", "BUDGET = 100", END),
        ("BUDGET = 2500", "BUDGET = 5000", RECORDED),
        ('    return ""', "    return True", "function flaw returned True"),
        ("    return sorted((node for", "    sorted((node for", forgotten("look_ahead")),
    ],
    "16": [
        ("penalty: float = 2000", "penalty: float = 10", END),
        ("for k in (2, 8)", "for k in (3, 4)", END),
        (
            "return max(range(len(answers)), key=lambda i: totals.get(answers[i], -1))",
            "return answers[0]",
            "function vote",
        ),
        ("    return lambda new:", "    lambda new:", forgotten("fit")),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name)
def test_an_edit_never_breaks_an_untouched_cell(path, tmp_path):
    edits = EDITS[path.name[:2]]
    command, given = [sys.executable, ROOT / "tests/editing.py", path], json.dumps([edit[:2] for edit in edits])
    run = subprocess.run(command, input=given, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    outcomes = zip(edits, json.loads(run.stdout), strict=True)
    wrong = [f"{new!r}: {end}" for (_, new, hoped), end in outcomes if "UNTOUCHED" in end or not re.search(hoped, end)]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    "promised, right, wrong",
    [
        (Node | None, [Node(1), None], [[Node(1)], "text"]),
        (list[float], [[], (1, 2), np.zeros(2)], [None, 0.5]),
        (float, [1, np.float32(1), True], [None, "1", [1]]),
        (bool, [False, np.True_, 0], [None]),
        (Iterator[int], [iter([]), [1]], [None]),
        (Any, [None, 1], []),
    ],
)
def test_a_return_is_checked_loosely(promised, right, wrong):
    def echo(value):
        return value

    echo.__annotations__["return"] = promised
    assert all(checking_returns(echo)(value) is value for value in right)
    for value in wrong:
        with pytest.raises(InputError, match="Your function echo returned"):
            checking_returns(echo)(value)
