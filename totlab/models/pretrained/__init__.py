"""Pretrained chat models, run in this process. Only the modules within import torch and transformers.

`model.py` is the call. It stands on `download.py` and `network.py`, which load a model; `text.py`, which turns prompts
into tokens and back; and a reader, which runs the network: `tree_reader.py`, or `row_reader.py` for a design that
cannot share beginnings. `writing.py` samples replies with either.
"""

import os
import sys

from ...errors import InputError
from ...support.libraries import lacking
from ..base import Model
from ..loading import load_model

GRANITE = "ibm-granite/granite-4.0-350m"  # the lessons' model
REVISIONS = {GRANITE: "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"}
LIBRARIES = {  # what each kind of model needs
    "hf": ["torch", "transformers"],
    "hf-int8": ["torch", "transformers", "onnx", "onnxruntime"],
}


def installed() -> bool:
    """Are torch and transformers there? One that is too old does not count."""
    return not lacking(LIBRARIES["hf"])


def require_libraries(kind: str) -> None:
    missing = lacking(LIBRARIES[kind])
    if missing:
        raise InputError(f"{kind}: needs {missing}. Run `make pretrained`, or see docs/setup.md.")


def load(name: str, device: str | None = None) -> Model:
    """`hf:<id or folder>` or `hf-int8:<id or folder>`. The device is one of PyTorch's, such as cpu, cuda or mps."""
    require_libraries(name.partition(":")[0])
    from .model import PretrainedModel

    return PretrainedModel(name, device or os.environ.get("TOTLAB_DEVICE"))


def require_switched_on() -> None:
    if os.environ.get("TOTLAB_LIVE_PRETRAINED") == "0":
        raise InputError("TOTLAB_LIVE_PRETRAINED is 0.")


def live_or(recording: str | os.PathLike[str] | Model, name: str = f"hf-int8:{GRANITE}") -> Model:
    """The live model. If that cannot be had, a line says why, and this gives the recording."""
    try:
        require_switched_on()
        return load_model(name)
    except InputError as error:
        print(f"Replaying a recording, since the model cannot run here. {error}")
        return recording if isinstance(recording, Model) else load_model(recording)


def available() -> bool:
    """Can `hf:` run the lessons' model? It is downloaded if need be. TOTLAB_LIVE_PRETRAINED=0 makes this False."""
    if not installed() or os.environ.get("TOTLAB_LIVE_PRETRAINED") == "0":
        return False
    from .download import folder_of

    try:
        folder_of(GRANITE)
    except InputError as error:
        print(f"totlab: {error}", file=sys.stderr)
        return False
    return True
