"""How code is marked. The tests that run a class's code are marked slow."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from classes import (
    NAME,
    decisions,
    grade,
    hand_in,
    solution,
    unpacked,
)
from helpers import ROOT
from sample_class import cached_sets, notebook, table

from totlab import checks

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
    told = grade(home, "class", "--timeout", "5", "--gradebook=canvas.csv", "--only=1", OPENAI_API_KEY="sk-instructor")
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
        "broken": "    9",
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
    assert summary.startswith("01_mismatch: 5 of 9 did not pass\n")
    assert "01_sign_test: 3 of 9 did not pass" in summary and summary in graded[1]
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
    names = [exercises.name for exercises in cached_sets(ROOT / "solutions")]
    assert run("class", "--only", ",".join(names)).count(" is blank, ") == len(names)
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


def test_a_test_that_the_solution_fails_stops_the_grading(run):
    unpacked(Path("mine"), {NAME: notebook("01", mismatch=solution("mismatch") + "\n    'WRONG'")})
    hand_in(Path("class/one"), "01")
    assert "the solution itself gets 0 of 2 for 01_mismatch." in run("class", "--source=mine", status=2)
    assert not list(Path().glob("grades*"))


@pytest.mark.slow
def test_a_module_that_was_handed_in_is_used_and_a_missing_one_needs_a_decision(tmp_path):
    uses = "from {} import comb as choose\n" + SIGN_TEST
    inside = SIGN_TEST.replace("\n", "\n    from no_such_package import comb as choose\n", 1)
    hand_in(tmp_path / "class/helped", "01", sign_test=uses.format("helpers"))
    unpacked(tmp_path / "class/helped", {"helpers.py": "from math import comb  # 조합".encode()})
    hand_in(tmp_path / "class/at top", "01", sign_test=uses.format("no_such_package.special"))
    hand_in(tmp_path / "class/inside", "01", sign_test=inside)
    hand_in(tmp_path / "class/accepted", "01", sign_test=inside)
    hand_in(tmp_path / "class/unused", "01", extra="import no_such_package")
    written = "%%writefile mine.py\nfrom math import comb"
    hand_in(tmp_path / "class/writes", "01", reheat=written, sign_test=uses.format("mine"))
    listed = decisions(grade(tmp_path, "class", "--accept", "accepted"))
    found = {row["student"]: row["total"] for row in table(tmp_path / "grades.csv")}
    assert found == {"helped": "9", "at top": "", "inside": "", "accepted": "5", "unused": "9", "writes": "6"}
    assert listed.count("imports no_such_package, which the grader lacks") == listed.count("--accept") == 2
    assert "spelling" not in (tmp_path / "grades-feedback/at top.txt").read_text()
