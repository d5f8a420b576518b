"""The one page as someone's own program: pasted into a file, on another server, for another problem."""

import ast
import random
import re
import subprocess
import sys

import nbformat
import pytest
from chat_server import completion, hopeless, prompt_of
from helpers import ROOT

from totlab.tasks import game24

PAGE = ROOT / "notebooks/one_page.ipynb"
FIRST, *CELLS = [cell for cell in nbformat.read(PAGE, 4).cells if cell.cell_type == "code"]
TASK = [cell.source for cell in CELLS if "task" in cell.metadata.get("tags", [])]
PROGRAM = "\n".join(cell.source for cell in CELLS)
WORD_LADDER = """
GOAL = "Change one letter at a time."
IO = COT = "Ladder: {state}\\n"
PROPOSE = "Next words: {state}"
VALUE = "Judge: {state}"
DEPTH = 6
PUZZLE = "cold to warm"
TESTS = ["cold to warm", "word to warm"]

def differences(one, other):
    return sum(a != b for a, b in zip(one, other))

def next_state(state, thought):
    word, _, last = state.split()
    return f"{thought} to {last}" if len(thought) == len(word) and differences(word, thought) == 1 else None

def is_goal(state):
    return state.split()[0] == state.split()[2]

def answer_in(reply):
    return reply.partition("Answer:")[2].strip()

def is_right(puzzle, answer):
    words = answer.split()
    joins = words[:1] + words[-1:] == puzzle.split(" to ")
    return joins and all(differences(*pair) == 1 for pair in zip(words, words[1:]))
"""


def run_without_totlab(program, url, folder):
    start = f"import sys\nsys.modules['totlab'] = None\nBASE_URL, API_KEY, MODEL = {url!r}, 'unused', 'm'\n"
    (folder / "mine.py").write_text(f"import matplotlib\nmatplotlib.use('agg')\n{start}{program}", "utf-8")
    run = subprocess.run([sys.executable, "mine.py"], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return dict(re.findall(r"(?m)^(\w+) +solved (\d+)", run.stdout))


def test_it_is_short_and_stands_alone():
    lines = f"{FIRST.source}\n{PROGRAM}".splitlines()
    assert sum(bool(line.strip()) for line in lines) <= 130
    modules = set(re.findall(r"(?m)^(?:from|import) (\w+)", PROGRAM))
    assert modules - sys.stdlib_module_names == {"openai", "networkx", "matplotlib", "ipywidgets"}
    names = {node.id for node in ast.walk(ast.parse(PROGRAM)) if isinstance(node, ast.Name)}
    assert "totlab" not in PROGRAM and not names & {"eval", "exec"}


def test_it_survives_replies_that_it_cannot_read(serve, tmp_path):
    solved = run_without_totlab(PROGRAM, serve(hopeless).url, tmp_path)
    assert solved == {"io": "0", "cot": "0", "cot_sc": "0", "tot": "0"}


def ladder_player(body):
    """It can list words and repeat a ladder that it is shown, and can do no more."""
    kind, _, rest = prompt_of(body).partition(": ")
    word, _, _, *steps = rest.split()
    if kind == "Next words":
        return completion("Here are some:\nbold\ncold\ncord\ncard\nword\nward\nwarm\n$^{$\nwar$")
    if kind == "Judge":
        return completion("likely" if "r" in word else "Not sure. Impossible.")
    return completion(f"Answer: {word} {' '.join(steps)}")


def test_another_problem_needs_only_the_task_cells(serve, tmp_path):
    program = PROGRAM.replace("\n".join(TASK), WORD_LADDER)
    assert "24" not in program
    solved = run_without_totlab(program, serve(ladder_player).url, tmp_path)
    assert solved == {"io": "0", "cot": "0", "cot_sc": "0", "tot": "2"}


def test_its_checker_agrees_with_ours_and_never_fails():
    page = {}
    exec("\n".join([CELLS[0].source, *TASK]), page)
    rng = random.Random(0)
    right = 0
    for _ in range(2000):
        a, b, c, d = rng.sample("1234", 4)
        one, two, three = rng.choices("+-**/", k=3)
        answer = rng.choice([f"({a} {one} {b}) {two} ({c} {three} {d})", f"{a} {one} ({b} {two} {c}) {three} {d}"])
        verdict = page["is_right"]("1 2 3 4", page["answer_in"](f"Answer: {answer} = 24"))
        assert verdict == bool(game24.check((1, 2, 3, 4), answer)), answer
        right += verdict
        junk = rng.sample([*"1234", *rng.choices(["(", ")", "()", "**", "//", "-", " ", "."], k=4)], 8)
        assert page["is_right"]("1 2 3 4", page["answer_in"](f"{' '.join(junk)} = 24")) in (False, True)
    assert right > 50


@pytest.mark.slow
def test_tot_solves_as_many_test_puzzles_as_the_page_says():
    page = {}
    exec(f"{FIRST.source}\n{PROGRAM.partition('def draw(')[0]}", page)
    answers = {puzzle: page["tot"](game24.show(puzzle)) for puzzle in game24.held_out_puzzles()}
    solved = sum(bool(game24.check(puzzle, answer)) for puzzle, answer in answers.items())
    assert f"this page's `tot` solves {solved}." in PAGE.read_text("utf-8")
