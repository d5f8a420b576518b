"""Downloads are split into students, packed or unpacked, and a bad file costs only its author."""

import json
import os
import random
from pathlib import Path

import pytest
from classes import course_set, hand_in, notebook, table, unpacked, without_kernels, wrong, zipped  # noqa: F401
from helpers import LESSONS, ROOT

from totlab import InputError
from totlab.cli.course import copy_course
from totlab_grader import archives, submissions
from totlab_grader.archives import open_download

NAME = "01_input_output.ipynb"


def says(answer):
    return notebook("01", explain_seed=answer)


def answers():
    return {row["student"]: row["answer"] for row in table(Path("grades-written.csv"))}


CANVAS = {
    f"onestudent_101_9001_{NAME}": says("Early."),
    "onestudent_LATE_101_10002_01_input_output-1.ipynb": says("A"),
    "onestudent_102_9003_HOMEWORK.IPYNB": says("B"),
    "de_la_three_late_103_9004_work.ZIP": zipped({"in/more.zip": zipped({NAME: says("C")}), "__MACOSX/._a.ipynb": "?"}),
    f"_104_9005_{NAME}": says("D"),
    "five_105_9006_essay.pdf": b"%PDF",
}
MOODLE = {
    f"Student One_101_assignsubmission_file/{NAME}": says("A"),
    "Student One_101_assignsubmission_onlinetext/onlinetext.html": b"<p>",
    f"Student One_102_assignsubmission_file_/{NAME}": says("B"),
    "학생_3_103_ASSIGNSUBMISSION_FILE/Work.zip": zipped({f"x_1_2_{NAME}": says("C")}),
    f"Four_104_assignsubmission_file_{NAME}": says("D"),
}
FOLDERS = {
    f"kim/hw_2024_01_{NAME}": says("A"),
    f"Kim 2/a/b/hw_2024_01_{NAME}": says("B"),
    "lee_2024_01_x/work.zip": zipped({NAME: says("C")}),
    "park.zip": zipped({NAME: says("D")}),
}
LAYOUTS = {
    "canvas": (
        CANVAS,
        {"onestudent (101)": "A", "onestudent (102)": "B", "de_la_three (103)": "C", " (104)": "D", "five (105)": ""},
    ),
    "moodle": (MOODLE, {"Student One (101)": "A", "Student One (102)": "B", "학생_3 (103)": "C", "Four (104)": "D"}),
    "folders": (FOLDERS, {"kim": "A", "Kim 2": "B", "lee_2024_01_x": "C", "park": "D"}),
}


