"""Totals go into the LMS's own gradebook, and nothing else in it changes. The last test plays a term."""

import csv
import io
import random
from pathlib import Path

import pytest
from classes import (  # noqa: F401
    exercises_path,
    hand_in,
    notebook,
    path_in,
    respell,
    table,
    unpacked,
    without_kernels,
    wrong,
    zipped,
)

from totlab_grader.gradebook import with_cell

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (70),Sheet 1 (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"One, Student",101,00123,s1,"A",4.50,{},90.00
"둘, 학생",102,00124,s2,A,EX,{},
"Three, Student",103,00125,s3,A,,7.00,
"""
MOODLE = """Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed","Feedback comments"
"Participant 101","Student One",Submitted,{},10.00,Yes,"Good, ""mostly""
so far"
"Participant 102","학생 둘",Submitted,{},10.00,Yes,
"Participant 103","Student Three","No submission",7.00,10.00,Yes,
"""
BOOKS, RESULT = {"canvas": CANVAS, "moodle": MOODLE}, Path("grades-gradebook.csv")


NAMES = {101: "Student One", 102: "학생 둘", 103: "Student Three", 999: "s"}
ALL_WRONG = wrong("mismatch") | wrong("reheat") | wrong("sign_test")


def hand_in_all(lms, *work):
    files = {path_in(lms, NAMES[who], who, f"work{i}.ipynb", 500 + i): data for i, (who, data) in enumerate(work)}
    Path("in.zip").write_bytes(zipped(files))


def download(lms):
    hand_in_all(lms, (101, notebook("01")), (102, notebook("01", **ALL_WRONG)), (999, notebook("01")))


def back(run, book, *options, status=0):
    Path("book.csv").write_text(book, "utf-8")
    return run("in.zip", "--gradebook", "book.csv", *options, status=status)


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
def test_only_the_totals_change(run, lms, spell, encoding):
    download(lms)
    Path("grades-written.csv").write_text("student,question,points\nStudent One (101),01_explain_seed,0.5\n")
    Path("book.csv").write_bytes(before := spell(BOOKS[lms].format("", "3.00")).encode(encoding))
    told = run("in.zip", "--gradebook", "book.csv")
    assert RESULT.read_bytes() == spell(BOOKS[lms].format("9.5", "0")).encode(encoding)
    assert Path("book.csv").read_bytes() == before
    assert "s (999) was graded, but is not in the gradebook." in told
    assert "(102) had 3" in told and "with no total: " in told and "(103).\n" in told


def test_excused_and_locked_cells_and_unreadable_marks_are_left(run):
    download("canvas")
    Path("grades-written.csv").write_text("student,question,points\nStudent One (101),01_explain_seed,good\n")
    told = back(run, CANVAS.format("8", "EX"))
    assert "is 'EX', and was left" in told and RESULT.read_text("utf-8") == CANVAS.format("8", "EX")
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
    assert RESULT.read_text("utf-8") == book.format(9, 0)


@pytest.mark.parametrize("maximum", ["10.00", "100"])
def test_last_weeks_exercises_in_moodle_stop_the_run_until_this_weeks_are_named(run, maximum):
    hand_in_all(
        "moodle", *((who, notebook("02")) for who in (101, 102, 103)), (101, notebook("01")), (102, notebook("01"))
    )
    book = MOODLE.format("", "").replace("10.00", maximum)
    assert "with --only. Of the students, 2 began 01_" in back(run, book, status=2) and not list(Path().glob("grades*"))
    back(run, book, "--only", "2")
    assert {float(row["Grade"]) for row in table(RESULT)} == {0.9 * float(maximum)}


def test_a_week_of_two_sets_needs_no_option_unless_one_was_graded_alone_before(run):
    both = [(who, notebook(number)) for who in (101, 102) for number in ("01", "02")]
    hand_in_all("moodle", *both, (103, notebook("02")))
    book = MOODLE.format("", "").replace("10.00", "20.00")
    back(run, book)
    assert [row["Grade"] for row in table(RESULT)] == ["18", "18", "9"]
    back(run, book, "--out", "other.csv", "--only", "1")
    assert "with --only" in back(run, book, "--out", "other.csv", status=2)


WEEKS = "Student,ID,Sheet 1 (1),Sheet 2 (2),Sheet 3 (3)\nPoints Possible,,10,10,10\n"


def weeks(*marks):
    return WEEKS + "".join(f"{NAMES[101 + i]},{101 + i},{cells}\n" for i, cells in enumerate(marks))


@pytest.mark.parametrize("before", ["10,,", "10,3,", ",,"])
def test_stray_work_in_canvas_leaves_last_weeks_marks(run, before):
    pasted = notebook("02", extra="def sign_test(first, second):\n    return 1")
    with_blank = zipped({"work/01.ipynb": notebook("01", "exercises"), "work/02.ipynb": notebook("02")})
    files = {"one_101_51_02.ipynb": pasted, "_102_52_work.zip": with_blank, "three_103_53_02.ipynb": notebook("02")}
    Path("in.zip").write_bytes(zipped(files | {"three_103_54_01.ipynb": notebook("01", **wrong("reheat"))}))
    assert "01_input_output is not this week's" in back(run, weeks(*[before] * 3))
    assert RESULT.read_text("utf-8") == weeks(*[before.partition(",")[0] + ",9,"] * 3)


def test_an_earlier_set_that_everyone_has_is_filled_only_if_it_is_unmarked_or_named(run):
    hand_in_all("canvas", (101, notebook("01")), (101, notebook("02")))
    for before, options, after in [(",,", [], "9,9,"), ("7,,", [], "7,9,"), ("7,,", ["--only=1", "--only=2"], "9,9,")]:
        back(run, weeks(before), *options)
        assert RESULT.read_text() == weeks(after)


@pytest.mark.parametrize("before", ["10,,", "10,9,"])
def test_work_ahead_stops_the_run(run, before):
    hand_in_all("canvas", *((who, notebook("02")) for who in (101, 102, 103)), (101, notebook("03")))
    assert "with --only" in back(run, weeks(*[before] * 3), status=2)


def test_a_blank_copy_or_a_file_that_cannot_be_read_changes_no_cell(run):
    work = [(101, notebook("01")), (101, notebook("02")), (102, notebook("01", "exercises"))]
    hand_in_all("moodle", *work, (103, notebook("01")), (103, b"{"))
    told = back(run, MOODLE.format("", "3"), "--only=1", "--only=2")
    assert "01_input_output is blank" in told and "(103) was left, until all their files" in told
    assert RESULT.read_text("utf-8") == MOODLE.format("9", "3")


def test_the_only_column_is_filled_while_it_is_empty_and_must_then_be_named(run):
    hand_in_all("canvas", (101, notebook("02")))
    book = "Student,ID,Homework (5)\nPoints Possible,,10\nOne,101,{}\n"
    back(run, book.format(""))
    assert RESULT.read_text() == book.format(9)
    assert "confirm that column with --column" in back(run, book.format(7), status=2)


@pytest.mark.parametrize("lms, total", [("moodle", "10"), ("canvas", "10.5")])
def test_a_bonus_stops_at_the_maximum_only_in_moodle(run, lms, total):
    download(lms)
    Path("grades-written.csv").write_text("student,question,points\nStudent One (101),01_explain_seed,1.5\n")
    assert ("earned 10.5, and gets 10" in back(run, BOOKS[lms].format("", ""))) == (lms == "moodle")
    assert RESULT.read_text("utf-8") == BOOKS[lms].format(total, 0)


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


def test_the_gradebook_settles_a_name_that_ends_in_digits(run):
    Path("in.zip").write_bytes(zipped({"kim_2_101_5001_hw.ipynb": notebook("01")}))
    assert "could be from kim (2) or kim_2 (101). Give --gradebook" in run("in.zip", status=2)
    book = "LastName,FirstName,ID,Sheet 1 (7)\nPoints Possible,,,10\nAbsent,Student,2,\nKim,2,101,{}\n"
    assert "Absent, Student (2)" in back(run, book.format(""))
    assert RESULT.read_text() == book.format(9)


ONE_COLUMN = "Student,ID,Sheet {} (72)\nPoints Possible,,10\nOne,101,{}\n"


def test_last_weeks_column_is_not_filled_with_this_weeks_totals(run):
    Path("in.zip").write_bytes(zipped({path_in("canvas", "s", 101, "b.ipynb"): notebook("02")}))
    assert "the work is for 02_" in back(run, ONE_COLUMN.format(1, 7), status=2) and not RESULT.exists()
    back(run, ONE_COLUMN.format(1, 7), "--column", "72")
    assert RESULT.read_text() == ONE_COLUMN.format(1, 9)


@pytest.mark.parametrize("options, total", [([], 9), (["--column", "72"], 9), (["--only", "1", "--only", "2"], 8)])
def test_a_column_named_for_a_sheet_leaves_out_the_others_that_came_with_it(run, options, total):
    work = {"01.ipynb": notebook("01", mismatch="def mismatch(): NotImplementedError"), "02.ipynb": notebook("02")}
    Path("in.zip").write_bytes(zipped({path_in("canvas", "s", 101, "course.zip"): zipped(work)}))
    back(run, ONE_COLUMN.format(2, ""), *options)
    assert RESULT.read_text() == ONE_COLUMN.format(2, total)


def test_a_gradebook_from_an_earlier_run_is_pointed_out(run):
    download("canvas")
    assert "earlier run" not in run("in.zip") + back(run, CANVAS.format("", ""))
    assert "grades-gradebook.csv is from an earlier run" in run("in.zip")


def test_plain_folders_match_by_id_login_or_name_unless_two_claim_one_row(run):
    for name in ("123", "S2", "103", "Three, Student"):
        hand_in(Path("class", name), "01")
    Path("book.csv").write_text(CANVAS.format("", ""), "utf-8")
    assert "103 and Three, Student both fit it" in run("class", "--gradebook", "book.csv", status=2)
    run("class", "--gradebook", "book.csv", "--ignore", "103")
    assert RESULT.read_text("utf-8") == CANVAS.format(9, 9).replace("7.00", "9")
    Path("book.csv").write_text(CANVAS.format("", "").replace("s3", "s2"), "utf-8")
    assert "S2 could be" in run("class", "--gradebook", "book.csv", "--ignore", "103", status=2)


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
        ("moodle", MOODLE.replace("Student One", "Someone Else"), "but the download has Student One (101)"),
        ("canvas", "First name,Last name,ID number\n", "not Moodle's gradebook"),
        ("moodle", MOODLE.replace("Participant 1", "Participant 2"), "the same assignment?"),
        ("moodle", MOODLE[: MOODLE.index("so far")], "unclosed quotation mark"),
        ("canvas", CANVAS.replace("4.50", "4,50"), "line 4: the row has more cells"),
    ],
)
def test_a_gradebook_of_another_shape_is_refused_before_anything_is_written(run, lms, book, cause):
    download(lms)
    assert cause in back(run, book, status=2) and not list(Path().glob("grades*"))


def test_replacing_a_cell_changes_no_other():
    rng = random.Random(0)
    for _ in range(500):
        delimiter, column = rng.choice(",;\t|"), rng.randrange(6)
        cells = ["".join(rng.choices(['"', ",", ";", "\t", "\n", "a", " "], k=rng.randrange(4))) for _ in range(4)]
        quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(cells)
        cells += [""] * (column - 3)
        cells[column] = "9,5"
        changed = with_cell(text.getvalue(), delimiter, column, "9,5")
        assert list(csv.reader(io.StringIO(changed, newline=""), delimiter=delimiter)) == [cells]


class Term:
    """Four students, of whom two share a name and one never writes any code."""

    def __init__(self, lms, run):
        self.lms, self.run = lms, run
        self.names = {1: "Student One", 2: "Student One", 3: "학생 셋", 4: "=Four"}
        self.marks = {}  # what the instructor has given, by week and student
        self.edits = {}  # words that a student has since added to an answer

    def id(self, week, student):
        return 100 + student if self.lms == "canvas" else 100 * week + student  # Moodle's differ by assignment

    def download(self, week, students):
        files = {}
        for student in students:
            number, answer = f"0{week}", f'=Answer {week} {student}, "운"\n{self.edits.get((week, student), "")}'
            question = ["explain_seed", "explain_effort", "explain_value"][week - 1]
            file, data = (
                exercises_path(number).name,
                notebook(number, "solutions" if student < 4 else "exercises", **{question: answer}),
            )
            if student == 3:
                file, data = "work.zip", zipped({f"work/{file.upper()}": data})
            name = self.names[student] + ("_LATE" if student == 2 and self.lms == "canvas" else "")
            files[path_in(self.lms, name, self.id(week, student), file)] = data
        return files

    def gradebook(self, week):
        rows = [f"{name},{self.id(week, student)},,,,,,77" for student, name in self.names.items()]
        head = [
            "Student,ID,SIS User ID,Section,Sheet 1 (1),Sheet 2 (2),Sheet 3 (3),Quiz (4)",
            "Points Possible,,,,10,10,10,99",
        ]
        if self.lms == "moodle":
            rows = [f"Participant {self.id(week, student)},{name},,10.00," for student, name in self.names.items()]
            head = ["Identifier,Full name,Grade,Maximum Grade,Feedback comments"]
        return "\n".join(head + rows) + "\n"

    def grade(self, week, students, packed=True):
        files, place = self.download(week, students), Path(f"download {len(list(Path().glob('download*')))}")
        unpacked(Path(), {place: zipped(files)} if packed else {place / "all" / name: files[name] for name in files})
        Path("book.csv").write_text(self.gradebook(week), "utf-8")
        told = self.run(str(place), "--gradebook", "book.csv")
        column = "Grade" if self.lms == "moodle" else f"Sheet {week} ({week})"
        expected = table(Path("book.csv"))
        for student in students:
            expected[student - 5][column] = f"{9 * (student < 4) + self.marks.get((week, student), 0):g}"
        assert table(RESULT) == expected
        return told

    def mark(self, decimal=".", **style):
        """Mark each unmarked row by reading its answer, add a comment, and sort the table."""

        def fill(rows):
            for row in rows:
                week, student = int(row["answer"][9]), int(row["answer"][11])
                if not row["points"]:
                    self.marks[week, student] = (10 * week + student) / 100
                    row |= {"points": str(self.marks[week, student]).replace(".", decimal)}
                    row |= {"comment": f"On {week} {student}"}
            return sorted(rows, key=lambda row: row["answer"][11], reverse=True)

        respell(Path("grades-written.csv"), fill, **style)


@pytest.mark.parametrize("lms", BOOKS)
def test_a_term(run, lms):
    term = Term(lms, run)
    term.grade(1, [1, 2, 3])
    term.mark(encoding="cp949")
    term.grade(1, [1, 2, 3, 4], packed=False)  # with one that came late
    term.grade(2, [1, 3, 4])
    term.mark(decimal=",", delimiter=";", encoding="cp1252")
    term.names[3] = "Student Three"
    term.grade(2, [1, 2, 3, 4])
    term.grade(3, [2, 3, 4], packed=False)
    term.mark(delimiter="\t", encoding="utf-16")
    term.edits[1, 2] = "On second thoughts."
    assert f"empty it: Student One ({term.id(1, 2)}) on 01_explain_seed." in term.grade(1, [1, 2, 3, 4])
    term.grade(3, [1, 2, 3, 4])
    term.mark(encoding="utf-8", lineterminator="\n")
    for week in (1, 2, 3):
        term.grade(week, [1, 2, 3, 4])
    rows = table(Path("grades-written.csv"))
    assert len(rows) == len(term.marks) == 12
    assert all(row["comment"] == f"On {row['answer'][9:12]}" for row in rows)
