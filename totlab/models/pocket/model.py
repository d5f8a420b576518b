"""The pocket model: a checkpoint, its tokenizer and its transformer, behind the usual call."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from safetensors import SafetensorError

from ...errors import InputError, is_list_of
from ..base import Model
from ..prompts import query_of
from ..replies import Reply, Request, Settings, cut_at_stop
from ..sampling import draws
from .checkpoint import Checkpoint, read_checkpoint
from .sampler import Sampler
from .tokenizer import END, Tokenizer
from .transformer import Transformer, softmax

ROOM = 150_000  # samples at a time, times the tokens that each may have. It bounds the memory used.
PREFILL = 4_000_000  # samples at a time, times the square of their queries' length. So does this.


def batches(queries: list[list[int]], most: int) -> Iterator[list[int]]:
    """The places of queries that can go through the network together: of one length, and not too many."""
    by_length = defaultdict(list)
    for place, query in enumerate(queries):
        by_length[len(query)].append(place)
    for length, places in by_length.items():
        size = max(1, min(ROOM // (length + most), PREFILL // length**2, 1024))
        for first in range(0, len(places), size):
            yield places[first : first + size]


class PocketModel(Model):
    """A small transformer that runs on the CPU. It reads only the query: what follows a prompt's last blank line."""

    remote = False

    def __init__(self, path: str | os.PathLike[str] | Checkpoint, name: str | None = None) -> None:
        super().__init__(name or ("unsaved" if isinstance(path, Checkpoint) else os.fspath(path)))
        try:
            self.checkpoint = path if isinstance(path, Checkpoint) else read_checkpoint(os.path.expanduser(path))
            card, weights = self.checkpoint
            self.tokenizer = Tokenizer(card["vocabulary"])
            self.network = Transformer(weights, **card["shape"])
            self._queries = re.compile("|".join(card["queries"]))
            self._longest_query = card["limits"]["query"]
            self._longest_reply = card["limits"]["reply"]
            self._sampler = Sampler(self.network, self._longest_query + self._longest_reply)
            self._inspect()
        except InputError:
            raise
        except FileNotFoundError:
            raise InputError(f"There is no checkpoint at {path}.") from None
        except (OSError, SafetensorError, ValueError, LookupError, TypeError, ArithmeticError, re.error) as error:
            raise InputError(f"{self.name} is not a totlab checkpoint ({type(error).__name__}: {error}).") from None
        self.parameters: int = sum(array.size for array in weights.values())

    def _inspect(self) -> None:
        """Refuse now what would otherwise fail, or write nonsense, in the middle of a search."""
        if not all(np.isfinite(array).all() for array in self.checkpoint.weights.values()):
            raise InputError(f"{self.name} has weights that are not finite numbers. Its training may have diverged.")
        if not self.network.logits([END]).size <= len(self.network.embedding) == len(self.tokenizer.vocabulary):
            raise InputError(f"{self.name} has weights that do not match its vocabulary.")

    def odds(self, prompt: str, temperature: float = 1.0) -> dict[str, float]:
        """The probability of each token coming next, likeliest first. The prompt may end with part of a reply."""
        logits = self.network.logits(self._encode(prompt))[-1]
        chances = softmax(logits, temperature)
        return {self.tokenizer.vocabulary[i]: float(chances[i]) for i in np.argsort(-logits, kind="stable")}

    def probability(self, prompts: Sequence[str], word: str) -> list[float]:
        """For each prompt, the probability that the reply begins with this token. It counts as one token written."""
        token = self.tokenizer.ids.get(word, math.inf)
        if token >= self.network.head.shape[1]:
            raise InputError(f"{self.name} has no single token {word!r} that it can write.")
        if not is_list_of(str, prompts):
            raise InputError("probability takes a list of prompts.")
        queries = list(map(self._encode, prompts))
        chances = np.empty(len(queries))
        for places in batches(queries, most=1):
            tokens = np.array([queries[i] for i in places])
            chances[places] = softmax(self._sampler.next_logits(tokens))[:, int(token)]
        self._count([[Reply(word, len(query), 1)] for query in queries])
        return chances.tolist()

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.encode_reply(text))

    def _encode(self, prompt: str) -> list[int]:
        query = query_of(prompt)
        if not query or len(query) > 40 * self._longest_query or not self._queries.match(query):
            raise InputError(
                f"The model {self.name} was not trained for the query {query[:60]!r}. It reads only what follows "
                "a prompt's last blank line, and knows only the kinds of query that it was trained on."
            )
        tokens = self.tokenizer.encode_query(prompt)
        if len(tokens) > self._longest_query:
            raise InputError(f"The query has {len(tokens)} tokens; {self.name} reads at most {self._longest_query}.")
        return tokens

    def _generate(self, requests: list[Request], settings: Settings) -> Iterator[tuple[Request, Reply]]:
        encode_once = cache(self._encode)
        queries = [encode_once(request.prompt) for request in requests]
        most = min(settings.max_tokens, self._longest_reply)
        for places in batches(queries, most):
            tokens = np.array([queries[i] for i in places])
            noise = np.array([draws(queries[i], settings.seed, requests[i].sample, most) for i in places])
            for i, row in zip(places, self._sampler.generate(tokens, noise, settings.temperature)):
                yield requests[i], self._reply(row[row != END].tolist(), len(queries[i]), most, settings.stop)

    def _reply(self, tokens: list[int], prompt_tokens: int, most: int, stops: tuple[str, ...]) -> Reply:
        whole = self.tokenizer.decode(tokens)
        text = cut_at_stop(whole, stops)
        if text != whole:
            used = next(i for i in range(len(tokens) + 1) if len(self.tokenizer.decode(tokens[:i])) >= len(text))
            return Reply(text, prompt_tokens, used)
        if not tokens:
            return Reply(text, prompt_tokens, 0, "empty")
        return Reply(text, prompt_tokens, len(tokens), "cut off" if len(tokens) == most else "")