@pytest.mark.parametrize("wrapper", ["", "submissions/", "a/b/"])
@pytest.mark.parametrize("form", ["zip", "folder", "zip in a folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_gets_their_own_work(run, layout, form, wrapper):
    files, expected = LAYOUTS[layout]
    files = {wrapper + name: data for name, data in files.items()} | {"__MACOSX/a/._b.ipynb": b"", "notes.txt": b""}
    packed = {"zip": {"in": zipped(files)}, "zip in a folder": {"in/all.zip": zipped(files)}}
    unpacked(Path(), packed.get(form) or {f"in/{name}": data for name, data in files.items()})
    options = []
    if layout == "folders" and (wrapper or form == "zip in a folder"):  # which one student's drafts look like, too
        assert "--student-depth" in run("in", status=2)
        if form == "zip in a folder":
            return
        options = ["--student-depth", str(1 + wrapper.count("/"))]
    run("in", *options)
    assert answers() == expected


def test_late_and_repeated_files_are_reported(run):
    Path("in.zip").write_bytes(zipped(CANVAS))
    told = run("in.zip")
    assert f"01_input_output-1.ipynb was graded as 01_input_output, and not {NAME}" in told
    late = [row["student"] for row in table(Path("grades-totals.csv")) if row["late"] == "yes"]
    assert late == ["de_la_three (103)", "onestudent (101)"]


@pytest.mark.parametrize(
    "paths, depth, students",
    [
        (["HW_1_20260001_kim.zip", "HW_1_20260002_lee.zip"], 1, ["HW_1_20260001_kim", "HW_1_20260002_lee"]),
        (["hw_1_20260001_kim.zip", "work_1_20260002_lee.zip"], 1, ["hw_1_20260001_kim", "work_1_20260002_lee"]),
        (["kim.ipynb", "lee.ipynb"], 1, ["kim", "lee"]),
        (["kim_2024_01_a.ipynb", "lee_2024_01_a.ipynb"], 1, ["kim_2024_01_a", "lee_2024_01_a"]),
        (["class/kim.ipynb", "class/lee.ipynb"], 2, ["kim", "lee"]),
        (["class/kim/a.ipynb", "class/lee/a.ipynb"], 2, ["kim", "lee"]),
        (["kim/draft/a.ipynb", "kim/final/a.ipynb"], 1, ["kim"]),
    ],
)
def test_a_layout_that_could_mean_two_things_stops_until_the_depth_is_given(run, paths, depth, students):
    files = {path: zipped({NAME: says("A")}) if path.endswith(".zip") else says("A") for path in paths}
    Path("in.zip").write_bytes(zipped(files))
    assert "--student-depth" in run("in.zip", status=2) and not list(Path().glob("grades*"))
    run("in.zip", "--student-depth", str(depth))
    assert list(answers()) == students


@pytest.mark.parametrize("paths", [("class/kim/a.ipynb", "class/lee/a.ipynb"), ("kim/draft/a.ipynb", "kim/b.ipynb")])
def test_a_gradebook_shows_which_folders_are_students(run, paths):
    Path("in.zip").write_bytes(zipped(dict.fromkeys(paths, says("A"))))
    Path("book.csv").write_text("Student,ID,SIS Login ID,Sheet 1 (1)\nPoints Possible,,,10\nA,1,kim,\nB,2,lee,\n")
    run("in.zip", "--gradebook", "book.csv")
    assert list(answers()) == (["kim", "lee"] if "class" in paths[0] else ["kim"])


def test_an_anonymous_download_has_one_student_for_each_code(run):
    names = [f"anon_aAaA1_900001_{NAME}", "LATE_anon_aaaa1_900002_homework.ipynb", "anon_12345_900003_7_mine.ipynb"]
    Path("in.zip").write_bytes(zipped({name: says(letter) for name, letter in zip(names, "ABC")}))
    run("in.zip")
    assert answers() == {"anon_aAaA1": "A", "anon_aaaa1": "B", "anon_12345": "C"}


@pytest.mark.parametrize("name", ["kim_2_LATE_101_5001_7_8_hw.ipynb", "kim_2_3_LATE_101_5001_hw.ipynb"])
def test_the_mark_for_lateness_shows_where_a_name_ends(run, name):
    Path("in.zip").write_bytes(zipped({name: says("A"), "lee_102_5002_11_your_own_problem.ipynb": says("B")}))
    run("in.zip")
    assert answers() == {f"{name.partition('_LATE')[0]} (101)": "A", "lee (102)": "B"}


def test_of_two_copies_the_newer_is_graded_and_a_tie_stops_the_run(run):
    unpacked(Path("class"), {f"kim/draft/{NAME}": says("A"), f"kim/final/{NAME}": says("B"), f"lee/{NAME}": says("C")})
    assert f"'kim/draft/{NAME}' and 'kim/final/{NAME}' differ" in run("class", status=2)
    run("class", "--ignore", "kim/final")
    assert answers()["kim"] == "A"
    os.utime(f"class/kim/draft/{NAME}", (10**9, 10**9))
    run("class")
    assert answers()["kim"] == "B"


def merged(*notebooks, metadata=True):
    cells = [cell if metadata else cell | {"metadata": {}} for data in notebooks for cell in json.loads(data)["cells"]]
    return json.dumps({"cells": cells}).encode()


@pytest.mark.parametrize("metadata", [True, False])
def test_a_notebook_is_one_set_whatever_is_pasted_into_it(run, metadata):
    first, second = (json.loads(notebook(number))["cells"] for number in ("01", "02"))
    for name, cells in {"titled": second + first[1:], "untitled": second[1:] + first[-6:]}.items():
        unpacked(Path("class", name), {NAME: merged(json.dumps({"cells": cells}), metadata=metadata)})
    unpacked(Path("class/both"), {NAME: merged(notebook("01"), notebook("02"), metadata=metadata)})
    assert "mixes 01_input_output and 02_" in run("class")
    assert [(row["total"], row["max_total"]) for row in table(Path("grades.csv"))] == [("0", "9"), *[("9", "9")] * 2]
    assert "mixes" not in run("class", "--only", "2")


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


@pytest.mark.parametrize(
    "files, count",
    [
        ({f"kim/{NAME}": says("A"), f"KIM/{NAME}": says("B"), f"k:m/{NAME}": says("C"), f"k?m/{NAME}": says("D")}, 4),
        ({f"kim/exercises/{NAME}": says("A"), f"kim/notebooks/{NAME}": b"{}"}, 1),
        ({f"{name}/{NAME}": says(name) for name in ("one", "two", "solutions")}, 3),
        ({f"{'학' * 200}{i}/{NAME}": says(f"{i}") for i in (1, 2)}, 2),
    ],
)
def test_two_students_are_never_graded_as_one_nor_one_as_two(run, files, count):
    Path("in.zip").write_bytes(zipped(files))
    run("in.zip")
    assert len(answers()) == len(set(answers().values())) == count
    assert len({path.name.lower() for path in Path("grades-feedback").glob("*.txt")}) == count


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_names_in_a_zip_that_does_not_say_its_encoding(run, encoding):
    name = "학생 하나".encode(encoding)
    Path("in.zip").write_bytes(zipped({f"{'#' * len(name)}\\{NAME}": says("A")}).replace(b"#" * len(name), name))
    run("in.zip")
    assert answers() == {"학생 하나": "A"}


def test_a_notebook_is_found_by_its_contents_among_copies_and_lessons(run):
    hand_in(Path("class/renames/work"), "01", name="01_input_output (1).ipynb")
    hand_in(Path("class/renames"), "01", "exercises")
    unpacked(Path("class/renames"), {"lesson.ipynb": LESSONS[1].read_bytes()})
    unpacked(Path("class/clone"), {f"solutions/{NAME}": (ROOT / "solutions" / NAME).read_bytes()})
    hand_in(Path("class/clone/exercises"), "01", "exercises", explain_seed="Luck.")
    assert f"work/01_input_output (1).ipynb was graded as 01_input_output, and not {NAME}" in run("class")
    assert [row["total"] for row in table(Path("grades.csv"))] == ["0", "9"] and answers()["clone"] == "Luck."


def cell(kind, source):
    return {"cell_type": kind, "metadata": {}, "source": source}


def in_question(cells):
    cells[-2]["source"] = "".join(cells[-2]["source"]) + "\n\nMere luck."


def in_reworded_question(cells):
    cells[-2]["source"] = "An older wording. Mere luck."


EDITS = {
    "in the question's cell": in_question,
    "in an older question's cell": in_reworded_question,
    "in a new cell": lambda cells: cells.append(cell("markdown", "Mere luck.")),
    "in a raw cell": lambda cells: cells.append(cell("raw", "Mere luck.")),
    "in a code cell": lambda cells: cells.append(cell("code", "# Mere luck.")),
    "in place of its cell": lambda cells: cells.__setitem__(-1, cell("markdown", "Mere luck.")),
    "above the question": lambda cells: cells.insert(-2, cell("markdown", "Mere luck.")),
    "as a comment at the top": lambda cells: cells.insert(1, cell("code", "# Mere luck.")),
}


@pytest.mark.parametrize("where", EDITS)
def test_the_marker_is_sent_to_an_answer_wherever_it_was_typed(run, where):
    book = json.loads(says("YOUR ANSWER HERE"))
    EDITS[where](book["cells"])
    unpacked(Path("class"), {f"one/{NAME}": json.dumps(book).encode(), f"two/{NAME}": says("YOUR ANSWER HERE")})
    run("class")
    assert "Mere luck." in answers()["one"] and answers()["two"] == ""
    assert [row["unmarked"] for row in table(Path("grades-totals.csv"))] == ["1", "0"]


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]


GOOD = zipped({f"one/{NAME}": says("A")})
BAD_ZIPS = {
    "is not a zip": GOOD[:-30],
    "is damaged, at one/": flipped(GOOD, 500),
    "outside its own folder: '../escaped": zipped({f"../escaped/{NAME}": says("A")}),
    "outside its own folder: 'a/../../": zipped({f"a\\..\\..\\{NAME}": says("A")}),
    "outside its own folder: '/": zipped({f"/escaped/{NAME}": says("A")}),
    "outside its own folder: 'C:": zipped({f"C:\\{NAME}": says("A")}),
    "unpacks to more than 2 MB": zipped({f"one/{NAME}": bytes(2_000_001)}),
    "has a password": GOOD.replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1").replace(
        b"PK\1\2\x14\0\x14\0\0", b"PK\1\2\x14\0\x14\0\1"
    ),
}


