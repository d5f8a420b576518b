"""Which of a student's files are graded. A bad or doubtful file costs only its author."""

import json
import os
from pathlib import Path

import pytest
from classes import (
    NAME,
    answers,
    decisions,
    hand_in,
    says,
    solution,
    totals,
    unpacked,
    wrong,
)
from helpers import LESSONS, ROOT
from sample_class import notebook, table, zipped

from totlab.cli.course import copy_course
from totlab_grader import submissions


@pytest.mark.parametrize(
    "first, second",
    [
        ("exercises-01.ipynb", "exercises-01-fixed.ipynb"),
        ("01_input_output-Copy1.ipynb", NAME),
        ("work (2).ipynb", "work.ipynb"),
        (f"draft/{NAME}", f"final/{NAME}"),
    ],
)
def test_two_copies_that_differ_hold_up_only_their_author_whatever_their_names_and_times(run, first, second):
    unpacked(Path("class"), {f"kim/{first}": notebook("01", **wrong("reheat")), f"kim/{second}": says("B")})
    hand_in(Path("class/lee"), "01")
    os.utime(f"class/kim/{second}", (10**9, 10**9))
    listed = decisions(run("class"))
    assert all(part in listed for part in (f"'kim/{first}'", f"'kim/{second}'", "--ignore")) and "lee" not in listed
    assert totals() == {"kim": "", "lee": "9"}
    assert not decisions(run("class", "--ignore", f"kim/{first}")) and totals() == {"kim": "9", "lee": "9"}


DRAFT = notebook("01", "exercises", reheat=solution("reheat"))
FAULTY = notebook("01", **wrong("reheat"))


@pytest.mark.parametrize(
    "uploads, total",
    [
        ({"hw.ipynb": FAULTY, "hw-1.ipynb": notebook("01")}, "9"),
        ({"hw.ipynb": notebook("01"), "hw-1.ipynb": FAULTY}, "6"),
        ({"hw-fixed.ipynb": notebook("01"), "hw.ipynb": FAULTY}, ""),  # which may be one upload of two files
        ({"hw.ipynb": FAULTY, "hw-1.ipynb": DRAFT}, ""),  # the newer has fewer answers, and a different one
        ({"final.ipynb": notebook("01"), "draft.ipynb": DRAFT}, "9"),  # it only adds answers
        ({"a.ipynb": FAULTY, "b.ipynb": FAULTY}, "6"),
    ],
)
def test_which_of_two_uploads_to_canvas_counts(run, uploads, total):
    files = {f"kim_101_{900 + i}_{name}": data for i, (name, data) in enumerate(uploads.items())}
    Path("in.zip").write_bytes(zipped(files | {"lee_102_950_hw.ipynb": notebook("01")}))
    assert bool(decisions(run("in.zip"))) == (total == "")
    assert totals() == {"kim (101)": total, "lee (102)": "9"}


def test_the_homes_on_a_hub_are_graded_without_a_word_on_their_lessons(run):
    for login, changes in {"student-1": {"reheat": "def reheat(): 1"}, "student-2": wrong("reheat")}.items():
        home = Path("hub/homes", login, "totlab-course")
        copy_course(home)
        hand_in(home / "exercises", "01", explain_seed="Luck.", **changes)
    Path("hub/homes/student-2/link.ipynb").symlink_to(
        Path("hub/homes/student-1/totlab-course/exercises", NAME).resolve()
    )
    assert "student-" not in run("hub/homes")
    assert [(row["total"], row["max_total"]) for row in table(Path("grades.csv"))] == [("9", "9"), ("6", "9")]


def test_a_notebook_is_found_by_its_contents_among_copies_and_lessons(run):
    hand_in(Path("class/renames/work"), "01", name="01_input_output (1).ipynb")
    hand_in(Path("class/renames"), "01", "exercises")
    unpacked(Path("class/renames"), {"lesson.ipynb": LESSONS[1].read_bytes()})
    unpacked(Path("class/clone"), {f"solutions/{NAME}": (ROOT / "solutions" / NAME).read_bytes()})
    hand_in(Path("class/clone/exercises"), "01", "exercises", explain_seed="Luck.")
    assert not decisions(run("class"))
    assert [row["total"] for row in table(Path("grades.csv"))] == ["0", "9"] and answers()["clone"] == "Luck."


def test_work_that_cannot_be_read_is_not_passed_over_in_silence(run):
    files = {f"one_101_1_{NAME}": notebook("01"), "two_102_2_work.pdf": b"%PDF", "three_103_3_work.zip": b"cut"}
    Path("in.zip").write_bytes(zipped(files))
    told = run("in.zip")
    assert "two (102): No exercise was found in work.pdf. Only notebooks and zips are read." in told
    assert "three (103): 01_input_output could not be found. work.zip is damaged" in decisions(told)
    assert totals() == {"one (101)": "9", "three (103)": "", "two (102)": ""}
    assert "two" not in decisions(run("in.zip", "--accept", "two (102)")) and totals()["two (102)"] == "0"


def test_limits_on_one_students_files(run, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_READ", 1_200_000)
    monkeypatch.setattr(submissions, "MOST_FILES", 5)
    files = {"huge/big.ipynb": bytes(1_200_001), f"huge/{NAME}": says("A"), f"wordy/{NAME}": says("a" * 1_000_000)}
    files |= {f"many/{i}.ipynb": b"{}" for i in range(6)}
    Path("in.zip").write_bytes(zipped(files))
    told = run("in.zip")
    assert "big.ipynb was not read" in told and "1,000,000 characters" in told and "many: Only 5 notebooks" in told
    assert answers() == {"huge": "A", "many": "", "wordy": ""}


def with_extra_exercise(data, body):
    def cell(source, **marks):
        return {"cell_type": "code", "metadata": {"nbgrader": marks}, "source": source}

    book = json.loads(data)
    book["cells"].append(cell(f"def double(x):\n    {body}", grade_id="double", solution=True))
    book["cells"].append(cell("check_double(double)", grade_id="check_double", grade=True, points=3))
    return json.dumps(book).encode()


def test_a_copy_with_other_exercises_than_the_key_holds_up_only_its_author(run):
    key = (ROOT / "solutions/01_input_output.ipynb").read_bytes()
    unpacked(Path("mine"), {"01_input_output.ipynb": with_extra_exercise(key, "return 2 * x")})
    unpacked(Path("class/new"), {"work.ipynb": with_extra_exercise(notebook("01"), "return x + x")})
    hand_in(Path("class/old"), "01")
    assert "The key lacks the exercise check_double, of work.ipynb. Give --source" in decisions(run("class"))
    assert totals() == {"new": "", "old": "9"}
    assert f"old: {NAME} lacks the exercise check_double" in decisions(run("class", "--source=mine"))
    assert totals() == {"new": "12", "old": ""}
    for source in ("mine", ROOT / "solutions"):
        assert not decisions(run("class", f"--source={source}", "--ignore=check_double"))
        assert totals() == {"new": "9", "old": "9"}


def test_a_whole_set_that_the_key_lacks_is_reported(run):
    unpacked(Path("class/one"), {"18.ipynb": with_extra_exercise('{"cells": []}', "return x + x")})
    assert "The key lacks" in run("class", status=2)
    hand_in(Path("class/one"), "01")
    assert "The key lacks" in run("class") and totals() == {"one": "9"}
