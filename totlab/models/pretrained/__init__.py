"""Pretrained chat models, run in this process. Only the modules within import torch and transformers."""

import os
from importlib.metadata import version
from importlib.util import find_spec

from ...errors import InputError
from ..base import Model

GRANITE = "ibm-granite/granite-4.0-350m"  # the lessons' model
REVISIONS = {GRANITE: "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"}


def installed() -> bool:
    """An older transformers, such as one that came with Colab, does not count."""
    found = find_spec("torch") and find_spec("transformers")
    return bool(found) and [int(part) for part in version("transformers").split(".")[:2]] >= [5, 27]


def available() -> bool:
    """May the lessons run the model? TOTLAB_LIVE_PRETRAINED=0 makes them use their recordings."""
    return installed() and os.environ.get("TOTLAB_LIVE_PRETRAINED") != "0"


def load(name: str) -> Model:
    if not installed():
        raise InputError(f"{name} needs torch and transformers 5.27+. Run `make pretrained`, or see docs/setup.md.")
    from .model import PretrainedModel

    return PretrainedModel(name)
