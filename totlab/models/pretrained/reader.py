"""What the two ways of running a network have in common."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from torch import Tensor

Tokens = list[int]


class Rows(Protocol):
    """Texts that grow together, a token at a time."""

    logits: Tensor  # of the next token, for each text

    def extend(self, parents: list[int], tokens: Tokens, log_probabilities: list[float]) -> None:
        """Replace the texts: each new one is the text at its parent's place, and one more token."""


class Reading(NamedTuple):
    log_probabilities: list[float]  # of each token, given those before it
    states: Tensor  # the hidden state once each token has been read


class Reader(Protocol):
    memory: float  # bytes
    layer: int  # whose hidden states `trace` gives

    def batches(self, prompts: list[Tokens], most: int) -> Iterator[list[int]]:
        """Split samples that may each add `most` tokens to their prompts, so that each batch fits in memory."""

    def rows(self, prompts: list[Tokens], samples: int, most: int) -> AbstractContextManager[Rows]:
        """Read the distinct prompts of one batch, which may grow into `samples` texts."""

    def score(self, texts: list[Tokens]) -> Iterator[dict[int, float]]:
        """For a batch at a time, each text's place, and the log-probability of its tokens after the first."""

    def trace(self, prompt: Tokens, reply: Tokens) -> Reading:
        """Read a reply after its prompt."""
