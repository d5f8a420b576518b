"""Without PyTorch, a lesson shows a saved run only to a reader who has the code that made it."""

import ast
import runpy

import nbformat
import pytest
from helpers import ROOT

from totlab import InputError, training

CHEAP = {"pocket", "early", "winnable", "puzzles", "training_puzzles", "task", "rng", "mixes"}
CHEAP |= {"LIVE", "SOURCE", "SEED", "Ask", "Reward"}


def is_definition(statement):
    if isinstance(statement, ast.Assign):
        return {name.id for name in ast.walk(statement.targets[0]) if isinstance(name, ast.Name)} <= CHEAP
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef)


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    """Run an edited lesson's definitions and then those of its cells that hold `marker`, and return its names."""
    monkeypatch.setenv("TOTLAB_LIVE_TRAINING", "0")

    def run(number, marker, old="", new=""):
        notebook = nbformat.read(next(ROOT.glob(f"notebooks/{number}_*.ipynb")), as_version=4)
        cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        last = max(i for i, cell in enumerate(cells) if marker in cell)
        parts = []
        for cell in cells[: last + 1]:
            kept = [one for one in ast.parse(cell).body if marker in cell or is_definition(one)]
            parts += [ast.get_source_segment(cell, statement) for statement in kept]
        assert old in (program := "\n".join(parts))
        (path := tmp_path / "lesson.py").write_text(program.replace(old, new) if old else program, "utf-8")
        return runpy.run_path(path, run_name="__main__")

    return run


@pytest.mark.parametrize(
    "number, marker, old, new, changed",
    [
        (14, "honest = ", "(reward - mean(rewards))", "(mean(rewards) - reward)", "advantages"),
        (14, "honest = ", "steps=40", "steps=4", "train or its arguments"),
        (14, "honest = ", "seed: int = 0", "seed: int = 1", "train or its arguments"),
        (14, "hacked = ", 'reply.endswith("= 24")', "correct(puzzle, reply)", "train or its arguments"),
        (14, "hacked = ", "reward=looks_right", "reward=correct", "train or its arguments"),
        (13, "made_by", 'text.append(with_state("back", here))', "", "write_out"),
        (13, "made_by", "game24.training_puzzles()", "game24.training_puzzles()[:50]", "winnable"),
        (12, '"pancake-player"', "steps=1200", "steps=100", "train_player or its arguments"),
        (12, '"pancake-player"', "thoughts[done]", "thoughts[0]", "step_example"),
        (10, "made_by", "SEED = 0", "SEED = 1", "a setting"),
        (10, "made_by", "rng.random() < 0.5", "False", "some_state"),
        (10, "made_by", "breadth=2", "breadth=5", "solved_by or its arguments"),
    ],
)
def test_an_edit_hides_the_saved_run_and_is_named(lesson, capsys, number, marker, old, new, changed):
    with pytest.raises(InputError, match=f"You changed: {changed}. .* your instructor can switch it on"):
        lesson(number, marker, old, new)
    assert not any(sign in capsys.readouterr().out for sign in "%±")


@pytest.mark.parametrize(
    "old, new", [("linewidth=0.7", "linewidth=2"), ("scores += rewards", "scores += rewards  # all")]
)
def test_a_comment_or_another_chart_is_no_change(lesson, old, new):
    assert lesson(14, "honest = ", old, new)["honest"] == training.saved_run("reinforced")


def test_a_refused_run_replaces_the_one_before_and_says_how_to_train(monkeypatch):
    monkeypatch.delenv("TOTLAB_LIVE_TRAINING", raising=False)
    run = training.saved_run("reinforced", made_by=print)
    with pytest.raises(InputError, match="needs PyTorch. Install it as docs/setup.md"):
        _ = run.path


def test_the_audit_of_an_honest_reward_finds_no_cheat(lesson, capsys, pocket):
    names = lesson(14, "def audit", "game24.held_out_puzzles()", "game24.held_out_puzzles()[:3]")["audit"].__globals__
    before = names["sampled"](pocket, names["game24"].cot_prompt, 8)
    names.update(before=before, was={1: training.pass_at(1, before, names["correct"])})
    names["audit"](pocket, names["correct"])
    assert capsys.readouterr().out.count("(+0.0 ± 0.0 points)") == 2