@pytest.mark.parametrize("cause", BAD_ZIPS)
def test_a_bad_download_is_refused_and_a_students_bad_zip_costs_only_them(run, monkeypatch, cause):
    monkeypatch.setattr(archives, "MOST_UNPACKED", 2_000_000)
    Path("in.zip").write_bytes(BAD_ZIPS[cause])
    assert cause in run("in.zip", status=2)
    assert [path.name for path in Path().iterdir()] == ["in.zip"]
    Path("in.zip").write_bytes(zipped({"a_1_1_work.zip": BAD_ZIPS[cause], f"b_2_2_{NAME}": says("B")}))
    assert cause in run("in.zip") and answers() == {"a (1)": "", "b (2)": "B"}


def test_work_that_cannot_be_read_is_not_passed_over_in_silence(run):
    files = {f"one_101_1_{NAME}": notebook("01"), "two_102_2_work.pdf": b"%PDF", "three_103_3_work.zip": b"cut"}
    Path("in.zip").write_bytes(zipped(files))
    told = run("in.zip")
    assert "two (102): No exercise was found in work.pdf. Only notebooks and zips are read." in told
    assert "three (103): work.zip is damaged" in told


def test_one_notebook_is_not_called_a_damaged_zip(run):
    Path(NAME).write_bytes(notebook("01"))
    assert "is one notebook" in run(NAME, status=2)


