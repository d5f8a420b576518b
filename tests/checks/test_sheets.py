"""Each check passes the model solution and a differently written one, and gives wrong ones the right hint."""

import ast
import re
import runpy
from collections import Counter
from functools import cache
from unittest.mock import ANY

import answers
import nbformat
import pytest
from helpers import LESSONS, ROOT
from nbclient import NotebookClient

from totlab import checks, methods

NAMES = [name.removeprefix("check_") for name in checks.__all__ if name.startswith("check_")]


@cache
def sheets(folder):
    return [nbformat.read(path, as_version=4) for path in sorted((ROOT / folder).glob("*.ipynb"))]


def grade_id(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def written(folder, name, old="", new=""):
    """A function from a notebook, with the notebook's imports, and with pieces of its source replaced."""
    [cells] = [found for sheet in sheets(folder) if name in (found := {grade_id(c): c.source for c in sheet.cells})]
    source = cells[name]
    for piece, replacement in [(old, new)] if isinstance(old, str) else zip(old, new):
        assert piece in source
        source = source.replace(piece, replacement)
    imports = [node for node in ast.parse(cells["setup"]).body if isinstance(node, ast.Import | ast.ImportFrom)]
    exec("\n".join([*map(ast.unparse, imports), source]), scope := {})
    return scope[name]


@pytest.mark.parametrize("name", NAMES)
def test_right_answers_pass_and_blank_or_empty_ones_do_not(name, capsys):
    check = getattr(checks, f"check_{name}")
    check(written("solutions", name))
    check(getattr(answers, name))
    assert capsys.readouterr() == ("Passed.\n" * 2, "")
    with pytest.raises(checks.CheckFailed, match="Not done yet"):
        check(written("exercises", name))
    for lazy in (None, 0, [], "", lambda *_, **__: None):
        with pytest.raises(checks.CheckFailed, match="Given:"):
            check(lambda *_, lazy=lazy: lazy)


@pytest.mark.parametrize("name, old, new, hint", answers.MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    with pytest.raises(checks.CheckFailed, match=re.escape(hint)):
        getattr(checks, f"check_{name}")(written("solutions", name, old, new))


@pytest.mark.parametrize("name, old, new", answers.VARIATIONS)
def test_right_variations_of_a_solution_pass(name, old, new, capsys):
    getattr(checks, f"check_{name}")(written("solutions", name, old, new))
    assert capsys.readouterr().out == "Passed.\n"


@pytest.mark.parametrize("name", answers.THIRD_ANSWERS)
def test_right_answers_by_another_algorithm_pass(name, capsys):
    getattr(checks, f"check_{name}")(answers.THIRD_ANSWERS[name])
    assert capsys.readouterr().out == "Passed.\n"


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["1", "학생 1"])
@pytest.mark.parametrize("name", NAMES)
def test_right_answers_pass_under_other_seeds(name, seed, monkeypatch, capsys):
    monkeypatch.setenv("TOTLAB_CHECK_SEED", seed)
    getattr(checks, f"check_{name}")(written("solutions", name) if seed == "1" else getattr(answers, name))
    assert capsys.readouterr().out == "Passed.\n"


@pytest.mark.parametrize("name", ["reheat", "pour", "rules_first", "gap_interval", "brief_reward", "normal_form"])
def test_a_table_of_the_usual_inputs_fails_under_another_seed(name, monkeypatch):
    check, table = getattr(checks, f"check_{name}"), {}
    monkeypatch.delenv("TOTLAB_CHECK_SEED", raising=False)
    check(lambda *inputs: table.setdefault(repr(inputs), getattr(answers, name)(*inputs)))
    check(lambda *inputs: table[repr(inputs)])
    monkeypatch.setenv("TOTLAB_CHECK_SEED", "unseen")
    with pytest.raises(checks.CheckFailed, match="KeyError"):
        check(lambda *inputs: table[repr(inputs)])


@pytest.mark.parametrize("kind", [object, list, tuple, dict, str, float])
def test_a_result_that_equals_anything_never_passes(kind):
    agreeable = type("Agreeable", (kind,), {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__hash__": None})
    for name in NAMES:
        for result in (agreeable(), [agreeable()], (agreeable(), agreeable()), lambda *_, **__: agreeable()):
            with pytest.raises(checks.CheckFailed, match="Given:"):
                getattr(checks, f"check_{name}")(lambda *_, result=result: result)


def test_items_that_equal_anything_do_not_pass_either():
    with pytest.raises(checks.CheckFailed, match="Given:"):
        checks.check_separate_costs(lambda totals: [ANY for _ in totals])


def failure(check, function):
    with pytest.raises(checks.CheckFailed) as caught:
        check(function)
    return str(caught.value).splitlines()


def test_the_smallest_random_case_that_fails_is_shown_and_the_others_print_nothing(capsys):
    failed = []

    def noisy(search):
        print(search)
        failed.extend([search] if "12" in search else [])
        return answers.surviving(search)

    checks.check_surviving(noisy)
    assert len(failed) > 20 and "12" not in capsys.readouterr().out
    given, *_ = failure(checks.check_surviving, lambda search: ["?"] if "12" in search else answers.surviving(search))
    assert len(given) == len("Given:    search=") + min(len(repr(search)) for search in failed)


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
    _, raised, where, *rest = failure(checks.check_reheat, runpy.run_path(tmp_path / "cell.py")["reheat"])
    assert raised.startswith(f"Error:    {error}") and where == f"Where:    line 3 of your cell: {line}"
    assert [text.partition(" Check")[0] for text in rest] == hint


def test_an_interval_that_is_drawn_with_replacement_is_not_told_to_be():
    for old, new in [("k=len(gaps))) / len(gaps)", "k=100)) / 100"), ("0.025", "0.25"), ("0.975", "0.5")]:
        assert (
            "replacement" not in failure(checks.check_gap_interval, written("solutions", "gap_interval", old, new))[-1]
        )


def test_a_search_that_never_ends_is_stopped():
    def endless(root, generate, *_):
        while True:
            generate([root])

    assert "does not end" in failure(checks.check_best_child_first, endless)[1]


def test_every_lesson_from_01_has_exercises_of_its_own():
    names = [path.name for path in sorted(ROOT.glob("solutions/*.ipynb"))]
    assert names == [*(path.name for path in LESSONS[1:]), "17_capstone.ipynb"]
    mistakes, taught = Counter(name for name, *_ in answers.MISTAKES), "".join(p.read_text("utf-8") for p in LESSONS)
    assert [name for name in NAMES if mistakes[name] < 2 or f"def {name}(" in taught or hasattr(methods, name)] == []
    for sheet in sheets("solutions")[:-1]:
        graded = [cell for cell in sheet.cells if cell.metadata.get("nbgrader", {}).get("grade")]
        points = [cell.metadata.nbgrader.points for cell in graded if cell.cell_type == "code"]
        assert 3 <= len(points) <= 5 and points == sorted(points) and len(graded) > len(points)
    assert [grade_id(c) for s in sheets("solutions") for c in s.cells if "checks.check_" in c.source] == [
        f"check_{name}" for name in NAMES
    ]


@pytest.mark.slow
def test_the_capstone_has_five_parts_to_mark_and_its_starter_is_whole():
    source, starter = sheets("solutions")[-1], sheets("exercises")[-1]
    assert [cell.metadata.nbgrader.points for cell in starter.cells if grade_id(cell)] == [2] * 5
    code = [[cell.source for cell in book.cells if cell.cell_type == "code"] for book in (source, starter)]
    assert code[0] == code[1], "nbval runs the solution, so the starter must have the same code"


def test_in_a_notebook_blanks_get_one_line_and_a_wrong_search_is_drawn():
    cells = [cell for cell in sheets("exercises")[4].cells if cell.cell_type == "code"]
    wrong = "checks.check_bfs_on_budget(lambda root, generate, *_: generate([root])[0])"
    notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell(wrong)])
    *blanks, last = NotebookClient(notebook, allow_errors=True).execute().cells
    errors = [output.traceback for cell in blanks for output in cell.outputs if output.output_type == "error"]
    assert len(errors) == 6 and all(len(lines) == 1 and lines[0].startswith("Not done yet") for lines in errors)
    assert "image/png" in last.outputs[0].data and last.outputs[1].traceback[-1].startswith("Hint:")
