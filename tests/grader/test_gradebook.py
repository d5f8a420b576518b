"""Totals go into the LMS's own gradebook, and nothing else in it changes."""

import csv
import io
import random
import re
import shlex
from pathlib import Path

import pytest
from classes import (
    NAME,
    decisions,
    path_in,
    wrong,
)
from sample_class import course_set, notebook, table, zipped

from totlab_grader.gradebook import Gradebook

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (70),Sheet 1 (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"One, Student",101,00123,s1,"A",4.50,{},90.00
"둘, 학생",102,00124,s2,A,EX,{},
"Three, Student",103,00125,s3,A,,7.00,
"""
CANVAS_IMPORT = """Student,ID,SIS User ID,SIS Login ID,Section,Sheet 1 (71)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"One, Student",101,00123,s1,"A",{}
"둘, 학생",102,00124,s2,A,{}
"Three, Student",103,00125,s3,A,7.00
"""


MOODLE = """Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed","Feedback comments"
"Participant 101","Student One",Submitted,{},10.00,Yes,"Good, ""mostly""
so far"
"Participant 102","학생 둘",Submitted,{},10.00,Yes,
"Participant 103","Student Three","No submission",7.00,10.00,Yes,
"""


BOOKS = {"canvas": CANVAS, "moodle": MOODLE}
IMPORTS = {"canvas": CANVAS_IMPORT, "moodle": MOODLE}
RESULT = Path("grades-gradebook.csv")


NAMES = {101: "Student One", 102: "학생 둘", 103: "Student Three", 999: "s"}


ALL_WRONG = wrong("mismatch") | wrong("reheat") | wrong("sign_test")


def hand_in_all(lms, *work):
    files = {path_in(lms, NAMES[who], who, f"work{i}.ipynb", 500 + i): data for i, (who, data) in enumerate(work)}
    Path("in.zip").write_bytes(zipped(files))


def download(lms):
    hand_in_all(lms, (101, notebook("01")), (102, notebook("01", **ALL_WRONG)), (999, notebook("01")))


def back(run, book, *options, only="01", status=0):
    Path("book.csv").write_text(book, "utf-8")
    return run("in.zip", "--gradebook", "book.csv", "--only", only, *options, status=status)


@pytest.mark.parametrize(
    "spell, encoding",
    [
        (lambda text: text, "utf-8"),
        (lambda text: text.replace("\n", "\r\n"), "utf-8-sig"),
        (lambda text: text.rstrip(), "cp949"),
        (lambda text: text.replace(",", ";").replace(".", ","), "utf-8"),
        (lambda text: "Exported today\n\n" + text.replace(",", "\t"), "utf-16"),
    ],
)
@pytest.mark.parametrize("lms", BOOKS)
def test_only_the_totals_change_and_canvas_gets_no_other_assignment(run, lms, spell, encoding):
    download(lms)
    Path("grades-written.csv").write_text("student,question,points\nStudent One (101),01_explain_seed,0.5\n")
    Path("book.csv").write_bytes(before := spell(BOOKS[lms].format("", "3.00")).encode(encoding))
    told = run("in.zip", "--gradebook", "book.csv", "--only", "01")
    assert RESULT.read_bytes() == spell(IMPORTS[lms].format("9.5", "0")).encode(encoding)
    assert Path("book.csv").read_bytes() == before
    assert "s (999) was graded, but is not in the gradebook." in told
    assert "(102) had 3" in told and "with no total: " in told and "(103).\n" in told


def test_excused_and_locked_cells_and_unreadable_marks_are_left(run):
    download("canvas")
    Path("grades-written.csv").write_text("student,question,points\nStudent One (101),01_explain_seed,good\n")
    told = back(run, CANVAS.format("8", "EX"))
    assert "has the mark 'good'" in decisions(told)
    assert "is 'EX', and was left" in told and RESULT.read_text("utf-8") == CANVAS_IMPORT.format("8", "EX")
    download("moodle")
    book = MOODLE.format("", "").replace("Yes", "No")
    assert "is locked" in back(run, book, "--out", "other.csv")
    assert Path("other-gradebook.csv").read_text("utf-8") == book


def test_totals_are_scaled_to_the_gradebooks_maximum(run):
    download("moodle")
    assert "out of 10, scaled to the gradebook's 100" in back(run, MOODLE.format("", "").replace("10.00", "100.00"))
    assert [row["Grade"] for row in table(RESULT)] == ["90", "0", "7.00"]


@pytest.mark.parametrize("title", ["Week 1", "week 1 (71)", "71"])
def test_a_column_is_named_when_it_cannot_be_told(run, title):
    download("canvas")
    book = CANVAS.replace("Sheet 1", "Week 1")
    assert "--column. Choose from 'Quiz 1 (70)', 'Week 1 (71)'" in back(run, book.format("", ""), status=2)
    back(run, book.format("", ""), "--column", title)
    assert RESULT.read_text("utf-8") == CANVAS_IMPORT.replace("Sheet 1", "Week 1").format(9, 0)


def test_without_only_the_run_lists_the_sets_and_prints_a_command_that_works(run):
    both = [(who, notebook(number)) for who in (101, 102) for number in ("01", "02")]
    hand_in_all("moodle", *both, (103, notebook("02")), (103, notebook("05")))
    Path("my book.csv").write_text(MOODLE.format("", "").replace("10.00", "20.00"), "utf-8")
    told = run("in.zip", "--gradebook", "my book.csv", "--out", "week.csv", status=2)
    assert "01_input_output: 2 of 3 students" in told and "05_breadth_first: 1 of 3" in told
    assert told.endswith(" --only 01-02\n") and not list(Path().glob("week*"))
    run(*shlex.split(told.splitlines()[-1])[2:])
    assert [row["Grade"] for row in table(Path("week-gradebook.csv"))] == ["18", "18", "9"]


@pytest.mark.parametrize("lms, options", [("moodle", []), ("canvas", ["--column", "71"])])
def test_a_late_student_alone_is_marked_out_of_all_the_named_sets(run, lms, options):
    hand_in_all(lms, (101, notebook("01")))
    back(run, BOOKS[lms].format("", "3").replace("10.00", "30.00"), *options, only="01-03")
    assert RESULT.read_text("utf-8") == IMPORTS[lms].format(9, 3).replace("10.00", "30.00")


@pytest.mark.parametrize("lms, options", [("moodle", []), ("canvas", ["--column", "71"])])
def test_a_student_with_only_another_weeks_work_keeps_their_cell_and_is_listed(run, lms, options):
    hand_in_all(lms, (101, notebook("01")))
    told = back(run, BOOKS[lms].format("4", ""), *options, only="04-06")
    assert RESULT.read_text("utf-8") == IMPORTS[lms].format(4, "") and re.search(r"Left as they were.*\(101\)", told)


@pytest.mark.parametrize(
    "only, options, filled",
    [
        ("2", [], {"Sheet 2 (2)": "6"}),
        ("1-2", [], {"Sheet 1 (1)": "9", "Sheet 2 (2)": "6"}),
        ("1-2", ["--column", "Sheet 2"], {"Sheet 2 (2)": "7.5"}),
        ("4-6", [], {"Exercises 04-06 (3)": "9"}),
        ("2,capstone", [], {"Sheet 2 (2)": "6", "Capstone (4)": "5"}),
        ("4", [], None),
        ("1-3", [], None),
    ],
)
def test_canvas_columns_are_those_whose_titles_name_the_sets(run, only, options, filled):
    second = notebook("02", **wrong(course_set("02").of("solution")[1].id))
    hand_in_all("canvas", (101, notebook("01")), (101, second), (101, notebook("04")))
    book = "Student,ID,Sheet 1 (1),Sheet 2 (2),Exercises 04-06 (3),Capstone (4)\n"
    book += "Points Possible,,10,10,30,10\nOne,101,5,5,5,5\n"
    if filled:
        back(run, book, *options, only=only)
        assert table(RESULT)[1] == {"Student": "One", "ID": "101"} | filled
    else:
        assert "with --column" in back(run, book, *options, only=only, status=2) and not RESULT.exists()


def test_a_blank_copy_or_a_file_that_cannot_be_read_changes_no_cell(run):
    work = [(101, notebook("01")), (101, notebook("02")), (102, notebook("01", "exercises"))]
    hand_in_all("moodle", *work, (103, notebook("01")), (103, b"{"))
    told = back(run, MOODLE.format("", "3"), "--only=2")
    assert "01_input_output is blank" in told and "(103): 02_chain_of_thought could not be found" in decisions(told)
    assert RESULT.read_text("utf-8") == MOODLE.format("9", "3")


@pytest.mark.parametrize("lms, total", [("moodle", "10"), ("canvas", "10.5")])
def test_a_bonus_stops_at_the_maximum_only_in_moodle(run, lms, total):
    download(lms)
    Path("grades-written.csv").write_text("student,question,points\nStudent One (101),01_explain_seed,1.5\n")
    assert ("earned 10.5, and gets 10" in back(run, BOOKS[lms].format("", ""))) == (lms == "moodle")
    assert RESULT.read_text("utf-8") == IMPORTS[lms].format(total, 0)


TEAMS = """Identifier,Full name,Group,Grade,Maximum Grade
Participant 41,Student A,Team B,{1},10.00
Participant 42,Student B,Team A,{0},10.00
Participant 43,Student C,Team A,{0},10.00
Participant 44,Student D,,,10.00
"""


def test_teams_are_graded_by_their_group_and_never_by_an_id(run):
    work = {("Team A", 41): notebook("01"), ("Team B", 44): notebook("01", **wrong("sign_test"))}
    Path("in.zip").write_bytes(zipped({path_in("moodle", *team, "01.ipynb"): data for team, data in work.items()}))
    back(run, TEAMS.format("", ""))
    assert RESULT.read_text() == TEAMS.format(9, 5)
    told = back(run, TEAMS.format("", "").replace("Group", "Note"), status=2)
    assert "it is Student A (41), but the download has Team A (41)" in told


@pytest.mark.parametrize(
    "folder, name",
    [("ONeill Student", "Student O'Neill"), ("Lab 2-Student One", "Student One"), ("Participant", "")],
)
def test_a_name_from_moodle_agrees_in_any_order_after_a_group_or_when_hidden(run, folder, name):
    Path("in.zip").write_bytes(zipped({path_in("moodle", folder, 41, "01.ipynb"): notebook("01")}))
    back(run, f"Identifier,Full name,Grade,Maximum Grade\nParticipant 41,{name},,10\n")
    assert table(RESULT)[0]["Grade"] == "9"


def test_a_name_that_disagrees_with_moodles_worksheet_holds_up_only_that_student(run):
    download("moodle")
    book = MOODLE.replace("Student One", "Someone Else")
    assert "but the download has Student One (101)" in decisions(back(run, book.format("", "")))
    assert RESULT.read_text("utf-8") == book.format("", 0)


def test_the_gradebook_settles_a_name_that_ends_in_digits(run):
    Path("in.zip").write_bytes(zipped({"kim_2_101_5001_hw.ipynb": notebook("01")}))
    assert "could be from kim (2) or kim_2 (101). Give --gradebook" in run("in.zip", status=2)
    book = "LastName,FirstName,ID,Sheet 1 (7)\nPoints Possible,,,10\nAbsent,Student,2,\nKim,2,101,{}\n"
    assert "Absent, Student (2)" in back(run, book.format(""))
    assert RESULT.read_text() == book.format(9)


def test_a_gradebook_from_an_earlier_run_is_pointed_out(run):
    download("canvas")
    assert "earlier run" not in run("in.zip") + back(run, CANVAS.format("", ""))
    assert "grades-gradebook.csv is from an earlier run" in run("in.zip")


def test_plain_folders_match_by_id_login_or_name_unless_two_claim_one_row(run):
    Path("in.zip").write_bytes(
        zipped({f"{name}/{NAME}": notebook("01") for name in ("123", "S2", "103", "Three, Student")})
    )
    assert decisions(back(run, CANVAS.format("", ""))).count("Another folder fits Three, Student (103)") == 2
    assert RESULT.read_text("utf-8") == CANVAS_IMPORT.format(9, 9)
    back(run, CANVAS.format("", ""), "--ignore", "103")
    assert RESULT.read_text("utf-8") == CANVAS_IMPORT.format(9, 9).replace("7.00", "9")
    assert "S2: They could be" in decisions(back(run, CANVAS.format("", "").replace("s3", "s2"), "--ignore", "103"))


@pytest.mark.parametrize(
    "lms, book, cause",
    [
        ("canvas", CANVAS.replace("Student,ID", "Student,Number"), "no column 'ID'"),
        ("canvas", "Student,ID,Total\nOne,101,\n", "no assignment column"),
        ("canvas", "name,mark\n", "no column 'ID'"),
        ("canvas", MOODLE, "No student in the download"),
        ("moodle", MOODLE.replace(",Grade,", ",Mark,"), "no column 'Grade'"),
        ("moodle", "First name,Last name,Email address\n", "not Moodle's gradebook"),
        (
            "moodle",
            'ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in101,Student One,,"10,00"',
            "in another language",
        ),
        ("moodle", MOODLE.replace("10.00", "Pass"), "graded in points"),
        ("moodle", MOODLE.replace("10.00", ""), "maximum in"),
        ("canvas", CANVAS.replace("Points Possible", "Mögliche Punkte"), "in English with Points Possible"),
        ("canvas", "First name,Last name,ID number\n", "not Moodle's gradebook"),
        ("moodle", MOODLE.replace("Participant 1", "Participant 2"), "the same assignment?"),
        ("moodle", MOODLE[: MOODLE.index("so far")], "unclosed quotation mark"),
        ("canvas", CANVAS.replace("4.50", "4,50"), "line 4: the row has more cells"),
    ],
)
def test_a_gradebook_of_another_shape_is_refused_before_anything_is_written(run, lms, book, cause):
    download(lms)
    assert cause in back(run, book, status=2) and not list(Path().glob("grades*"))


def test_replacing_a_cell_changes_no_other(tmp_path):
    rng = random.Random(0)
    for _ in range(200):
        delimiter = rng.choice(",;\t|")
        notes = ["x" + "".join(rng.choices('",;\t\na ', k=rng.randrange(4))) for _ in range(3)]
        rows = [["Identifier", "A", "B", "Grade", "C", "Maximum Grade"], ["1", *notes[:2], "", notes[2], "10,0"]]
        with (tmp_path / "book.csv").open("w", newline="") as file:
            csv.writer(file, delimiter=delimiter, quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).writerows(
                rows
            )
        book = Gradebook(tmp_path / "book.csv")
        book.enter(book.rows[0], 3, 9.5, book.maximum(3))
        rows[1][3] = "9,5"
        assert list(csv.reader(io.StringIO(book.for_import([3]).decode(), newline=""), delimiter=delimiter)) == rows
