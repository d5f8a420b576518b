"""An edit that a lesson invites runs to the end. Where totlab gets the wrong thing from a function, it names it."""

import json
import re
import subprocess
import sys

import pytest
from helpers import LESSONS, ROOT

END = "^$"
RECORDED = "A recording cannot give new replies"


def forgotten(name):
    return f"Your function {name} returned None"


# For each lesson: the old text, the new, and how the run ends.
EDITS = {
    "00": [
        ('numbers = "4 5 6 10"', 'numbers = "1 1 1 1"', END),
        ("viz.replay(root, best)", 'viz.save_page("tree.html", root, best)', END),
        ("model([prompt], temperature=0)", "model(prompt, temperature=0)", "list of strings"),
    ],
    "01": [
        ("Reply with one expression and nothing else.", "Be brief.", END),
        ("puzzle = (4, 5, 6, 10)", "puzzle = (1, 2, 3, 4)", END),
    ],
    "02": [
        ('"4 9 10 13"', '"1 1 1 1"', END),
        ("temperature=0.7", "temperature=1.5", END),
    ],
    "03": [
        ('"4 4 5 8"', '"1 1 1 1"', END),
        ('scale(model, 40, 20, "chains")', "5", END),
    ],
    "04": [
        ('"4 7 7 11"', '"1 1 1 1"', END),
        ("most=12", "most=1", END),
    ],
    "05": [
        ("children = generate(frontier)", "children = [c for c in generate(frontier) if not game24.fault(c)]", END),
        ("for child in generate(nodes):", "for child in [c for c in generate(nodes) if not game24.fault(c)]:", END),
        ('puzzle = "2 5 10 12"', 'puzzle = "1 1 1 1"', END),
        ("return bfs(root, generate, evaluate, depth=3, breadth=breadth)", "return [root]", "tot must return one Node"),
    ],
    "06": [
        ("number = min(30, len(grids))", "number = 1", END),
        ("threshold: float = 0.9, budget", "threshold: float = 1.1, budget", END),
        ('return root.grow("\\n".join(moves))', "return moves", "io must return one Node"),
    ],
    "07": [
        ('writing.INPUTS["ferry"]', 'writing.INPUTS["piano"]', END),
        ('writing.INPUTS["ferry"]', '["It rained.", "We left.", "So it goes.", "The end."]', RECORDED),
        ('writing.INPUTS["ferry"]', '["It rained."]', "four"),
    ],
    "08": [
        ("held_out_puzzles()[:40]", "held_out_puzzles()[:3]", END),
        ("Price(prompt=30, completion=60)", "Price(prompt=0, completion=0)", END),
    ],
    "09": [
        ("= game24.check)", "= lambda puzzle, reply: reply.endswith('24'))", END),
        ("four_beams(55)", "four_beams(60)", END),
    ],
    "10": [
        ('"2 3 12 12"))', '"1 1 1 1"))', END),
        ("rng.random() < 0.5", "False", END),
    ],
    "11": [
        ("Target(36)", "Target(1000)", END),
        ("QUESTIONS = {", 'QUESTIONS = {"What is 2 + 2?": 4,', RECORDED),
        ("        values.append(1 / float(1 + miss))", "        pass", "evaluator nearness returned"),
        ("    return children", "    children", "generator few_steps returned None"),
        ("return Node((question,), self)", "return (question,)", "start of the task Prompted returned"),
        ("    def advance(self, state: tuple, t", "    def step(self, state: tuple, t", "has no advance"),
    ],
    "12": [
        ("enough: float = 0.5", "enough: float = 0.9", END),
        ("cycle(labels)", "cycle(labels[:100])", END),
        ("return [node.score(sure) for", "[node.score(sure) for", "The evaluator probability returned None"),
    ],
    "13": [
        ('game24.start("7 7 11 12")', 'game24.start("1 1 1 1")', END),
        ("steps=550", "steps=5", END),
    ],
    "14": [
        ("audit(cheater, looks_right)", "audit(cheater, correct)", END),
        ('reply.endswith("= 24")', "correct(puzzle, reply)", END),
        ("    scores = []", "    scores = []\n", END),
    ],
    "15": [
        ('"the smell of fresh bread made all of us hungry"', '"he cut his finger on a piece of glass"', END),
        ('"the smell of fresh bread made all of us hungry"', '"a sentence of my own"', "needs the live model"),
        ('"Here is a simple sentence:"', '"A sentence:"', RECORDED),
        ("    return values", "    values", "evaluator look_ahead returned None"),
    ],
    "16": [
        ("penalty: float = 2000", "penalty: float = 10", END),
        ("for k in (2, 8)", "for k in (3, 4)", END),
        ("product([0.0, 1.0, 4.0], [-1.0, 0.0, 1.0])", "product([0.0, 8.0], [2.0])", END),
        ("beam(model, root, whole, half)", "beam(model, root, whole, half, breadth=4)", RECORDED),
        ("question=EXAMPLE", 'question="What is 2 + 2?"', f"in a widget.*{RECORDED}"),
    ],
    "17": [
        ("(150, 300, 600, 1000)", "(200, 1000)", END),
        ("problem = problems[0]", "problem = problems[1]", END),
        ("threshold: float = 0.5", "threshold: float = 1", END),
        ('slug("Go") == "go"', 'slug("Go") = "go"', "Line 2 of the tests cannot be read"),
        ("joined by hyphens", "joined by dashes", RECORDED),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name)
def test_an_edited_lesson_ends_as_it_should(path, tmp_path):
    edits = EDITS[path.name[:2]]
    command = [sys.executable, ROOT / "tests/editing.py", path]
    given = json.dumps([(old, new) for old, new, _ in edits])
    run = subprocess.run(command, input=given, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    outcomes = zip(edits, json.loads(run.stdout), strict=True)
    wrong = [f"{new!r}: {end}" for (_, new, hoped), end in outcomes if not re.search(hoped, end)]
    assert not wrong, "\n".join(wrong)
