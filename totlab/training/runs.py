"""Whole runs of training: from nothing or from a checkpoint, saving as they go."""

import os
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import InputError, require_count
from ..models import PocketModel, load_model
from ..models.pocket.checkpoint import Checkpoint, write_checkpoint
from ..support.libraries import FOR_TRAINING, is_older, lacking
from ..support.progress import progress
from .examples import Group
from .sources import Batches, Source

if TYPE_CHECKING:
    from .trainer import Trainer

Watch = Callable[[list[float]], None]


class Run(NamedTuple):
    path: Path
    losses: list[float]

    @property
    def rewards(self) -> list[float]:
        """The same list, by the name that it has after `reinforce`."""
        return self.losses


def available() -> bool:
    """Is PyTorch installed, and live training not switched off with TOTLAB_LIVE_TRAINING=0?"""
    return os.environ.get("TOTLAB_LIVE_TRAINING") != "0" and not lacking(FOR_TRAINING)


def how_to_train() -> str:
    if os.environ.get("TOTLAB_LIVE_TRAINING") == "0":
        return "Training is switched off by TOTLAB_LIVE_TRAINING=0. On a class's hub, your instructor can switch it on."
    if is_older("torch", FOR_TRAINING["torch"]):
        return f"Training needs {lacking(FOR_TRAINING)}. Upgrade it as docs/setup.md says, and restart the kernel."
    return "Training needs PyTorch. Install it as docs/setup.md says for your kind of install, and restart the kernel."


def read_run(path: str | os.PathLike[str]) -> Run:
    """The run that wrote a checkpoint, as far as it got."""
    return Run(Path(path), PocketModel(path).checkpoint.card.get("curve", []))


def train_new(
    sources: Sequence[Source],
    path: str | os.PathLike[str],
    steps: int = 600,
    *,
    width: int = 64,
    layers: int = 3,
    tokens: int = 1500,
    seed: int = 0,
    watch: Watch = lambda losses: None,
) -> Run:
    """Train a new model from random weights, as `fine_tune` trains an old one. It knows only what the sources say."""
    require_count("width", width)
    require_count("layers", layers)
    if width % 8:
        raise InputError(f"width must be a multiple of 8, not {width}.")
    card = new_card(["<end>"], [], width, layers, seed, steps)
    return learn_from(sources, Checkpoint(card, {}), path, steps, tokens, 1.0, seed, watch)


def fine_tune(
    sources: Sequence[Source],
    path: str | os.PathLike[str],
    steps: int = 300,
    *,
    base: str | os.PathLike[str] = "pocket-early",
    tokens: int = 1500,
    rate: float = 0.3,
    watch: Watch = lambda losses: None,
) -> Run:
    """Train a copy of `base`, at `rate` times the learning rates of a new model. It learns any new words.

    Each step reads `tokens` tokens, shared equally among the sources. Every 20 steps the checkpoint is saved and
    `watch` is given the losses so far. A file that is already at `path` is kept, and the new one gets a number.
    """
    if not 0 < rate < float("inf"):
        raise InputError(f"rate must be a number above 0, not {rate!r}.")
    card, weights = checkpoint_of(base)
    return learn_from(sources, Checkpoint(card, weights), path, steps, tokens, rate, 0, watch)


def learn_from(
    sources: Sequence[Source],
    start: Checkpoint,
    path: str | os.PathLike[str],
    steps: int,
    tokens: int,
    rate: float,
    seed: int,
    watch: Watch,
) -> Run:
    require_count("steps", steps)
    require_count("tokens", tokens)
    if not isinstance(sources, Sequence) or not sources or not all(callable(s) or isinstance(s, list) for s in sources):
        raise InputError("The sources must be a list of functions that return a (prompt, reply), or of lists of those.")
    if [] in sources:
        raise InputError("A source is an empty list. If it came from searches or rollouts, none of them won.")
    makers = [source if callable(source) else partial(random.Random(seed).choice, source) for source in sources]
    path = checked_path(path)
    with training(start, seed) as trainer:
        return train(trainer, Batches(makers, trainer, tokens).batch, path, steps, rate, watch)


def train(
    trainer: "Trainer",
    batch: Callable[[], Iterable[Group]],
    path: Path,
    steps: int,
    rate: float = 1.0,
    watch: Watch = lambda losses: None,
) -> Run:
    from .trainer import schedule

    losses = (trainer.step(batch(), rate * schedule(step, steps)) for step in progress(range(steps), "Steps"))
    return run_and_save(trainer, losses, path, steps, 20, watch)


def run_and_save(trainer: "Trainer", points: Iterable[float], path: Path, steps: int, every: int, watch: Watch) -> Run:
    """The training loop. Each of `points` is the loss or reward of one more step. If it stops, say what is left."""
    curve, saved = list[float](), False
    try:
        for point in points:
            curve.append(point)
            if len(curve) % every == 0 or len(curve) == steps:
                path = path if saved else reserve(path)
                trainer.card["curve"] = [round(point, 3) for point in curve]
                write_checkpoint(trainer.checkpoint(), path)
                saved = True
                watch(curve)
    except (KeyboardInterrupt, InputError) as error:
        cause = str(error) if isinstance(error, InputError) else f"Interrupted after {len(curve)} steps."
        kept = f"The last checkpoint is {path}. To go on with it as the run, use training.read_run({str(path)!r})."
        raise InputError(f"{cause} {kept if saved else 'No checkpoint had been saved yet.'}") from error
    return Run(path, curve)


def new_card(
    vocabulary: list[str], queries: list[str], width: int, layers: int, seed: int, steps: int
) -> dict[str, Any]:
    return {
        "shape": {"width": width, "layers": layers, "heads": 4, "kv_heads": 1},
        "vocabulary": vocabulary,
        "queries": queries,
        "limits": {"query": 128, "reply": 128},
        "seed": seed,
        "step": 0,
        "steps": steps,
    }


def checkpoint_of(base: str | os.PathLike[str]) -> Checkpoint:
    model = load_model(base)
    if not isinstance(model, PocketModel):
        raise InputError(f"Only a pocket model can be trained, and {model.name} is not one.")
    return model.checkpoint


def checked_path(name: str | os.PathLike[str]) -> Path:
    path = Path(name).expanduser()
    if path.suffix != ".safetensors":
        raise InputError(f"A checkpoint's name must end in .safetensors, and {path.name} does not.")
    if Path(__file__).resolve().parent.parent in path.resolve().parents:
        raise InputError(f"{path} is inside totlab, where the shipped models are. Name a place of your own.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def reserve(path: Path) -> Path:
    """Create an empty file at the first free one of name, name-2, name-3..., so that no other run can take it."""
    numbers, name = count(2), path
    while True:
        with suppress(FileExistsError):
            name.touch(exist_ok=False)
            return name
        name = path.with_stem(f"{path.stem}-{next(numbers)}")


def load_torch() -> None:
    import torch

    torch.optim.Adam([torch.zeros(1)])  # the first optimiser loads the rest of it


@contextmanager
def training(start: Checkpoint, seed: int, outputs: int = 0) -> Iterator["Trainer"]:
    """A trainer, with PyTorch seeded and on one thread. More gain little at this size, and crawl on a busy machine."""
    if lacking(FOR_TRAINING):
        raise InputError(how_to_train())
    with ThreadPoolExecutor(1) as thread:  # where no interrupt can reach it: half of PyTorch cannot be loaded again
        thread.submit(load_torch).result()
    import torch

    from .trainer import Trainer

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # numbers very near 0 are slow, and training makes many
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield Trainer(*start, outputs)
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
