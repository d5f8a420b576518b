"""Downloads are split into students, packed or unpacked."""

from pathlib import Path

import pytest
from classes import (
    NAME,
    answers,
    says,
    unpacked,
)
from sample_class import table, zipped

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
    run("in.zip", "--gradebook", "book.csv", "--only", "1")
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


def test_an_unclear_name_of_someone_who_is_not_in_the_gradebook_stops_nobody(run):
    Path("in.zip").write_bytes(
        zipped({"kim_101_5001_20260001_hw.ipynb": says("A"), "lee_102_5002_hw.ipynb": says("B")})
    )
    Path("book.csv").write_text("Student,ID,Sheet 1 (1)\nPoints Possible,,10\nLee,102,\n")
    assert "kim (101) was graded, but is not in the gradebook" in run("in.zip", "--gradebook=book.csv", "--only=1")
