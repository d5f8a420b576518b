"""What a learner sees after a crash, and in a notebook."""

import runpy

import nbformat
import pytest
import sheets
from nbclient import NotebookClient


@pytest.mark.parametrize(
    "line, error, hint",
    [
        ("return dict(ods)", "NameError", ["Hint:     Python does not know that name."]),
        ("return odds.itmes()", "AttributeError", []),
        ("return statistics.mean([])", "StatisticsError", []),
    ],
)
def test_a_crash_shows_the_learners_line_and_no_hint_of_the_case(tmp_path, line, error, hint):
    (tmp_path / "cell.py").write_text(f"import statistics\ndef reheat(odds, temperature):\n    {line}\n")
    reheat = runpy.run_path(tmp_path / "cell.py")["reheat"]
    _, raised, where, *rest = sheets.report("reheat", reheat).splitlines()
    assert raised.startswith(f"Error:    {error}")
    assert where == f"Where:    line 3 of your cell: {line}"
    assert [text.partition(" Check")[0] for text in rest] == hint


def test_in_a_notebook_blanks_get_one_line_and_a_wrong_search_is_drawn():
    cells = [cell for cell in sheets.notebooks("exercises")["05_breadth_first"].cells if cell.cell_type == "code"]
    wrong = "checks.check_bfs_on_budget(lambda root, generate, *_: generate([root])[0])"
    notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell(wrong)])
    *blanks, last = NotebookClient(notebook, allow_errors=True).execute().cells
    outputs = [output for cell in blanks for output in cell.outputs]
    errors = [output.traceback for output in outputs if output.output_type == "error"]
    assert len(errors) == 6
    for [line] in errors:
        assert line.startswith("Not done yet")
    picture, failure = last.outputs
    assert "image/png" in picture.data
    assert failure.traceback[-1].startswith("Hint:")
