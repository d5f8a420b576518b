"""From a name to a model."""

import os
import pkgutil
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError, wrong_shape
from .base import Model
from .function import FunctionModel, as_model
from .recording import PRETRAINED, RecordedModel, record

HERE = Path(__file__).parent
WEIGHTS = {path.stem: path for path in HERE.glob("pocket/weights/*.safetensors")}
RECORDINGS = {path.name.partition(".")[0]: path for path in HERE.glob("recordings/[!.]*.json*")}
PICKLES = (".pt", ".pth", ".ckpt", ".bin", ".pkl")
CONNECTIONS: list[Callable[[], Model]] = []  # the last makes the model that `connect` last reached


def load_model(name: str | os.PathLike[str] | None = None) -> Model:
    """A model by name: a pocket model, a shipped recording, openai:<id>, hf:<id>, <module>:<factory>, or a path.

    With no name it is the model that `connect` reached, else $TOTLAB_MODEL, else pocket. If $TOTLAB_RECORD names a
    file, that model is recorded there, and so is a named model that is remote.
    """
    if name:
        model = model_named(os.fspath(name))
    elif CONNECTIONS:
        model = CONNECTIONS[-1]()
    else:
        model = model_named(os.environ.get("TOTLAB_MODEL", "").strip() or "pocket")
    path = os.environ.get("TOTLAB_RECORD")
    can_be_recorded = not isinstance(model, RecordedModel | FunctionModel)
    if path and can_be_recorded and (model.remote or not name):
        record(model, path)
    return model


def connect(name: str, base_url: str | None = None, **settings: Any) -> Model:
    """Reach a chat model from a running kernel, say which model answered, and make it what `load_model()` gives.

    If the server wants a key, a box asks for it, and it is kept only in memory. The settings are those of ChatModel.
    """
    from .chat import ChatModel, greet

    CONNECTIONS.append(greet(partial(ChatModel, name, base_url, **settings)))
    return load_model()


def model_named(name: str) -> Model:
    if name.startswith(PRETRAINED):
        from . import pretrained

        return pretrained.load(name)
    if name.startswith("openai:"):
        from .chat import ChatModel

        return ChatModel(name)
    if name in WEIGHTS or name.endswith(".safetensors"):
        from .pocket import PocketModel

        return PocketModel(WEIGHTS.get(name, name), name)
    if name in RECORDINGS or name.lower().endswith((".json", ".json.gz")):
        return RecordedModel(RECORDINGS.get(name, name))
    if name.lower().endswith(PICKLES):
        raise InputError(f"{name} looks like a pickle, which can run code when loaded. totlab reads only .safetensors.")
    if re.fullmatch(r"[\w.]+:[\w.]+", name):
        return from_factory(name)
    raise InputError(
        f"Unknown model {name!r}. Choose pocket, pocket-early, pocket-crosswords, pocket-stream, openai:<model id>, "
        "hf:<model id or folder>, <module>:<factory>, or the path of a .json recording or a .safetensors checkpoint."
    )


def from_factory(name: str) -> Model:
    """Import a module, from the current folder if it is not installed, and call one of its names with no arguments."""
    if "" not in sys.path:  # as it is in a notebook, but not in the `totlab` command
        sys.path.append("")
    try:
        factory = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot load the model {name}: {error}. For a chat server, write openai:{name}.") from None
    try:
        model = as_model(factory())
    except TypeError as error:
        raise InputError(f"{name} should take no arguments, and return a model: {error}.") from error
    if not isinstance(model, Model):
        raise wrong_shape(name, model, "a totlab.models.Model, or a function (prompts, n=1, **settings)")
    return model
