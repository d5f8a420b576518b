"""The options that `solve` and `bench` share, and how they reach a method and its model."""

import inspect
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

from ..errors import InputError
from ..experiment import Method
from ..models import Model, PocketModel, load_model
from ..models.pretrained import GRANITE


def add_shared_options(parser: ArgumentParser) -> None:
    names = "pocket, pocket-early, openai:<model id>, hf:<model id>, <module>:<factory> or a file"
    parser.add_argument("--model", help=f"{names} (default: $TOTLAB_MODEL, else pocket)")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def with_settings(method: Callable[..., Any], settings: dict[str, Any]) -> Method:
    """A method, with each of the settings that it has a parameter for."""
    wanted = list(inspect.signature(method).parameters)[2:]  # after the model and the root
    return partial(method, **{name: settings[name] for name in wanted if name in settings})


def models_for(task: Any, methods: list[str], named: Model) -> dict[str, Model]:
    """The model for each method. On the command line, `pocket` stands for the pocket model that knows its prompts."""
    if isinstance(named, PocketModel) and not hasattr(task, "POCKETS"):
        raise InputError(f"A pocket model cannot read English. Add --model hf:{GRANITE}, or name a chat model.")
    if named.name != "pocket":
        return dict.fromkeys(methods, named)
    loaded = {"pocket": named}
    for pocket in {task.POCKETS[method] for method in methods} - {"pocket"}:
        loaded[pocket] = load_model(pocket)
    return {method: loaded[task.POCKETS[method]] for method in methods}
