"""What holds for every sheet. Each also has a file of its own, with its ANSWERS and MISTAKES."""

import runpy
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
import sheets
from helpers import LESSONS

from totlab import methods

*SHEETS, CAPSTONE = sheets.notebooks("solutions")


@cache
def own_file(sheet):
    return runpy.run_path(Path(__file__).with_name(f"test_sheet{sheet}.py"))


def checked_in(sheet):
    """The names of a sheet's exercises that have a check."""
    names = []
    for cell in sheets.notebooks("solutions")[sheet].cells:
        if "checks.check_" in cell.source:
            name = sheets.grade_id(cell).removeprefix("check_")
            assert f"checks.check_{name}({name})" in cell.source
            names.append(name)
    return names


@pytest.mark.parametrize("name", sheets.NAMES)
def test_the_solution_passes_and_blank_or_empty_answers_do_not(name):
    assert sheets.report(name, sheets.solution(name)) == sheets.PASSED
    assert sheets.report(name, sheets.blank(name)).startswith("Not done yet")
    for lazy in (None, 0, [], "", lambda *_, **__: None):
        assert sheets.report(name, lambda *_, lazy=lazy: lazy).startswith("Given:")


@pytest.mark.slow
@pytest.mark.parametrize("sheet", SHEETS)
def test_right_answers_pass_under_other_seeds(sheet, monkeypatch):
    for answer in own_file(sheet)["ANSWERS"]:
        name = answer.__name__
        monkeypatch.setenv("TOTLAB_CHECK_SEED", "1")
        assert sheets.report(name, sheets.solution(name)) == sheets.PASSED
        monkeypatch.setenv("TOTLAB_CHECK_SEED", "학생 1")
        assert sheets.report(name, answer) == sheets.PASSED


def test_every_lesson_from_01_has_a_sheet_and_every_check_is_in_one():
    assert [path.stem for path in LESSONS[1:]] == SHEETS
    assert CAPSTONE == "capstone"
    assert [name for sheet in SHEETS for name in checked_in(sheet)] == sheets.NAMES


@pytest.mark.parametrize("sheet", SHEETS)
def test_each_check_is_tested_with_a_second_right_answer_and_two_wrong_ones(sheet):
    names = checked_in(sheet)
    assert [answer.__name__ for answer in own_file(sheet)["ANSWERS"]] == names
    mistakes = Counter(name for name, *_ in own_file(sheet)["MISTAKES"])
    assert [name for name in names if mistakes[name] < 2] == []


def test_no_answer_can_be_copied_from_a_lesson_or_the_methods():
    taught = "".join(path.read_text("utf-8") for path in LESSONS)
    assert [name for name in sheets.NAMES if f"def {name}(" in taught] == []
    assert [name for name in sheets.NAMES if hasattr(methods, name)] == []


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_sheet_has_a_few_exercises_of_rising_points_and_a_written_question(sheet):
    cells = sheets.notebooks("solutions")[sheet].cells
    graded = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("grade")]
    points = [cell.metadata.nbgrader.points for cell in graded if cell.cell_type == "code"]
    assert 3 <= len(points) <= 5
    assert points == sorted(points)
    assert len(graded) > len(points)


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def test_the_capstone_has_five_parts_to_mark_and_its_starter_is_whole():
    source = sheets.notebooks("solutions")[CAPSTONE]
    starter = sheets.notebooks("exercises")[CAPSTONE]
    assert [cell.metadata.nbgrader.points for cell in starter.cells if sheets.grade_id(cell)] == [2] * 5
    assert code_of(starter) == code_of(source), "nbval runs the solution, so the starter must have the same code"
