"""Training on examples of prompts and replies, from nothing or from a checkpoint."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, require_count
from ..models.pocket.checkpoint import Checkpoint
from ..support.progress import progress
from .examples import Group
from .runs import Run, Watch, checked_path, checkpoint_of, run_and_save
from .sources import Batches, Source, makers_of
from .torch_setup import seeded_trainer

if TYPE_CHECKING:
    from .trainer import Trainer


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
    start = untrained(vocabulary=["<end>"], queries=[], width=width, layers=layers, seed=seed, steps=steps)
    return learn_from(sources, start, path, steps, tokens, rate=1.0, seed=seed, watch=watch)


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
    if not 0 < rate < inf:
        raise InputError(f"rate must be a number above 0, not {rate!r}.")
    return learn_from(sources, checkpoint_of(base), path, steps, tokens, rate=rate, seed=0, watch=watch)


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
    makers = makers_of(sources, seed)
    path = checked_path(path)
    with seeded_trainer(start, seed) as trainer:
        batches = Batches(makers, trainer, tokens)
        return train(trainer, batches.batch, path, steps, rate, watch)


def train(
    trainer: "Trainer",
    batch: Callable[[], Iterable[Group]],
    path: Path,
    steps: int,
    rate: float = 1.0,
    watch: Watch = lambda losses: None,
) -> Run:
    """Learn from a new `batch()` at each step."""

    def losses() -> Iterator[float]:
        for step in progress(range(steps), "Steps"):
            yield trainer.step(batch(), rate * schedule(step, steps))

    return run_and_save(trainer, losses(), path, steps, every=20, watch=watch)


def schedule(step: int, steps: int) -> float:
    """The share of the full learning rate: it rises over the first 50 steps, and falls to 0 over the last 70%."""
    rising = (step + 1) / 50
    falling = (steps - step) / (0.7 * steps)
    return min(rising, 1, falling)


def untrained(vocabulary: list[str], queries: list[str], width: int, layers: int, seed: int, steps: int) -> Checkpoint:
    """The description of a new model. It has no weights, so a trainer starts from random ones."""
    card = {
        "shape": {"width": width, "layers": layers, "heads": 4, "kv_heads": 1},
        "vocabulary": vocabulary,
        "queries": queries,
        "limits": {"query": 128, "reply": 128},
        "seed": seed,
        "step": 0,
        "steps": steps,
    }
    return Checkpoint(card, {})
