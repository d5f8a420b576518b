"""The pocket model's network, written to be read: a decoder-only transformer, for one text at a time.

The probabilities of the next token are `softmax(transformer.logits(tokens)[-1])`, and `PocketModel.odds` is just that.
`sampler.py` computes the same numbers faster, and `training/network.py` computes them in PyTorch, for training. Tests
check that all three agree.

Everything is float64. In float32 the last bits of a logit depend on the processor, which now and then changes a
sampled token, and a saved lesson would no longer match its rerun.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Block(NamedTuple):
    """One layer's four matrices: two for attention, and two for the perceptron."""

    qkv: Floats
    out: Floats
    up: Floats
    down: Floats


def norm(x: Floats) -> Floats:
    """Scale each row so that the mean of its squares is 1."""
    mean_square = np.vecdot(x, x) / x.shape[-1]
    return x / np.sqrt(mean_square + 1e-6)[..., None]


def softmax(x: Floats, temperature: float = 1.0) -> Floats:
    """Turn each row of scores into probabilities. At temperature 0, the highest score gets everything."""
    weights = np.exp((x - x.max(-1, keepdims=True)) / max(temperature, 1e-12))
    return weights / weights.sum(-1, keepdims=True)


def angles(length: int, channels: int) -> Floats:
    """For each position, an angle for each pair of channels. The first pair turns fastest."""
    speeds = 1000.0 ** -(np.arange(0, channels, 2) / channels)
    return np.outer(np.arange(length), speeds)


def rotate(x: Floats) -> Floats:
    """Rotary positions: turn each pair of channels by its angle, so that a dot product depends on distance."""
    angle = angles(*x.shape)
    first = x[:, 0::2]
    second = x[:, 1::2]
    turned = np.empty_like(x)
    turned[:, 0::2] = first * np.cos(angle) - second * np.sin(angle)
    turned[:, 1::2] = first * np.sin(angle) + second * np.cos(angle)
    return turned


def attend(query: Floats, key: Floats, value: Floats) -> Floats:
    """One head of attention. Each position takes a mean of values, weighted by how well their keys match its query.

    A position's query says what it looks for, its key what it offers, and its value what it passes on. Each is a row
    of `channels` numbers. (This query has nothing to do with the query of a prompt.)
    """
    length, channels = query.shape
    scores = rotate(query) @ rotate(key).T / np.sqrt(channels)
    earlier = np.tri(length, dtype=bool)  # a position sees itself and those before it
    return softmax(np.where(earlier, scores, -np.inf)) @ value


class Transformer:
    """A text is a matrix `x`, with a row of `width` numbers for each token. Every layer adds to it."""

    def __init__(self, weights: dict[str, Any], width: int, layers: int, heads: int, kv_heads: int) -> None:
        def matrix(name: str) -> Floats:
            return np.ascontiguousarray(weights[f"{name}.weight"].T, np.float64)  # PyTorch stores them transposed

        self.heads = heads
        self.kv_heads = kv_heads
        self.channels = width // heads
        self.embedding = weights["embedding.weight"].astype(np.float64)  # a row for each token of the vocabulary
        self.blocks = [Block(*(matrix(f"blocks.{i}.{name}") for name in Block._fields)) for i in range(layers)]
        self.head = matrix("head")  # the output layer: a column for each token that it can write

    def logits(self, tokens: list[int]) -> Floats:
        """After each of these tokens, a score for every token that might come next."""
        x = norm(self.embedding[tokens])
        for block in self.blocks:
            x = x + self.attention(norm(x), block)  # positions read from each other
            x = x + self.perceptron(norm(x), block)  # each position works on what it has read
        return norm(x) @ self.head

    def attention(self, x: Floats, block: Block) -> Floats:
        """Each head has its own queries. Several heads share one set of keys and values, which saves memory."""
        parts = np.hsplit(x @ block.qkv, self.heads + 2 * self.kv_heads)
        queries = parts[: self.heads]
        keys = parts[self.heads : -self.kv_heads]
        values = parts[-self.kv_heads :]
        sharing = self.heads // self.kv_heads
        results = [attend(query, keys[i // sharing], values[i // sharing]) for i, query in enumerate(queries)]
        return np.hstack(results) @ block.out

    def perceptron(self, x: Floats, block: Block) -> Floats:
        hidden = np.maximum(x @ block.up, 0) ** 2
        return hidden @ block.down
