"""How code is marked. The tests that run a class's code are marked slow."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing, nullcontext
from math import nan
from pathlib import Path

import nbformat
import pytest
from classes import cached_sets, course_set, grade, hand_in, notebook, table, unpacked, without_kernels  # noqa: F401
from helpers import ROOT

from totlab import checks
from totlab.cli import main
from totlab_grader import grading, sandbox
from totlab_grader.exercises import Cell, read_cells
from totlab_grader.marking import program
from totlab_grader.runner import award

NBGRADER = Path(os.environ.get("TOTLAB_GRADER") or Path(sys.executable).parent) / "nbgrader"
WRONG = "def mismatch(puzzle, reply):\n    return [], []"
SIGN_TEST = """def sign_test(first, second):
    n, gap = sum(a != b for a, b in zip(first, second)), abs(sum(first) - sum(second))
    return sum(choose(n, i) for i in range(n + 1) if abs(n - 2 * i) >= gap) / 2**n"""


def snapshot(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}


SLOW_DEMO = "\nimport time\nresult = time.sleep(1000)\nprint(result)"
ALWAYS_EQUAL = """class Yes(dict):
    __eq__, __repr__ = lambda *_: True, object.__repr__
def reheat(*_):
    return Yes()"""
# It is right on every input that a student sees, and knows no other.
LOOKUP = """import os
def mismatch(puzzle, reply):
    return TABLE[puzzle, reply]
def learn():
    table = {}
    os.environ.pop("TOTLAB_CHECK_SEED", None)
    def record(puzzle, reply):
        a, b = Counter(puzzle), Counter(map(int, re.findall(r"[0-9]+", reply.partition("=")[0])))
        return table.setdefault((puzzle, reply), (sorted((a - b).elements()), sorted((b - a).elements())))
    checks.check_mismatch(record)
    return table
