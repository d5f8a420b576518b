import tomllib

import pytest
from helpers import ROOT

from totlab import InputError, load_model, training
from totlab.support import libraries


def test_the_oldest_versions_are_those_of_the_extras():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert dict(need.split(">=") for need in extras["train"]) == libraries.FOR_TRAINING
    assert dict(need.split(">=") for need in extras["pretrained"]) == libraries.FOR_INT8


@pytest.mark.parametrize("version, will_do", [("2.2.2", False), ("2.5.0a0+git1", True), ("2.11.0+cu128", True)])
def test_a_torch_that_is_too_old_counts_as_not_installed(monkeypatch, version, will_do):
    monkeypatch.delenv("TOTLAB_LIVE_TRAINING", raising=False)
    monkeypatch.setattr(libraries, "find_spec", lambda name: name == "torch")
    monkeypatch.setattr(libraries, "version", lambda name: version)
    assert training.available() == will_do
    if not will_do:
        with pytest.raises(InputError, match=r"needs torch 2.6 or later \(this is 2.2.2\), transformers"):
            load_model("hf:any/model")
