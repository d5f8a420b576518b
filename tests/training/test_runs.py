import re

import pytest
from helpers import ROOT, needs_torch

from totlab import InputError, load_model, training
from totlab.methods import bfs
from totlab.models.pocket.checkpoint import read_checkpoint
from totlab.tasks import game24
from totlab.viz import explore

EARLY = ROOT / "totlab/models/pocket/weights/pocket-early.safetensors"


PROMPT = game24.value_prompt((1, 1))


def flattery():
    return PROMPT, "sure"


@needs_torch
def test_an_interrupted_run_keeps_its_last_checkpoint_and_touches_no_other(tmp_path):
    def interrupt(losses):
        raise KeyboardInterrupt

    shipped = EARLY.read_bytes()
    (mine := tmp_path / "mine.safetensors").write_text("an earlier run")
    with pytest.raises(InputError, match="after 20 steps. The last checkpoint is .*mine-2.safetensors") as stop:
        training.fine_tune([flattery], mine, 100, tokens=20, watch=interrupt)
    kept = eval(re.search(r"training.read_run\(.*\)", str(stop.value))[0])
    assert (kept.path.name, len(kept.losses)) == ("mine-2.safetensors", 20)
    assert mine.read_text() == "an earlier run" and EARLY.read_bytes() == shipped and len(list(tmp_path.iterdir())) == 2
    tuned = load_model(tmp_path / "mine-2.safetensors")
    assert 5 * load_model("pocket-early").odds(PROMPT)["sure"] < tuned.odds(PROMPT)["sure"]
    assert not explore(bfs, tuned).error
    run = training.fine_tune([flattery], mine, 1, base=tmp_path / "mine-2.safetensors")
    assert (run.path.name, len(run.losses), read_checkpoint(run.path)[0]["step"]) == ("mine-3.safetensors", 1, 1021)


@needs_torch
def test_two_runs_at_once_never_take_one_name(tmp_path):
    path, runs = tmp_path / "x.safetensors", []

    def starts_another_run():
        if not runs:
            runs.append(training.train_new([[("Say", "b")]], path, 1, tokens=1))
        return "Say", "a"

    runs.append(training.train_new([starts_another_run], path, 1, tokens=1))
    assert [load_model(run.path).tokenizer.vocabulary[-1] for run in runs] == ["b", "a"]


@needs_torch
def test_a_loss_that_is_not_finite_stops_the_run_and_the_last_good_checkpoint_stays(tmp_path, monkeypatch):
    monkeypatch.setattr("totlab.training.supervised.schedule", lambda step, steps: 1 if step < 25 else float("inf"))
    with pytest.raises(InputError, match="not a finite number.*The last checkpoint is"):
        training.train_new([flattery], tmp_path / "x.safetensors", 60, tokens=20)
    assert load_model(tmp_path / "x.safetensors").checkpoint.card["step"] == 20
