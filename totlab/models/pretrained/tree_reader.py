"""Runs a network on texts as a tree: a beginning is read once, and its keys and values are kept between calls."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from os.path import commonprefix
from typing import Any

import torch
from torch import Tensor

from .attention import KeysAndValues, Pass
from .kept import KeptTokens, Token
from .reader import Reading, Tokens

READ_AT_ONCE = 192  # tokens in one pass, and so samples in one batch. Each may need logits, of half a megabyte.
SCORED_AT_ONCE = 1024  # distinct tokens in a batch of texts; an interrupt loses at most one batch


class TreeReader:
    def __init__(self, network: Any, memory: float, layer: int) -> None:
        self.network = network
        self.device = network.device
        self.memory = memory
        self.layer = layer
        self.tokens_read = 0  # by the network, so far
        self._is_busy = False
        self._forget(capacity=1)
        [[first]] = self._kept.add([[0]])
        self._pass([first], [first])  # one token shows how much memory each takes
        self.bytes_per_token = self._store.bytes_per_token() + self._states[0].nbytes
        self.windows = self._store.windows

    def batches(self, prompts: list[Tokens], most: int) -> Iterator[list[int]]:
        for batch in split(prompts, most, self._capacity()):
            for first in range(0, len(batch), READ_AT_ONCE):
                yield batch[first : first + READ_AT_ONCE]

    @contextmanager
    def rows(self, prompts: list[Tokens], samples: int, most: int) -> Iterator["TreeRows"]:
        with self._using(prompts, samples * most) as (paths, used):
            yield TreeRows(self, [path[-1] for path in paths], used)

    def score(self, texts: list[Tokens]) -> Iterator[dict[int, float]]:
        beginnings = [text[:-1] for text in texts]  # the last token is scored, but need not be read
        for batch in split(beginnings, 0, min(self._capacity(), SCORED_AT_ONCE)):
            with self._using([beginnings[place] for place in batch]) as (paths, _):
                pairs = {place: list(zip(path, texts[place][1:])) for place, path in zip(batch, paths)}
                self._look_up(chain.from_iterable(pairs.values()))
            yield {place: sum(token.next[id] for token, id in pairs[place]) for place in batch}

    def trace(self, prompt: Tokens, reply: Tokens) -> Reading:
        with self._using([prompt + reply]) as ([path], _):
            pairs = list(zip(path[len(prompt) - 1 :], reply))
            self._look_up(pairs, also_read=path)
        slots = [token.slot for token in path[len(prompt) :]]
        return Reading([token.next[id] for token, id in pairs], self._states[slots].cpu())

    def logits_after(self, ends: list[Token]) -> Tensor:
        """The logits that follow each of these distinct tokens. Whatever is unread before them is read too."""
        found: dict[Token, Tensor] = {}
        for tokens, logits in self._read(ends, ends):
            if tokens == ends:
                return logits
            found.update(zip(tokens, logits))
        return torch.stack([found[token] for token in ends])

    def child(self, parent: Token, id: int) -> Token:
        return self._kept.child(parent, id)

    def _capacity(self) -> int:
        return int(self.memory // self.bytes_per_token)

    def _forget(self, capacity: int) -> None:
        self._kept = KeptTokens(capacity)
        self._store = KeysAndValues(capacity)
        self._states = torch.empty(0)
        self._states_layer = self.layer

    @contextmanager
    def _using(self, texts: list[Tokens], more: int = 0) -> Iterator[tuple[list[list[Token]], set[Token]]]:
        """Hold the tokens of some texts, with room for `more`. One text that is too long for `memory` still runs."""
        capacity = max(self._capacity(), distinct_tokens(texts) + more)
        was_interrupted = self._is_busy  # which can happen between any two statements
        if was_interrupted or capacity != self._kept.capacity or self.layer != self._states_layer:
            self._forget(capacity)
        self._is_busy = True
        paths = self._kept.add(texts)
        used = {token for path in paths for token in path}
        yield paths, used
        self._kept.release(used)
        self._is_busy = False

    def _look_up(self, pairs: Iterable[tuple[Token, int]], also_read: Iterable[Token] = ()) -> None:
        """Find the log-probability of each id after its token, where that is not known."""
        wanted: dict[Token, list[int]] = {}
        for token, id in dict.fromkeys(pairs):
            if id not in token.next:
                wanted.setdefault(token, []).append(id)
        for tokens, logits in self._read([*wanted, *also_read], list(wanted)):
            for token, row in zip(tokens, logits):
                ids = wanted[token]
                token.next.update(zip(ids, row.log_softmax(0)[ids].tolist()))

    def _read(self, ends: list[Token], asked: list[Token]) -> Iterator[tuple[list[Token], Tensor]]:
        """Read all that is unread up to `ends`. Yields, for each pass, its tokens that were asked for, and logits.

        Logits are too large to keep, so a token that is asked for is read again.
        """
        is_asked = set(asked)
        order: dict[Token, None] = {}  # each token comes after those before it in its text
        for end in ends:
            unread = []
            token = end
            while not token.is_read and token not in order:
                unread.append(token)
                token = token.parent
            order.update(dict.fromkeys(reversed(unread)))
            if end in is_asked:
                order[end] = None
        queue = list(order)
        for first in range(0, len(queue), READ_AT_ONCE):
            tokens = queue[first : first + READ_AT_ONCE]
            with_logits = [token for token in tokens if token in is_asked]
            yield with_logits, self._pass(tokens, with_logits)

    @torch.inference_mode()
    def _pass(self, tokens: list[Token], with_logits: list[Token]) -> Tensor:
        tree = Pass(tokens, self._store, self.device)
        places = {token: place for place, token in enumerate(tokens)}
        asked = [places[token] for token in with_logits]
        output = self.network(
            input_ids=torch.tensor([[token.id for token in tokens]], device=self.device),
            position_ids=torch.tensor([[token.position for token in tokens]], device=self.device),
            logits_to_keep=torch.tensor(asked or [0], device=self.device),
            output_hidden_states=True,
            use_cache=False,
            tree=tree,
        )
        [states] = output.hidden_states[self.layer]
        if not len(self._states):
            self._states = states.new_empty(self._kept.capacity, states.shape[1])
        self._states[tree.slots] = states
        for token in tokens:
            token.is_read = True
        self.tokens_read += len(tokens)
        return output.logits[0]


class TreeRows:
    """Texts that grow together. Each is the last token of a branch, so a fork copies nothing."""

    def __init__(self, reader: TreeReader, ends: list[Token], used: set[Token]) -> None:
        self.reader = reader
        self.ends = ends
        self.used = used
        self.logits = reader.logits_after(ends)

    def extend(self, parents: list[int], tokens: Tokens, log_probabilities: list[float]) -> None:
        ends = []
        for place, id, log_probability in zip(parents, tokens, log_probabilities):
            parent = self.ends[place]
            parent.next[id] = log_probability  # so that a trace of the reply needs no pass
            ends.append(self.reader.child(parent, id))
        self.ends = ends
        self.used.update(ends)
        self.logits = self.reader.logits_after(ends)


def distinct_tokens(texts: list[Tokens]) -> int:
    count = 0
    before: Tokens = []
    for text in sorted(texts):
        count += len(text) - len(commonprefix([before, text]))
        before = text
    return count


def split(texts: list[Tokens], more: int, capacity: int) -> Iterator[list[int]]:
    """The places of the texts, in batches whose distinct tokens, with `more` for each text, are within capacity.

    They are sorted, so that texts that begin alike come together.
    """
    batch: list[int] = []
    size = 0
    before: Tokens = []
    for place in sorted(range(len(texts)), key=texts.__getitem__):
        text = texts[place]
        size += len(text) - len(commonprefix([before, text])) + more
        if batch and size > capacity:
            yield batch
            batch = []
            size = len(text) + more
        batch.append(place)
        before = text
    if batch:
        yield batch
