"""A pocket model in a file."""

import json
import pickle

import numpy as np
import pytest
from helpers import ROOT
from safetensors.numpy import save_file

from totlab import InputError, load_model
from totlab.models.pocket.checkpoint import read_checkpoint


def test_bad_checkpoints(tmp_path):
    (tmp_path / "junk.safetensors").write_text("junk")
    save_file({}, tmp_path / "foreign.safetensors")
    save_file({}, tmp_path / "newer.safetensors", {"totlab": '{"version": 99}'})
    for name, cause in dict(
        absent="no checkpoint", junk="not a totlab", foreign="not a totlab", newer="format 99"
    ).items():
        with pytest.raises(InputError, match=cause):
            load_model(tmp_path / f"{name}.safetensors")


def test_the_shipped_checkpoints_are_small():
    sizes = [path.stat().st_size for path in ROOT.glob("totlab/models/pocket/weights/*.safetensors")]
    assert len(sizes) == 4 and max(sizes) <= 5_000_000
    for_part_three = [
        *ROOT.glob("totlab/training/saved/*"),
        ROOT / "totlab/models/pocket/weights/pocket-stream.safetensors",
    ]
    assert sum(path.stat().st_size for path in for_part_three) < 10_000_000


EARLY = ROOT / "totlab/models/pocket/weights/pocket-early.safetensors"


@pytest.mark.parametrize(
    "weights, card, cause",
    [
        ({}, None, "some other model"),
        ({"head.weight": np.full((3, 128), np.nan, np.float32)}, {}, "not finite"),
        ({"blocks.0.up.weight": np.zeros((3, 3), np.float32)}, {}, "not a totlab checkpoint"),
        ({}, {"vocabulary": ["<end>"]}, "do not match its vocabulary"),
        ({}, {"shape": {"width": 128, "layers": 9, "heads": 4, "kv_heads": 1}}, "blocks.4"),
        ({}, {"shape": {"width": 128, "layers": 4, "heads": 0, "kv_heads": 1}}, "not a totlab checkpoint"),
        ({}, {"queries": ["("]}, "not a totlab checkpoint"),
    ],
)
def test_a_corrupt_or_foreign_checkpoint_is_refused_with_the_cause(tmp_path, weights, card, cause):
    good_card, good_weights = read_checkpoint(EARLY)
    metadata = None if card is None else {"totlab": json.dumps(good_card | card)}
    save_file(good_weights | weights, tmp_path / "x.safetensors", metadata)
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "x.safetensors")


@pytest.mark.parametrize("name, cause", [("x.pt", "pickle"), ("x.safetensors", "not a totlab checkpoint")])
def test_a_pickle_is_never_loaded(tmp_path, name, cause):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "loaded").touch, ()

    (tmp_path / name).write_bytes(pickle.dumps(Marker()))
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / name)
    assert not (tmp_path / "loaded").exists()
