"""Which of a notebook's statements are run, and when."""

import pytest
from sample_class import course_set, notebook

from totlab_grader.exercises import Cell, read_cells
from totlab_grader.programs import definitions_in, program, statements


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


def test_a_changed_demonstration_is_run_only_for_its_definitions():
    changed = notebook("01", try_reheat="choose = comb\nresults = compare({}, model, puzzles)")
    sources = [step.source for step in program(course_set("01"), tuple(read_cells(changed, "copy"))).runs[-1]]
    assert "choose = comb" in sources and not any("compare" in source for source in sources)


def test_a_demonstration_from_an_older_sheet_runs_nothing_that_needs_its_slow_lines():
    source = "choose = comb\nscores = measure()\nhalfway = scores[1:]\npairs = [halfway]\ndef f(): scores"
    kept = definitions_in(statements(Cell(id="try_old", role="", source=source, is_code=True)))
    assert [line.source for line in kept] == ["choose = comb", "def f():\n    scores"]
