"""A pocket model in a file."""

import pytest
from helpers import ROOT
from safetensors.numpy import save_file

from totlab import InputError, load_model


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
