"""The tuned loop against the plain transformer."""

import numpy as np
import pytest

from totlab.models.pocket.sampler import Sampler
from totlab.models.pocket.tokenizer import END
from totlab.models.pocket.transformer import Transformer, softmax


def random_network(heads, kv_heads, width=24, tokens=7):
    rng, sizes = np.random.default_rng(0), {"embedding": (tokens, width), "head": (tokens, width)}
    for i in range(2):
        sizes[f"blocks.{i}.qkv"] = (width // heads * (heads + 2 * kv_heads), width)
        sizes |= {f"blocks.{i}.out": (width, width), f"blocks.{i}.up": (50, width), f"blocks.{i}.down": (width, 50)}
    return Transformer(
        {f"{k}.weight": rng.normal(0, 0.2, size) for k, size in sizes.items()}, width, 2, heads, kv_heads
    )


@pytest.mark.parametrize("shape", [None, (4, 2), (2, 2)])
def test_the_tuned_forward_pass_gives_the_plain_ones_logits(pocket, shape):
    network = random_network(*shape) if shape else pocket.network
    tokens = np.random.default_rng(1).integers(0, 7, (9, 30))
    sampler = Sampler(network, 30)
    cache = sampler.new_cache(9, 30)
    logits = [sampler.forward(tokens[:, :6], cache, 0)]
    logits += [sampler.forward(tokens[:, i : i + 1], cache, i) for i in range(6, 30)]
    expected = [network.logits(row.tolist())[5:] for row in tokens]
    np.testing.assert_allclose(np.stack(logits, 1), expected, atol=1e-9, rtol=0)


def test_the_tuned_loop_writes_what_the_plain_loop_would():
    """With seven tokens, samples often agree, fork and end, which is when rows of the cache are moved."""
    network = random_network(4, 1)
    rng = np.random.default_rng(2)
    queries = rng.integers(1, 3, (100, 2))
    draws = rng.random((100, 40))
    for query, noise, row in zip(queries, draws, Sampler(network, 42).generate(queries, draws, 1.0)):
        tokens = query.tolist()
        for draw in noise:
            token = np.searchsorted(softmax(network.logits(tokens)[-1]).cumsum(), draw)
            if token == END:
                break
            tokens.append(token)
        assert row[row != END].tolist() == tokens[2:]
