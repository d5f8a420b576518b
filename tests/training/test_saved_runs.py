"""A saved run is always labelled as ours, whatever the reader's code."""

import re
from functools import partial

import nbformat
import pytest
from helpers import ROOT

from totlab import InputError, training

# For each lesson, the names through which a cell can reach a saved run.
RESTING = {
    "10": "losses scores",
    "12": "first player games model curves last_points searched",
    "13": "run trained",
    "14": "honest was now reinforced hacked cheater searcher old new",
}


def step_example():
    raise AssertionError("It must not be run.")


def test_the_functions_that_were_not_run_are_named(capsys):
    run = training.saved_run("pancake-player", made_by=[step_example, partial(sorted, []), 0, [1, 2]])
    said = capsys.readouterr().out
    assert "our saved run, and no edit changes it. Not run for it: your step_example, sorted." in said
    assert "your instructor can switch it on" in said
    assert run == training.saved_run("pancake-player") and len(run.losses) == 1200


def test_a_reader_without_torch_is_told_how_to_get_it(monkeypatch, capsys):
    monkeypatch.delenv("TOTLAB_LIVE_TRAINING")
    monkeypatch.setattr("totlab.training.torch_setup.lacking", lambda needed: "torch")
    training.saved_run("reinforced", made_by=step_example)
    assert "needs PyTorch. Install it as docs/setup.md" in capsys.readouterr().out


def test_committed_run_keeps_its_figures(capsys):
    marks = training.committed_run(made_by=step_example)["marks"]
    assert [sum(marks[mix]["ToT"]) for mix in marks] == [37, 23, 72]
    assert "your step_example" in capsys.readouterr().out


def test_an_unknown_run_gets_the_list():
    with pytest.raises(InputError, match="no saved run 'mine'. Choose from fine-tuning, hacked, "):
        training.saved_run("mine")


@pytest.mark.parametrize("number, names", RESTING.items())
def test_every_result_that_rests_on_a_saved_run_says_so(number, names):
    [path] = ROOT.glob(f"notebooks/{number}_*.ipynb")
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    first = next(i for i, cell in enumerate(cells) if "saved_run(" in cell.source)
    checked = 0
    for cell in cells[first:]:
        rests_on_it = set(re.findall(r"\w+", cell.source)) & set(names.split())
        shown = "".join(output.get("text") or output.data.get("text/plain", "") for output in cell.outputs)
        if rests_on_it and shown.startswith("<widget"):
            assert "{SOURCE}" in cell.source
        elif rests_on_it and shown.strip():
            assert "our saved run" in shown and "no edit changes" in shown, cell.source
            checked += 1
    assert checked >= 2