def test_limits_on_one_students_files(run, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_READ", 1_200_000)
    monkeypatch.setattr(submissions, "MOST_FILES", 5)
    files = {"huge/big.ipynb": bytes(1_200_001), f"huge/{NAME}": says("A"), f"wordy/{NAME}": says("a" * 1_000_000)}
    files |= {f"many/{i}.ipynb": b"{}" for i in range(6)}
    Path("in.zip").write_bytes(zipped(files))
    told = run("in.zip")
    assert "big.ipynb was not read" in told and "1,000,000 characters" in told and "many: Only 5 notebooks" in told
    assert answers() == {"huge": "A", "many": "", "wordy": ""}


def test_random_damage_to_a_zip_gives_the_same_files_or_a_refusal(tmp_path):
    rng, data = random.Random(0), zipped({"one/a.ipynb": b"a" * 99, "two/b.ipynb": b"b" * 99})
    refused = 0
    for _ in range(300):
        (tmp_path / "in.zip").write_bytes(flipped(data, rng.randrange(len(data))))
        try:
            files = open_download(tmp_path / "in.zip")
            assert [(file.path, file.read()[:1]) for file in files] == [("one/a.ipynb", b"a"), ("two/b.ipynb", b"b")]
        except InputError:
            refused += 1
    assert refused > 100
