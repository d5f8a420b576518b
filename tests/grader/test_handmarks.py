"""A mark typed into the table of written answers survives whatever happens to the table or to the class."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest
from classes import (
    decisions,
    hand_in,
    pretend_to_run,
    respell,
    totals,
    unpacked,
)
from helpers import ROOT
from sample_class import course_set, notebook, table

from totlab_grader import grading, sandbox
from totlab_grader.exercises import Cell, ExerciseSet
from totlab_grader.handmarks import MarksTable
from totlab_grader.submissions import Mark, Student, Who

WRITTEN, CLASS, RELEASE = Path("grades-written.csv"), Path("class"), ROOT / "tests/release/grading"


ANSWERS = {"00123": "=Luck; mostly.", "학생 2": '운, "luck"\n이다 🌳', "3-4": "Chance."}


MARKS = {"00123": 0.5, "학생 2": 1, "3-4": 0.25}


def counted():
    return {row["student"]: float(row["written"] or "nan") for row in table(Path("grades-totals.csv"))}


def edit(column, change):
    return lambda rows: [row | {column: change(row[column])} for row in rows]


def as_excel_saves(name):
    return {"00123": "123", "3-4": "04-Mar"}.get(name, name)


@pytest.fixture
def marked(run):
    for name, answer in ANSWERS.items():
        hand_in(CLASS / name, "01", explain_seed=answer)
    run("class")
    respell(WRITTEN, lambda rows: [row | {"points": MARKS[row["student"]]} for row in rows])


SAVES = {
    "a first column": dict(change=lambda rows: [{"marker": "7"} | row for row in rows]),
    "columns reversed": dict(change=lambda rows: [dict(reversed(row.items())) for row in rows]),
    "rows reversed": dict(change=lambda rows: rows[::-1]),
    "headings retyped": dict(change=lambda rows: [{f"{k.title()} ": v for k, v in row.items()} for row in rows]),
    "ids as numbers and dates": dict(change=edit("student", as_excel_saves)),
    "apostrophes dropped": dict(change=edit("answer", lambda text: text.lstrip("'"))),
    "decimal commas": dict(change=edit("points", lambda text: text.replace(".", ",")), delimiter=";"),
    "Korean Windows": dict(encoding="cp949"),
    "Western Windows": dict(encoding="cp1252"),
    "Unicode text": dict(encoding="utf-16", delimiter="\t"),
    "old Mac": dict(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "key deleted": dict(change=lambda rows: [{k: v for k, v in row.items() if k != "totlab_key"} for row in rows]),
    "answers deleted": dict(change=lambda rows: [{k: v for k, v in row.items() if k != "answer"} for row in rows]),
}


@pytest.mark.parametrize("how", SAVES)
def test_marks_survive_a_save(run, marked, how):
    respell(WRITTEN, **SAVES[how])
    assert "totlab_flag" not in run("class")
    assert counted() == MARKS


def test_the_instructors_columns_and_rows_are_kept(run, marked):
    def annotate(rows):
        rows = [{"student": "", "draft": "9"} | row | {"note": f"-{i}; 좋다"} for i, row in enumerate(rows)]
        return [*rows, dict.fromkeys(rows[0], "") | {"student": "Mean", "points": "0.58"}]

    respell(WRITTEN, annotate, encoding="cp949")
    run("class")
    assert counted() == MARKS
    assert [(row["draft"], row["note"], row["points"]) for row in table(WRITTEN)] == [
        ("9", "-0; 좋다", "0.5"), ("9", "-1; 좋다", "0.25"), ("9", "-2; 좋다", "1"), ("", "", "0.58")
    ]  # fmt: skip


def test_another_set_and_an_absence_lose_nothing(run, marked):
    run("class", "--only", "02")
    shutil.move(CLASS / "00123", "away")
    (CLASS / "3-4/01_input_output.ipynb").rename("aside")
    assert "match no answer in this run: 00123 on 01_explain_seed" in run("class")
    assert [row["answer"] for row in table(WRITTEN)][:2] == ["'=Luck; mostly.", "Chance."]
    shutil.move("away", CLASS / "00123")
    Path("aside").rename(CLASS / "3-4/01_input_output.ipynb")
    assert "totlab_flag" not in run("class") and counted() == MARKS


def test_a_mark_follows_a_renamed_folder_only_when_the_instructor_says_so(run, marked):
    (CLASS / "3-4").rename(CLASS / "renamed")
    assert "match no answer in this run: 3-4" in run("class") and counted()["renamed"] == 0
    moved = {"student": "renamed", "totlab_key": ""}
    respell(WRITTEN, lambda rows: [row | moved if row["student"] == "3-4" else row for row in rows])
    assert "These marks" not in run("class") and counted()["renamed"] == 0.25


COMMENTS = [
    ("cp1250", "Dobře, ale příliš stručné."),
    ("cp1250", "Świetna odpowiedź, dziękuję"),
    ("cp1251", "Хорошо"),
    ("cp932", "よくできました。"),
    ("gbk", "回答得很好，但是太短了。"),
    ("cp949", "좋다"),
    ("cp1252", "Très bien, déjà vu"),
    ("cp1252", "I don’t agree"),
    ("utf-16", "=좋다 🌳"),
]


@pytest.mark.parametrize("encoding, comment", COMMENTS)
def test_a_comment_reaches_the_feedback_whole_from_a_table_that_is_mostly_english(run, encoding, comment):
    for name in ("one", "two"):
        hand_in(CLASS / name, "01", explain_seed="The samples are random, so the scores differ by chance. " * 200)
    run("class")
    respell(WRITTEN, lambda rows: [rows[0], rows[1] | {"points": 1, "comment": comment}], encoding=encoding)
    run("class")
    assert table(WRITTEN)[1]["comment"] == comment
    assert f"01_explain_seed: 1 of 1\n    {comment}" in Path("grades-feedback/two.txt").read_text("utf-8")
    assert comment not in Path("grades-feedback/one.txt").read_text("utf-8")


def test_a_mark_does_not_pass_to_another_student(run, marked):
    hand_in(CLASS / "copier", "01", explain_seed=ANSWERS["00123"])
    shutil.rmtree(CLASS / "3-4")
    for twin in ("twin 1", "twin 2"):
        hand_in(CLASS / twin, "01", explain_seed=ANSWERS["3-4"])
    hand_in(CLASS / "123", "01", explain_seed="Another.")
    respell(WRITTEN, edit("student", as_excel_saves))
    assert "match no answer in this run: 04-Mar" in run("class")
    assert counted() == {"00123": 0.5, "학생 2": 1, "copier": 0, "twin 1": 0, "twin 2": 0, "123": 0}


def test_a_changed_answer_keeps_its_mark_and_is_flagged_until_the_flag_is_emptied(run, marked):
    hand_in(CLASS / "3-4", "01", explain_seed="Chance!")
    for _ in range(2):
        assert "empty it: 3-4 on 01_explain_seed." in run("class") and counted() == MARKS
    assert (table(WRITTEN)[1]["answer"], table(WRITTEN)[1]["totlab_flag"][-15:]) == ("Chance!", "It was: Chance.")
    respell(WRITTEN, edit("totlab_flag", lambda _: ""))
    assert "totlab_flag" not in run("class")


def test_the_flag_keeps_the_answer_that_was_marked_through_later_changes(run, marked):
    for answer in ("Chance!", "Chance?"):
        hand_in(CLASS / "3-4", "01", explain_seed=answer)
        run("class")
        assert table(WRITTEN)[1]["totlab_flag"].endswith("It was: Chance.")


def test_a_long_answer_fits_a_cell_and_a_change_past_the_cut_is_seen(run, marked):
    hand_in(CLASS / "long", "01", explain_seed="🌳" * 140_000)
    run("class")
    assert len(table(WRITTEN)[-1]["answer"].encode("utf-16-le")) < 2 * 32_767
    respell(WRITTEN, edit("points", lambda mark: mark or "1"))
    hand_in(CLASS / "long", "01", explain_seed="🌳" * 140_000 + ".")
    assert "empty it: long on" in run("class") and counted() == MARKS | {"long": 1}


@pytest.mark.parametrize("kept", [140_000, 32_767])
def test_a_long_answer_in_a_table_of_version_1(run, kept):
    hand_in(CLASS / "long", "01", explain_seed="a" * 140_000)
    WRITTEN.write_text(f"student,question,answer,points,max_points\nlong,01_explain_seed,{'a' * kept},1,1\n")
    assert "totlab_flag" not in run("class") and counted() == {"long": 1}


def test_ids_that_look_alike_in_version_1_are_told_apart_by_their_answers(run):
    hand_in(CLASS / "00123", "01", explain_seed="One.")
    hand_in(CLASS / "123", "01", explain_seed="Two.")
    WRITTEN.write_text("student,question,answer,points\n123,01_explain_seed,One.,1\n123,01_explain_seed,Two.,0.5\n")
    run("class")
    assert counted() == {"00123": 1, "123": 0.5}


@pytest.mark.parametrize("failing_write", [1, 2, 3])
def test_a_write_that_fails_part_way_loses_nothing(run, marked, monkeypatch, failing_write):
    def write(path, data):
        writes.append(path)
        real(path, data[: len(data) // 2] if len(writes) == failing_write else data)
        if len(writes) == failing_write:
            raise OSError(28, "No space left on device")

    hand_in(CLASS / "new", "01")
    real, writes = Path.write_bytes, []
    monkeypatch.setattr(Path, "write_bytes", write)
    assert "No space left" in run("class", status=2)
    run("class")
    assert counted() == MARKS | {"new": 0}


def test_marks_saved_while_the_class_is_being_graded_are_kept(run, marked, monkeypatch):
    def slowly(*job):
        respell(WRITTEN, edit("points", lambda _: "0.75"))
        return pretend_to_run(*job)

    monkeypatch.setattr(sandbox, "run", slowly)
    run("class")
    assert set(counted().values()) == {0.75}


def test_marks_that_a_run_has_seen_stay_in_a_copy(run, marked):
    run("class")
    WRITTEN.unlink()
    Path("grades-written.xlsx").touch()
    told = run("class")
    assert "no mark yet, which count as 0 for now: 3" in told and "grades-written.xlsx are not read" in told
    assert [row["points"] for row in table(Path("grades-written-old1.csv"))] == ["0.5", "0.25", "1"]


@pytest.mark.parametrize("mark", ["good", "1/2", "02-Jan", "46024", "50%", "-1", "nan", "5", "2.01"])
def test_a_mark_that_is_not_a_number_is_kept_and_gives_no_total(run, marked, mark):
    respell(WRITTEN, edit("points", lambda old: mark if old == "0.25" else old))
    assert f"3-4 on 01_explain_seed has the mark {mark!r}" in run("class")
    assert [row["total"] for row in table(Path("grades-totals.csv"))] == ["9.5", "", "10"]
    assert table(WRITTEN)[1]["points"] == mark


def test_a_bonus_counts_up_to_twice_the_points(run, marked):
    respell(WRITTEN, edit("points", lambda _: "2"))
    assert "It counts as a bonus" in run("class") and set(counted().values()) == {2}


def swap_names(text):
    return text.replace("00123,", "@").replace("3-4,", "00123,").replace("@", "3-4,")


@pytest.mark.parametrize(
    "damage, cause",
    [
        (lambda text: "", "no column 'student'"),
        (lambda text: text.replace(",points,", ",score,"), "no column 'points'"),
        (lambda text: text.replace("max_points", "Points"), "2 columns named 'points'"),
        (lambda text: text[: text.index("이다")], "line 4: the row has a stray or unclosed quotation mark"),
        (lambda text: text.replace(",0.5,", ",0,5,"), "line 2: its cells have shifted"),
        (lambda text: text.replace("marks-2", "marks-3"), "Upgrade totlab"),
        (lambda text: text.replace("folder-", "f-"), "totlab_key is damaged"),
        (lambda text: text + "3-4,01_explain_seed,,1\n", "line 3 has another mark for 3-4"),
        (
            lambda text: "student,question,answer,points\n3-4,01_explain_seed,Chance.,0,5\n",
            "more cells than the header",
        ),
        (swap_names, "Were only some columns sorted?"),
    ],
)
def test_a_table_that_cannot_be_understood_stops_the_run_and_is_left_alone(run, marked, damage, cause):
    WRITTEN.write_bytes(damage(WRITTEN.read_bytes().decode("utf-8-sig")).encode())
    before = {path: path.read_bytes() for path in Path().glob("grades*.*")}
    assert cause in run("class", status=2)
    assert {path: path.read_bytes() for path in Path().glob("grades*.*")} == before


def test_tables_of_version_1_carry_over_whole(run):
    shutil.copytree(old := RELEASE / "marks-1", ".", dirs_exist_ok=True)
    assert "These marks" not in run("class.zip", "--only", "04", "--only", "05")
    assert counted() == {"00123": 0.75, "Student Three (303)": 0.75, "학생 2": 1}
    for before, now in zip(table(old / WRITTEN), table(WRITTEN), strict=True):
        assert list(now.values())[1:5] == list(before.values())[1:] and now["totlab_format"] == "marks-2"
    assert Path("grades-written-old1.csv").read_bytes() == (old / WRITTEN).read_bytes()
    assert Path("grades-old1.csv").read_bytes() == (old / "grades.csv").read_bytes()


def test_a_table_of_version_1_gives_the_same_grades(run):
    shutil.copy(RELEASE.parent / "stored" / WRITTEN, ".")
    hand_in(CLASS / "학생 1", "01", explain_seed='=1+1, "luck"\n운')
    assert "These marks" not in run("class") and counted() == {"학생 1": 0.5}
    assert table(Path("grades.csv")) == table(RELEASE.parent / "stored/grades.csv")


@pytest.fixture(params=["17_capstone", "capstone"])
def capstone_apart(run, monkeypatch, request):
    """A key whose exercises 11 end before the capstone, and which has it apart, in five parts."""
    eleven = course_set("11")
    end = [cell.id for cell in eleven.cells].index("explain_jugs") + 1
    parts = [(Cell(f"Part {i}", False), Cell("Mine.", False, f"capstone_{i}", "written", 2)) for i in range(5)]
    key = [eleven._replace(cells=eleven.cells[:end]), ExerciseSet(request.param, sum(parts, ()))]
    monkeypatch.setattr(grading, "read_sets", lambda _: key)


@pytest.fixture
def with_capstone_marks(capstone_apart):
    shutil.copytree(RELEASE / "marks-2", ".", dirs_exist_ok=True)


def test_tables_of_version_2_carry_over_whole_with_the_capstone_in_exercises_11(run, with_capstone_marks):
    run("class.zip")
    for before, now in zip(table(RELEASE / "marks-2" / WRITTEN, ";"), table(WRITTEN, ";"), strict=True):
        assert now == before | {"comment": ""} or (not before["answer"] and now["points"] == before["points"])
    for name in ("grades.csv", "grades-totals.csv"):
        assert table(Path(name))[0] == table(RELEASE / "marks-2" / name)[0]
    assert counted() == {"onestudent (101)": 8.5, "twostudent (102)": 1}


def test_a_mark_for_the_capstone_as_one_question_is_its_total_until_a_part_is_marked(run, with_capstone_marks):
    cells = [{"cell_type": "markdown", "source": text} for i in range(5) for text in (f"Part {i}", "My report.")]
    work = json.dumps({"cells": cells}).encode()
    unpacked(CLASS, {f"{name}_7_work.ipynb": work for name in ("onestudent_101", "twostudent_102")})
    assert "onestudent (101) on 11_capstone counts as the whole capstone" in run("class")
    assert [(row["total"], row["max_total"]) for row in table(Path("grades-totals.csv"))] == [("8", "10"), ("0", "10")]
    respell(WRITTEN, lambda rows: [row | {"points": row["points"] or "1"} for row in rows])
    run("class")
    assert set(counted().values()) == {5}


def test_a_capstone_in_exercises_11_with_no_mark_yet_is_not_passed_over(run, capstone_apart):
    assert "The key lacks the exercise capstone" in decisions(run(str(RELEASE / "marks-2/class.zip")))
    assert totals()["onestudent (101)"] == ""
    run(str(RELEASE / "marks-2/class.zip"), "--ignore", "capstone")
    assert [row["answer"][-3:] for row in table(WRITTEN)] == ["아니요", "No."]


def test_marks_for_the_parts_of_17_capstone_count_under_either_name_of_the_notebook(run, capstone_apart):
    cells = [{"cell_type": "markdown", "source": text} for i in range(5) for text in (f"Part {i}", "My report.")]
    cells[1]["metadata"] = {"nbgrader": {"grade_id": "capstone_0", "grade": True, "solution": True}}
    unpacked(CLASS, {"kim/17_capstone.ipynb": json.dumps({"cells": cells}).encode()})
    rows = [f"kim,17_capstone_{i},My report.,1.5\n" for i in range(5)]
    WRITTEN.write_text("student,question,answer,points\n" + "".join(rows))
    assert "These marks" not in run("class", "--only", "capstone")
    assert counted() == {"kim": 7.5} and len(table(WRITTEN)) == 5


def test_marks_under_both_old_names_count_for_todays_capstone_beside_exercises_17(run):
    parts = [cell.id for cell in course_set("capstone").of("written")]
    old_copy = json.loads(notebook("capstone", **dict.fromkeys(parts, "My report.")))
    old_copy["cells"][0]["source"] = "# Exercises 17: the capstone"
    unpacked(CLASS, {f"{name}/17_capstone.ipynb": json.dumps(old_copy).encode() for name in ("kim", "lee")})
    rows = [f"kim,17_{part},My report.,1.5\n" for part in parts] + ["lee,11_capstone,My report.,8\n"]
    WRITTEN.write_text("student,question,answer,points\n" + "".join(rows))
    assert "These marks" not in run("class", "--only", "17,capstone")
    assert counted() == {"kim": 7.5, "lee": 8}
    assert {row["max_total"] for row in table(Path("grades-totals.csv"))} == {"20"}


def test_no_mark_is_lost_or_moved_in_random_histories(tmp_path):
    rng = random.Random(0)
    pieces = ["=", "-", "'", '"', ",", ";", "\t", "\n", "\r", " ", "0", "1", "é", "한", "🌳", "points", "\0"]
    for history in range(12):
        path, given = tmp_path / f"{history}.csv", {}
        people = [Who(name, "canvas", str(i)) for i, name in enumerate(["=a", "007", "7", "학생", "학생"])]
        people += [Who(name) for name in ["007", "7", "1e3", "@b"]]
        for _ in range(6):
            question = rng.choice(["01_a", "02_b"])
            texts = {who: "".join(rng.choices(pieces, k=9)) + who.key for who in rng.sample(people, 6)}
            marks_table = MarksTable(path)
            students = [Student(who, written=[Mark(question, 1, answer=texts[who])]) for who in texts]
            marks_table.update(students)
            assert [one.written[0].points for one in students] == [given.get((who.key, question), 0) for who in texts]
            marks_table.save()

            def mark_some(rows, given=given):
                for row in rng.sample(rows, 3):
                    points = given[row["totlab_key"].rpartition("-")[0], row["question"]] = rng.randrange(101) / 100
                    row |= {
                        "points": str(points).replace(".", rng.choice(".,")),
                        "student": row["student"].lstrip("0'"),
                    }
                columns = rng.sample(list(rows[0]), len(rows[0]))
                return [{column: row[column] for column in columns} for row in rng.sample(rows, len(rows))]

            respell(
                path, mark_some, rng.choice(",;\t"), rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp949", "cp1252"])
            )
