"""The tuned loop that writes many replies at once. Read `transformer.py` first: this gives the same numbers.

It is faster in three ways. Keys and values are cached, so each token is read once. Many texts go through each matrix
together. And samples that agree so far share one row.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import ThreadpoolController

from ..sampling import Ints, seats_for
from .tokenizer import END
from .transformer import Floats, Transformer, angles, norm, softmax

BLAS = ThreadpoolController()


def times(x: Floats, matrix: Floats) -> Floats:
    """x @ matrix. BLAS first copies the matrix, which a few rows do not repay, so those go one by one."""
    return (x[:, None] @ matrix)[:, 0] if len(x) < 8 else x @ matrix


class Sampler:
    def __init__(self, network: Transformer, context: int) -> None:
        self.network = network
        self.embedding = norm(network.embedding)
        self.turns = np.exp(1j * angles(context, network.channels))[:, None]

    def new_cache(self, rows: int, length: int) -> Floats:
        """Room for each layer's keys and then its values."""
        return np.empty((rows, len(self.network.blocks), 2 * self.network.kv_heads, length, self.network.channels))

    def forward(self, tokens: Ints, cache: Floats, start: int) -> Floats:
        """Read tokens at positions from `start` on, add them to the cache, and give the next token's logits."""
        heads = self.network.heads
        groups = self.network.kv_heads
        channels = self.network.channels
        rows, length = tokens.shape
        end = start + length
        x = self.embedding[tokens.ravel()]
        for layer, (qkv, out, up, down) in enumerate(self.network.blocks):
            h = times(norm(x), qkv).reshape(rows, length, -1, channels)
            h.view(np.complex128)[:, :, : heads + groups] *= self.turns[start:end]  # rotary positions
            h = h.transpose(0, 2, 1, 3)  # row, head, position, channel
            cache[:rows, layer, :, start:end] = h[:, heads:]
            keys = cache[:rows, layer, :groups, :end]
            values = cache[:rows, layer, groups:, :end]
            if layer == len(self.network.blocks) - 1:  # from here on, only the last position matters
                h = h[:, :, -1:]
                x = x[length - 1 :: length]
                length = 1
            queries = h[:, :heads].reshape(rows, groups, -1, channels)
            scores = queries @ keys.swapaxes(2, 3)
            if length > 1:  # no token may look ahead
                later = np.triu(np.full((length, end), -np.inf), start + 1)
                scores += np.tile(later, (heads // groups, 1))
            seen = (softmax(scores, channels**0.5) @ values).reshape(rows, heads, length, -1)
            x = x + times(seen.swapaxes(1, 2).reshape(x.shape), out)
            h = times(norm(x), up)
            np.maximum(h, 0, out=h)
            x += times(np.square(h, out=h), down)
        return times(norm(x), self.network.head)

    def next_logits(self, queries: Ints) -> Floats:
        with BLAS.limit(limits=1, user_api="blas"):
            return self.forward(queries, self.new_cache(*queries.shape), 0)

    def generate(self, queries: Ints, draws: Floats, temperature: float) -> Ints:
        """Continue queries of one length, spending one draw (0 to 1) a token. Replies are padded with END.

        A large batch is halved between two threads. Unlike BLAS's own, they cost nothing on a busy machine.
        """
        half = len(queries) // 2
        with BLAS.limit(limits=1, user_api="blas"), ThreadPoolExecutor(1) as pool:
            if half < 40:
                return self.decode(queries, draws, temperature)
            second = pool.submit(self.decode, queries[half:], draws[half:], temperature)
            return np.vstack([self.decode(queries[:half], draws[:half], temperature), second.result()])

    def decode(self, queries: Ints, draws: Floats, temperature: float) -> Ints:
        replies = np.full(draws.shape, END)
        live = np.arange(len(queries))  # the samples that have not ended
        tokens, row_of = np.unique(queries, axis=0, return_inverse=True)
        row_of = row_of.ravel()  # each live sample's row of the cache
        start = 0
        cache = self.new_cache(len(queries), queries.shape[1] + 2)
        for step in range(draws.shape[1]):
            bounds = softmax(self.forward(tokens, cache, start), temperature).cumsum(-1)
            start += tokens.shape[1]
            chosen = (bounds[row_of, :-1] <= draws[live, step, None]).sum(-1)
            replies[live, step] = chosen
            going = chosen != END
            if not going.any():
                break
            live = live[going]
            # Samples that were in one row and chose one token stay together.
            forks, fork_of = np.unique(row_of[going] * len(self.embedding) + chosen[going], return_inverse=True)
            parents, added = np.divmod(forks, len(self.embedding))
            seats = seats_for(parents)
            moved = seats != parents
            cache[seats[moved], :, :, :start] = cache[parents[moved], :, :, :start]
            tokens = added[np.argsort(seats), None]
            row_of = seats[fork_of]
            if start == cache.shape[3]:
                full = cache
                cache = self.new_cache(len(live), start + 24)
                cache[: len(seats), :, :, :start] = full[: len(seats)]
        return replies
