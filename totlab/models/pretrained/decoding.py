"""The loop that writes many replies at once, around any network from transformers.

It is faster than `generate` in four ways. Each prompt is read once, and so is a start that all of them share.
Samples that agree so far share one row. A row is dropped when it ends. And keys and values are never copied to grow.
"""

from collections.abc import Callable, Iterator
from os.path import commonprefix
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers.cache_utils import DynamicCache, DynamicLayer

from ..sampling import Floats, seats_for

TOP = 50  # a token is drawn from the likeliest 50, as `generate` does
READ_AT_ONCE = 1024  # tokens of prompts in one pass


class Trace(NamedTuple):
    """What went on inside the model, with one entry for each token of a reply."""

    tokens: list[str]
    log_probabilities: Floats  # at temperature 1. Their sum is the reply's log-probability.
    states: Floats  # the hidden state once the token has been read


class FixedLayer(DynamicLayer):
    """One layer's keys and values, as views of buffers that have room for the whole batch."""

    def __init__(self, rows: int, length: int) -> None:
        super().__init__()
        self.rows, self.length = rows, length
        self.buffers: list[Tensor] = []

    def update(self, keys: Tensor, values: Tensor, *_: Any, **__: Any) -> tuple[Tensor, Tensor]:
        start = self.get_seq_length()
        if not self.buffers:
            self.lazy_initialization(keys, values)
            self.buffers = [new.new_empty(self.rows, new.shape[1], self.length, new.shape[3]) for new in (keys, values)]
        self.keys, self.values = (buffer[: len(keys), :, : start + keys.shape[2]] for buffer in self.buffers)
        self.keys[:, :, start:], self.values[:, :, start:] = keys, values
        return self.keys, self.values

    def reorder_cache(self, parents: Tensor) -> None:
        [moved] = torch.where(parents != torch.arange(len(parents), device=parents.device))
        for buffer in self.buffers:
            used = buffer[:, :, : self.get_seq_length()]
            used[moved] = used[parents[moved]]


class Batch:
    """Texts that grow together, padded to end at the same place."""

    def __init__(self, network: Any, layer: int, prompts: list[list[int]], rows: int, most: int) -> None:
        self.network, self.layer, longest = network, layer, max(map(len, prompts))
        self.mask = torch.zeros(1, 0, dtype=torch.bool, device=network.device)
        self.cache = DynamicCache(config=network.config)
        plain = [type(old) is DynamicLayer for old in self.cache.layers]  # the others may be windows or recurrent
        self.cache.layers = [
            FixedLayer(rows, longest + most) if ok else old for ok, old in zip(plain, self.cache.layers)
        ]
        shared = commonprefix([prompt[:-1] for prompt in prompts]) if all(plain) and prompts[1:] else []
        if shared:
            self.read([shared])
            self.keep([0] * len(prompts))
        self.mask = self.mask.expand(len(prompts), -1)
        self.read([[-1] * (longest - len(prompt)) + prompt[len(shared) :] for prompt in prompts])

    def read(self, rows: Any, last: int = 1) -> None:
        """Add tokens to each row (-1 is padding), and find the logits and hidden states at the last places."""
        width = max(last, READ_AT_ONCE // len(rows))
        for tokens in torch.tensor(rows, device=self.network.device).split(width, dim=1):
            self.mask = torch.cat([self.mask, tokens >= 0], dim=1)
            output = self.network(
                tokens.clamp(min=0),
                attention_mask=self.mask,
                position_ids=(self.mask.cumsum(1)[:, -tokens.shape[1] :] - 1).clamp(min=0),
                cache=self.cache,
                logits_to_keep=last,
                output_hidden_states=True,
            )
        self.logits, self.states = output.logits.float(), output.hidden_states[self.layer][:, -last:].float().cpu()

    def keep(self, rows: list[int]) -> None:
        """Go on with these rows, which may repeat."""
        if rows != list(range(len(self.mask))):
            self.cache.reorder_cache(torch.tensor(rows, device=self.network.device))
            self.mask = self.mask[rows]

    def choose(self, rows: Any, draws: Floats, temperature: float) -> tuple[Any, Floats]:
        """The token that each draw (0 to 1) picks in its row, and that token's log-probability."""
        logits = self.logits[:, -1]
        best, tokens = (part.cpu().numpy()[rows] for part in logits.topk(min(TOP, logits.shape[1])))
        bounds = np.exp((best - best[:, :1]).astype(float) / max(temperature, 1e-30)).cumsum(1)
        picks = np.arange(len(rows)), (bounds < draws[:, None] * bounds[:, -1:]).sum(1)
        return tokens[picks], best[picks] - logits.logsumexp(1).cpu().numpy()[rows]

    def fork(self, rows: Any, tokens: Any) -> Any:
        """Give each distinct pair of a row and its next token a row, and read the token. Returns the new rows."""
        forks, fork_of = np.unique(np.stack([rows, tokens], axis=1), axis=0, return_inverse=True)
        seats = seats_for(forks[:, 0])
        parents, added = forks[np.argsort(seats)].T
        self.keep(parents.tolist())
        self.read(added[:, None])
        return seats[fork_of.ravel()]


@torch.inference_mode()
def decode(
    network: Any,
    layer: int,
    prompts: list[list[int]],
    draws: Floats,
    temperature: float,
    ends: Callable[[int, list[int]], bool],
) -> Iterator[tuple[int, list[int], list[float], list[Floats]]]:
    """Continue each prompt until `ends(place, tokens)`, which must be true by the last draw.

    Yields, as each ends: its place, its tokens, their log-probabilities, and the states after all but the last.
    """
    distinct = [list(prompt) for prompt in dict.fromkeys(map(tuple, prompts))]
    batch = Batch(network, layer, distinct, *draws.shape)
    live, rows = np.arange(len(prompts)), np.array([distinct.index(prompt) for prompt in prompts])
    written: list[tuple[list[int], list[float], list[Floats]]] = [([], [], []) for _ in prompts]
    for step in range(draws.shape[1]):
        chosen, scores = batch.choose(rows, draws[live, step], temperature)
        going = np.ones(len(live), bool)
        for i, place in enumerate(live.tolist()):
            tokens, log_probabilities, states = written[place]
            if tokens:
                states.append(batch.states[rows[i], -1].numpy())
            tokens.append(int(chosen[i]))
            log_probabilities.append(scores[i])
            if ends(place, tokens):
                going[i] = False
                yield place, *written[place]
        if not going.any():
            return
        live, rows = live[going], batch.fork(rows[going], chosen[going])
