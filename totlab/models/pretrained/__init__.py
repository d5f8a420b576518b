"""Pretrained chat models, run in this process. Only the modules within import torch and transformers.

`model.py` is the call. It stands on `download.py` and `network.py`, which load a model; `text.py`, which turns prompts
into tokens and back; and a reader, which runs the network: `tree_reader.py`, or `row_reader.py` for a design that
cannot share beginnings. `writing.py` samples replies with either.
"""

import os
import sys

from ...errors import InputError
from ...support.libraries import FOR_FLOAT32, FOR_INT8, lacking
from ..base import Model
from ..loading import load_model

GRANITE = "ibm-granite/granite-4.0-350m"  # the lessons' model
REVISIONS = {GRANITE: "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"}


def installed() -> bool:
    """Are torch and transformers there? One that is too old does not count."""
    return not lacking(FOR_FLOAT32)


def load(name: str, device: str | None = None) -> Model:
    """`hf:<id or folder>` or `hf-int8:<id or folder>`. The device is one of PyTorch's, such as cpu, cuda or mps."""
    missing = lacking(FOR_INT8 if name.startswith("hf-int8:") else FOR_FLOAT32)
    if missing:
        raise InputError(f"{name} needs {missing}. docs/setup.md has the command for your kind of install.")
    from .model import PretrainedModel

    return PretrainedModel(name, device)


def is_switched_off() -> bool:
    return os.environ.get("TOTLAB_LIVE_PRETRAINED") == "0"


def live_or(recording: str | os.PathLike[str] | Model, name: str = f"hf-int8:{GRANITE}") -> Model:
    """The live model. If that cannot be had, a line says why, and this gives the recording."""
    if is_switched_off():
        reason = "TOTLAB_LIVE_PRETRAINED is 0."
    else:
        try:
            return load_model(name)
        except (InputError, ImportError, OSError) as error:  # the last two come from a broken install or a full disk
            reason = str(error).strip().partition("\n")[0]
    print(f"Replaying a recording, since the model cannot run here. {reason}")
    return recording if isinstance(recording, Model) else load_model(recording)


def available() -> bool:
    """Can `hf:` run the lessons' model? It is downloaded if need be. TOTLAB_LIVE_PRETRAINED=0 makes this False."""
    if not installed() or is_switched_off():
        return False
    from .download import folder_of

    try:
        folder_of(GRANITE)
    except InputError as error:
        print(f"totlab: The lessons will replay their recordings. {error}", file=sys.stderr)
        return False
    return True
