"""Runs a design that cannot share beginnings, such as a recurrent one, with the cache that `transformers` gives it.

A batch holds the samples of one prompt, since padding changes what a recurrent layer remembers.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any

import torch

from .reader import Reading, Tokens

SAMPLES_AT_ONCE = 16
CACHE_NAMES = ("cache", "past_key_values", "cache_params")  # it differs by design, and by version


class RowReader:
    def __init__(self, network: Any, memory: float, layer: int) -> None:
        self.network = network
        self.memory = memory
        self.layer = layer
        config = network.config.get_text_config()
        self.bytes_per_token = 8 * config.num_hidden_layers * config.hidden_size  # as if every layer had attention

    def batches(self, prompts: list[Tokens], most: int) -> Iterator[list[int]]:
        samples = defaultdict(list)
        for place, prompt in enumerate(prompts):
            samples[tuple(prompt)].append(place)
        for tokens, places in samples.items():
            fitting = int(self.memory // (self.bytes_per_token * (len(tokens) + most)))
            size = max(1, min(fitting, SAMPLES_AT_ONCE))
            for first in range(0, len(places), size):
                yield places[first : first + size]

    @contextmanager
    def rows(self, prompts: list[Tokens], samples: int, most: int) -> Iterator["CachedRows"]:
        [prompt] = prompts
        yield CachedRows(self.network, prompt)

    def score(self, texts: list[Tokens]) -> Iterator[dict[int, float]]:
        for place, text in enumerate(texts):
            reading = self.trace(text[:1], text[1:])
            yield {place: sum(reading.log_probabilities)}

    @torch.inference_mode()
    def trace(self, prompt: Tokens, reply: Tokens) -> Reading:
        ids = torch.tensor([prompt + reply], device=self.network.device)
        output = self.network(input_ids=ids, logits_to_keep=len(reply) + 1, output_hidden_states=True, use_cache=False)
        logits = output.logits[0, -len(reply) - 1 : -1]
        log_probabilities = [row.log_softmax(0)[id].item() for row, id in zip(logits, reply)]
        return Reading(log_probabilities, output.hidden_states[self.layer][0, len(prompt) :].cpu())


class CachedRows:
    """Texts of one length, each a row of the network's own cache."""

    def __init__(self, network: Any, prompt: Tokens) -> None:
        self.network = network
        parameters = signature(network.forward).parameters
        self.cache_name = next(name for name in CACHE_NAMES if name in parameters)
        self.cache: Any = None
        self.length = 0
        self._read([prompt])

    @torch.inference_mode()
    def extend(self, parents: list[int], tokens: Tokens, log_probabilities: list[float]) -> None:
        if parents != list(range(len(self.logits))):
            self.cache.reorder_cache(torch.tensor(parents, device=self.network.device))
        self._read([[token] for token in tokens])

    @torch.inference_mode()
    def _read(self, rows: list[Tokens]) -> None:
        ids = torch.tensor(rows, device=self.network.device)
        positions = self.length + torch.arange(ids.shape[1], device=ids.device)
        output = self.network(
            input_ids=ids,
            position_ids=positions.expand_as(ids),
            logits_to_keep=1,
            use_cache=True,
            **{self.cache_name: self.cache},
        )
        self.cache = output[self.cache_name]
        self.length += ids.shape[1]
        self.logits = output.logits[:, -1]
