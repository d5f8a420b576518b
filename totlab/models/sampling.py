"""What the back ends that run a network share: each sample's random numbers, and its row in a batch."""

import hashlib

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def draws(query: list[int], seed: int, sample: int, count: int) -> Floats:
    """A sample's random numbers, from a hash, so that no NumPy version or batch can change them."""
    noise = hashlib.shake_256(f"{query} {seed} {sample}".encode()).digest(4 * count)
    return (np.frombuffer(noise, "<u4") + 0.5) / 2**32


def seats_for(parents: Ints) -> Ints:
    """A row of the cache for each text that goes on. As many as can stay in their parent's row, and need no copy."""
    stays = (parents < len(parents)) & (np.diff(parents, prepend=-1) > 0)  # `parents` is sorted
    free = np.ones(len(parents), bool)
    free[parents[stays]] = False
    seats = parents.copy()
    seats[~stays] = np.flatnonzero(free)
    return seats
