"""Our own runs of lessons 10 and 12 to 14, for readers without PyTorch. scripts/record_training.py makes them."""

import json
from pathlib import Path
from typing import Any

from ..errors import InputError, name_of
from .runs import read_run
from .torch_setup import available, how_to_train

SAVED = Path(__file__).with_name("saved")


def saved_run(name: str, made_by: object = None) -> Any:
    """A `Run`, or a dictionary of figures if we kept no checkpoint.

    `made_by` is the function that would train it live, or a list of such functions. They are named as not run.
    """
    files = {path.stem: path for path in sorted(SAVED.iterdir())}
    if name not in files:
        raise InputError(f"There is no saved run {name!r}. Choose from {', '.join(files)}.")
    if made_by is not None:
        say_what_was_not_run(made_by)
    if files[name].suffix == ".json":
        return json.loads(files[name].read_text("utf-8"))
    return read_run(files[name])


def committed_run(made_by: object = None) -> Any:
    """The saved run "fine-tuning": the losses of two training mixes, and which puzzles each solved."""
    return saved_run("fine-tuning", made_by)


def say_what_was_not_run(made_by: object) -> None:
    parts = made_by if isinstance(made_by, list) else [made_by]
    names = [name_of(part) for part in parts if callable(part)]
    print(f"This is our saved run, and no edit changes it. Not run for it: your {', '.join(names) or 'code'}.")
    if not available():
        print(how_to_train())
