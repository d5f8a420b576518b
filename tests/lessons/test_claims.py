"""A claim that fails is an error for whoever checks the lessons. It names its sentence and its values."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from claiming import check, claims_of
from helpers import NOTEBOOKS, ROOT


@pytest.fixture
def lesson(tmp_path):
    cells = [nbformat.v4.new_code_cell("score = 6 * 7", execution_count=1, metadata={"tags": ["nbval-ignore-output"]})]
    cells += [nbformat.v4.new_markdown_cell("It scores over fifty.")]
    (tmp_path / "notebooks").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path := tmp_path / "notebooks/99_mine.ipynb")
    return path


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_every_lesson_has_claims_and_shows_none(path):
    blocks = claims_of(path).values()
    assert blocks and not [block for block in blocks if "raise AssertionError" in block]
    assert "claim(" not in path.read_text("utf-8")


@pytest.mark.parametrize(
    "claim, message",
    [
        ('after("score =")\nassert 0 < score / 2 > 50, "over fifty"', r"(?s)over fifty.*score / 2 is 21.0"),
        ('after("score =")\nassert all(x > 50 for x in [score]), "over fifty"', r"\[score\] is \[42\]"),
        ('after("score =")\nassert score, "over sixty"', "no longer says.*over sixty"),
        ('after("total =")\nassert score, "over fifty"', "0 cells"),
    ],
)
def test_a_false_or_stale_claim_says_why(lesson, tmp_path, claim, message):
    (tmp_path / "lesson99.py").write_text(claim)
    with pytest.raises(AssertionError, match=message):
        check(claims_of(lesson, tmp_path)[0], {"score": 42})


@pytest.mark.slow
def test_nbval_fails_on_it_even_where_the_output_is_not_compared(lesson, tmp_path):
    (tmp_path / "tests/claims").mkdir(parents=True)
    (tmp_path / "tests/claims/lesson99.py").write_text('after("score =")\nassert score > 50, "over fifty"')
    for name in ("conftest.py", "tests/claiming.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", lesson]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 1 and 'says "over fifty"' in run.stdout and "score is 42" in run.stdout
