"""Whether PyTorch can be used, and how it is set up for a run. It is imported only when a run starts."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..errors import InputError
from ..models.pocket.checkpoint import Checkpoint
from ..support.libraries import FOR_TRAINING, is_older, lacking

if TYPE_CHECKING:
    from .trainer import Trainer


def available() -> bool:
    """Is PyTorch installed, and live training not switched off with TOTLAB_LIVE_TRAINING=0?"""
    return os.environ.get("TOTLAB_LIVE_TRAINING") != "0" and not lacking(FOR_TRAINING)


def how_to_train() -> str:
    if os.environ.get("TOTLAB_LIVE_TRAINING") == "0":
        return "Training is switched off by TOTLAB_LIVE_TRAINING=0. On a class's hub, your instructor can switch it on."
    if is_older("torch", FOR_TRAINING["torch"]):
        return f"Training needs {lacking(FOR_TRAINING)}. Upgrade it as docs/setup.md says, and restart the kernel."
    return "Training needs PyTorch. Install it as docs/setup.md says for your kind of install, and restart the kernel."


def load_torch() -> None:
    import torch

    torch.optim.Adam([torch.zeros(1)])  # the first optimiser loads the rest of it


@contextmanager
def seeded_trainer(start: Checkpoint, seed: int, outputs: int = 0) -> Iterator["Trainer"]:
    """A trainer, with PyTorch seeded and on one thread. More gain little at this size, and crawl on a busy machine."""
    if lacking(FOR_TRAINING):
        raise InputError(how_to_train())
    # An interrupt reaches only the main thread. It must not stop the import, which cannot be tried a second time.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(load_torch).result()
    import torch

    from .trainer import Trainer

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # numbers very near 0 are slow, and training makes many
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield Trainer(start.card, start.weights, outputs)
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
