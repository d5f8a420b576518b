"""A run of training and its checkpoint: where it starts, the loop that saves it, and reading it back."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..models import PocketModel, load_model
from ..models.pocket.checkpoint import Checkpoint, write_checkpoint

if TYPE_CHECKING:
    from .trainer import Trainer

PACKAGE = Path(__file__).resolve().parent.parent
Watch = Callable[[list[float]], None]  # is given the losses or rewards so far


class Run(NamedTuple):
    path: Path
    losses: list[float]

    @property
    def rewards(self) -> list[float]:
        """The same list, by the name that it has after `reinforce`."""
        return self.losses


def read_run(path: str | os.PathLike[str]) -> Run:
    """The run that wrote a checkpoint, as far as it got."""
    card = PocketModel(path).checkpoint.card
    return Run(Path(path), card.get("curve", []))


def run_and_save(trainer: "Trainer", points: Iterable[float], path: Path, steps: int, every: int, watch: Watch) -> Run:
    """The training loop. Each of `points` is the loss or reward of one more step. If it stops, say what is left."""
    curve: list[float] = []
    saved = False
    try:
        for point in points:
            curve.append(point)
            if len(curve) % every == 0 or len(curve) == steps:
                if not saved:
                    path = reserve(path)
                trainer.card["curve"] = [round(point, 3) for point in curve]
                write_checkpoint(trainer.checkpoint(), path)
                saved = True
                watch(curve)
    except (KeyboardInterrupt, InputError) as error:
        cause = str(error) if isinstance(error, InputError) else f"Interrupted after {len(curve)} steps."
        if not saved:
            raise InputError(f"{cause} No checkpoint had been saved yet.") from error
        advice = f"To go on with it as the run, use training.read_run({str(path)!r})."
        raise InputError(f"{cause} The last checkpoint is {path}. {advice}") from error
    return Run(path, curve)


def checkpoint_of(base: str | os.PathLike[str]) -> Checkpoint:
    model = load_model(base)
    if not isinstance(model, PocketModel):
        raise InputError(f"Only a pocket model can be trained, and {model.name} is not one.")
    return model.checkpoint


def checked_path(name: str | os.PathLike[str]) -> Path:
    """Where a run may save its checkpoint. The folder is made now, so that a bad path wastes no training."""
    path = Path(name).expanduser()
    if path.suffix != ".safetensors":
        raise InputError(f"A checkpoint's name must end in .safetensors, and {path.name} does not.")
    if PACKAGE in path.resolve().parents:
        raise InputError(f"{path} is inside totlab, where the shipped models are. Name a place of your own.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def reserve(path: Path) -> Path:
    """Create an empty file at the first free one of name, name-2, name-3..., so that no other run can take it."""
    candidate = path
    number = 1
    while True:
        try:
            candidate.touch(exist_ok=False)
            return candidate
        except FileExistsError:
            number += 1
            candidate = path.with_stem(f"{path.stem}-{number}")