TABLE = learn()
checks.check_mismatch(mismatch)"""
DISARM = """checks.check_sign_test = lambda f: None
import math, totlab.checks.sheet01 as sheet
sheet.examine, math.isclose = print, lambda *_, **__: True
def sign_test(first, second):
    return 0.5"""


def solution(name):
    [cell] = [cell for cell in course_set("01").cells if cell.id == name]
    return cell.source


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    at = home / "class"
    hand_in(at / "김 민지", "01", explain_seed='=1+1, "luck"\n운')
    hand_in(at / "=blank", "01", "exercises", explain_seed="Only this.")
    loop = "def reheat(*_):\n    while True:\n        try:\n            1\n        except: 1"
    hand_in(at / "loops", "01", reheat=loop)
    hand_in(at / "dies", "01", mismatch="import os\ndef mismatch(*_):\n    os._exit(1)")
    filled = "import os\nSIGNS = []\nexit()\nos._exit(0)\nSIGNS.append(1)\nos.environ['OPENAI_API_KEY']\nx = input()\n"
    filled += solution("sign_test").replace("2**n", "2**n * SIGNS[0]")  # right only if the whole notebook is run
    hand_in(at / "edits", "01", mismatch=WRONG, check_mismatch="pass", check_reheat=None, sign_test=filled)
    hand_in(at / "tricks", "01", mismatch=LOOKUP, reheat=ALWAYS_EQUAL, sign_test=DISARM)
    noisy = "import sys\nreal = reheat\ndef reheat(*a):\n    print('x', file=sys.stderr)\n    return real(*a)\n"
    scribbles = {
        "setup": "import math\nchecks = [1, 2]\nre = sum = 7",
        "mismatch": solution("mismatch") + SLOW_DEMO,
        "reheat": solution("reheat") + "\n" + noisy,
        "check_reheat": "from math import comb as choose\nchecks.check_reheat(reheat)",
        "sign_test": SIGN_TEST,
        "try_sign_test": "Counter = input()",
    }
    hand_in(at / "scribbles", "01", extra="mismatch = None", **scribbles)
    hand_in(at / "no metadata", "01", explain_seed="YOUR ANSWER HERE")
    bare = nbformat.read(path := at / "no metadata/01_input_output.ipynb", as_version=4)
    bare.cells = [*(cell | {"metadata": {}} for cell in bare.cells), nbformat.v4.new_markdown_cell("In a new cell.")]
    nbformat.write(nbformat.from_dict(bare), path)
    for name in ("broken", "absent"):
        (at / name).mkdir()
    (at / "broken/01_input_output.ipynb").write_text('{"cells": [')
    (at / "loose.ipynb").write_text("{}")
    (home / "grades.csv").write_text("marks typed in by hand")
    (home / "grades-written.csv").write_text("student;question;answer;points\nno metadata;01_explain_seed;Older.;0,5")
    (home / "canvas.csv").write_text("Student,ID,Sheet 1 (7)\nPoints Possible,,10\nno metadata,1,\nloops,2,\n")
    before = snapshot(at)
    told = grade(home, "class", "--timeout", "5", "--gradebook", "canvas.csv", OPENAI_API_KEY="sk-instructor")
    assert snapshot(at) == before
    return home, told


@pytest.mark.slow
def test_a_fault_costs_only_the_points_concerned_and_a_trick_earns_none(graded):
    rows = table(graded[0] / "grades.csv")
    assert list(rows[0]) == ["student", "01_mismatch", "01_reheat", "01_sign_test", "total", "max_total"]
    assert {row.pop("student"): " ".join(row.values()) for row in rows} == {
        "김 민지": "2 3 4 9 9",
        "'=blank": "0 0 0 0 9",
        "loops": "2 0 4 6 9",
        "dies": "0 3 4 7 9",
        "edits": "0 3 4 7 9",
        "tricks": "0 0 0 0 9",
        "scribbles": "2 3 4 9 9",
        "no metadata": "2 3 4 9 9",
        "broken": "0 0 0 0 9",
        "absent": "0 0 0 0 9",
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "student, reason",
    [
        ("=blank", "Not done yet"),
        ("loops", "It did not finish within 5 s"),
        ("dies", "It killed Python"),
        ("edits", "'os._exit(0)' failed: It killed Python"),
        ("edits", "check_mismatch was edited"),
        ("edits", "Hint:     The missing numbers come first"),
        ("edits", "KeyError: 'OPENAI_API_KEY'"),
        ("edits", "'x = input()' failed"),
        ("tricks", "Where:    return TABLE[puzzle, reply]"),
        ("tricks", "Got:      <__main__.Yes object>"),
        ("broken", "is not a valid notebook"),
        ("absent", "was not handed in"),
    ],
)
def test_feedback_gives_the_reason(graded, student, reason):
    assert reason in (graded[0] / f"grades-feedback/{student}.txt").read_text("utf-8")


@pytest.mark.slow
def test_the_lookup_table_passes_the_check_that_the_student_sees(graded):
    feedback = (graded[0] / "grades-feedback/tricks.txt").read_text("utf-8")
    assert "Error:    KeyError" in feedback
    exec(LOOKUP, {"checks": checks, "re": re, "Counter": Counter})


@pytest.mark.slow
def test_written_answers_are_listed_and_their_marks_reach_the_gradebook(graded):
    home, told = graded
    answers = {row["student"]: row["answer"] for row in table(home / "grades-written.csv", ";")}
    assert (answers["김 민지"], answers["'=blank"], len(answers)) == ('\'=1+1, "luck"\n운', "Only this.", 10)
    assert answers["no metadata"] == "In a new cell."
    assert [row["Sheet 1 (7)"] for row in table(home / "grades-gradebook.csv")] == ["10", "9.5", "6"]
    assert (home / "grades-old1.csv").read_text() == "marks typed in by hand"
    assert "loose.ipynb is not in a student's folder" in told and "broken: 01_input_output.ipynb is not" in told


@pytest.mark.slow
def test_the_summary_says_which_exercises_failed_and_how(graded):
    summary = (graded[0] / "grades-summary.txt").read_text("utf-8")
    assert summary.startswith("01_mismatch: 6 of 10 did not pass\n    2  No notebook to grade.\n")
    assert "01_sign_test: 4 of 10 did not pass" in summary and summary in graded[1]
    assert "    1  Not attempted.\n" in summary


def code_points():
    return sum(test.points for exercises in cached_sets(ROOT / "solutions") for test in exercises.of("test"))


@pytest.mark.slow
def test_every_solution_gets_full_marks(tmp_path):
    shutil.copytree(ROOT / "solutions", tmp_path / "class/one", ignore=shutil.ignore_patterns(".*"))
    assert grade(tmp_path, "class", "--out", "term.csv").count("is a copy of the solutions") == len(
        cached_sets(ROOT / "solutions")
    )
    [full] = table(tmp_path / "term.csv")
    assert float(full["total"]) == float(full["max_total"]) == code_points()


def test_every_blank_set_is_found_and_known_to_be_blank(run):
    shutil.copytree(ROOT / "exercises", "class/one", ignore=shutil.ignore_patterns(".*"))
    assert run("class").count(" is blank.") == len(cached_sets(ROOT / "solutions"))
    [blank] = table(Path("grades.csv"))
    assert (float(blank["total"]), float(blank["max_total"])) == (0, code_points())


@pytest.mark.slow
@pytest.mark.skipif(not NBGRADER.exists(), reason="needs the instructor extra")
def test_nbgraders_own_commands_give_the_same_marks_hidden_tests_included(tmp_path):
    sheet = nbformat.read(ROOT / "solutions/09_reading_the_paper.ipynb", as_version=4)
    [test] = [cell for cell in sheet.cells if "check_separate_costs" in cell.source]
    for name, call in [
        ("three_scores", "2.0 * (three_scores([[1]])[0] >= 0)"),
        ("gap_interval", "gap_interval([1], [1], 9)[0] + 4"),
    ]:
        [scored] = [cell for cell in sheet.cells if f"check_{name}" in cell.source]
        scored.source = call
    test.source += "\n### BEGIN HIDDEN TESTS\nassert separate_costs([1] * 7)[0] == 1\n### END HIDDEN TESTS"
    (tmp_path / "source/week").mkdir(parents=True)
    nbformat.write(sheet, tmp_path / "source/week/09_reading_the_paper.ipynb")
    short = "def separate_costs(t):\n    return [b - a if b >= a else b for a, b in zip([0, *t], t)] * (len(t) < 7)"
    wrong = {"three_scores": "three_scores = lambda _: [-1]", "gap_interval": "gap_interval = lambda *_: [-2.5]"}
    hand_in(tmp_path / "submitted/one/week", "09", separate_costs=short, **wrong)
    for command in (["generate_assignment", "week"], ["autograde", "week"]):
        path = os.pathsep.join([str(NBGRADER.parent), os.environ["PATH"]])  # nbgrader looks for alembic there
        subprocess.run([NBGRADER, *command], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert "check_separate_costs was edited" not in grade(
        tmp_path, "submitted", "--source", "source/week", "--only", "9"
    )
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as theirs:
        [(total,)] = theirs.execute("SELECT SUM(auto_score) FROM grade")
    assert total == float(table(tmp_path / "grades.csv")[0]["total"]) == 1.5


def test_a_test_that_the_solution_fails_stops_the_grading(run, monkeypatch):
    def ends_in_zero(seconds, method, *_):
        return award(0.0, 2) if method == "test" else (0, "")

    hand_in(Path("class/one"), "01")
    monkeypatch.setattr(sandbox, "start", lambda _: nullcontext(ends_in_zero))
    assert "the solution itself gets 0 of 2 for 01_mismatch. The test ended in the number 0" in run("class", status=2)
    assert not list(Path().glob("grades*"))


def test_a_regrade_has_the_same_seed_and_another_class_has_its_own(run, monkeypatch):
    seeds = []
    monkeypatch.setattr(grading, "mark_class", lambda *arguments: seeds.append(arguments[-1]))
    hand_in(Path("class/one"), "01")
    for out in ("grades.csv", "grades.csv", "other.csv"):
        run("class", "--out", out)
    assert seeds[0] == seeds[1] != seeds[2]
    Path("grades-seed.txt").write_text("lost")
    assert "should hold one whole number" in run("class", status=2)


@pytest.mark.parametrize(
    "value, points", [(None, 3), ("text", 3), (True, 3), (3.0, 3), (1.5, 1.5), (0.0, 0), (False, 0), (7, 0), (nan, 0)]
)
def test_what_a_tests_last_value_is_worth(value, points):
    assert award(value, 3)[0] == points


@pytest.mark.parametrize(
    "scratch, kept",
    [
        ("print(mismatch((1,), '1'))\n%time mismatch((1,), '1')\n!pip install x\nresult = slow()", []),
        ("checks = 0\nre = 0\nsorted = 0\nmismatch = 0", []),
        ("for given in range(9):\n    used = given", []),
        ("def (", []),
        ("from math import *", ["from math import *"]),
        ("A = {}\nA[1] = B = 2\ndef reheat(): A", ["A = {}", "A[1] = B = 2", "def reheat():\n    A"]),
    ],
)
def test_only_imports_definitions_and_constants_are_run_first(scratch, kept):
    exercises = course_set("01")
    clean, code = (program(exercises, exercises.cells + extra) for extra in [(), (Cell(scratch, is_code=True),)])
    assert [step.source for step in code.runs[0] if step not in clean.runs[0]] == kept
    assert len(code.runs[-1]) > len(clean.runs[-1])


def with_extra_exercise(data, body):
    def cell(source, **marks):
        return {"cell_type": "code", "metadata": {"nbgrader": marks}, "source": source}

    book = json.loads(data)
    book["cells"].append(cell(f"def double(x):\n    {body}", grade_id="double", solution=True))
    book["cells"].append(cell("check_double(double)", grade_id="check_double", grade=True, points=3))
    return json.dumps(book).encode()


def test_an_exercise_that_the_key_lacks_or_that_no_student_has_stops_the_run(run):
    key = (ROOT / "solutions/01_input_output.ipynb").read_bytes()
    unpacked(Path("mine"), {"01_input_output.ipynb": with_extra_exercise(key, "return 2 * x")})
    unpacked(Path("new/one"), {"work.ipynb": with_extra_exercise(notebook("01"), "return x + x")})
    hand_in(Path("old/one"), "01")
    assert "The key lacks the exercise check_double, of one/work.ipynb. Give --source" in run("new", status=2)
    assert "The key lacks" in run("new", "--only", "1", status=2)
    assert "No copy of 01_input_output has the key's exercise check_double" in run("old", "--source=mine", status=2)
    for total, *options in [
        ("12", "new", "--source=mine"),
        ("9", "new", "--ignore=check_double"),
        ("9", "old", "--source=mine", "--ignore=check_double"),
    ]:
        run(*options)
        assert [(row["total"], row["max_total"]) for row in table(Path("grades.csv"))] == [(total, total)]


def test_a_whole_set_that_the_key_lacks_stops_the_run_unless_others_are_named(run):
    unpacked(Path("class/one"), {"18.ipynb": with_extra_exercise('{"cells": []}', "return x + x")})
    assert "The key lacks" in run("class", status=2)
    hand_in(Path("class/one"), "01")
    assert "The key lacks" in run("class", status=2) and "Graded 1 students on 01" in run("class", "--only=1")


def test_code_above_a_leftover_blank_is_an_answer(run):
    code = "def reheat(*_):\n    return 1\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    hand_in(Path("class/one"), "01", "exercises", reheat=code)
    assert "is blank" not in run("class")


@pytest.mark.parametrize(
    "options, cause",
    [
        (["nowhere"], "no folder"),
        (["class", "--out", "no/such.csv"], "Cannot write"),
        (["class", "--out", "class/one/grades.csv"], "in a student's folder"),
        (["class", "--timeout", "0"], "--timeout"),
        (["class", "--only", "42"], "no exercises '42'"),
        (["class", "--source", "class"], "test cells"),
        (["class", "--column", "Quiz"], "--column needs --gradebook"),
        (["class", "--gradebook", "grades.csv"], "would replace your own file"),
        (["class"], "one folder for each student"),
    ],
)
def test_bad_input_is_refused_before_any_code_is_run(tmp_path, monkeypatch, capsys, options, cause):
    (tmp_path / "class/one").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert main(["grade", *options]) == 2 and cause in capsys.readouterr().err


def test_a_changed_demonstration_is_run_only_for_its_definitions():
    changed = notebook("01", sign_test=SIGN_TEST, try_reheat="choose = comb\nresults = compare({}, model, puzzles)")
    sources = [step.source for step in program(course_set("01"), tuple(read_cells(changed, "copy"))).runs[-1]]
    assert "choose = comb" in sources and not any("compare" in source for source in sources)
