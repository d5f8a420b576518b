"""The loop that writes many replies at once. Samples that agree so far share a row, and a row goes when it ends."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..sampling import Floats
from .reader import Reader, Tokens

TOP = 50  # a token is drawn from the likeliest 50, as `generate` does


class Sample(NamedTuple):
    prompt: Tokens
    draws: Floats  # a random number from 0 to 1 for each token that it may write
    first_tokens: Tokens | None  # those that it may begin with, if not any


class Choices(NamedTuple):
    """The likeliest next tokens of one text, likeliest first."""

    tokens: Tokens
    log_probabilities: Floats

    def pick(self, draw: float, temperature: float) -> int:
        """The place of the token that a random number picks."""
        gaps = self.log_probabilities - self.log_probabilities[0]
        bounds = np.exp(gaps / max(temperature, 1e-30)).cumsum()
        return int(bounds.searchsorted(draw * bounds[-1]))


def likeliest(logits: Tensor, allowed: Tokens | None = None) -> Choices:
    log_probabilities = logits.log_softmax(0)
    if allowed:
        log_probabilities = only(log_probabilities, allowed)
    best, tokens = log_probabilities.topk(min(TOP, len(logits)))
    return Choices(tokens.tolist(), best.cpu().double().numpy())


def only(logits: Tensor, allowed: Tokens) -> Tensor:
    """The same for the allowed tokens, and minus infinity for the others."""
    result = torch.full_like(logits, -torch.inf)
    result[allowed] = logits[allowed]
    return result


def write(
    reader: Reader, samples: list[Sample], temperature: float, has_ended: Callable[[int, Tokens], bool]
) -> Iterator[dict[int, Tokens]]:
    """Continue each prompt until `has_ended(place, tokens)`, or its last draw.

    After each step it yields the samples that have just ended: their places, and their tokens.
    """
    prompts = list(dict.fromkeys(tuple(sample.prompt) for sample in samples))
    row_of = {place: prompts.index(tuple(sample.prompt)) for place, sample in enumerate(samples)}
    written: list[Tokens] = [[] for _ in samples]
    most = max(len(sample.draws) for sample in samples)
    with reader.rows([list(prompt) for prompt in prompts], len(samples), most) as rows:
        for step in range(most):
            choices: dict[tuple[int, bool], Choices] = {}
            forks: dict[tuple[int, int], float] = {}  # each row and token that goes on, and its log-probability
            going_on = {}
            ended = {}
            for place, row in row_of.items():
                sample = samples[place]
                allowed = sample.first_tokens if step == 0 else None
                key = row, bool(allowed)
                if key not in choices:
                    choices[key] = likeliest(rows.logits[row], allowed)
                rank = choices[key].pick(sample.draws[step], temperature)
                token = choices[key].tokens[rank]
                written[place].append(token)
                if step + 1 == len(sample.draws) or has_ended(place, written[place]):
                    ended[place] = written[place]
                else:
                    forks[row, token] = float(choices[key].log_probabilities[rank])
                    going_on[place] = row, token
            yield ended
            if not going_on:
                return
            new_rows = {fork: row for row, fork in enumerate(sorted(forks))}
            row_of = {place: new_rows[fork] for place, fork in going_on.items()}
            parents = [row for row, _ in new_rows]
            tokens = [token for _, token in new_rows]
            rows.extend(parents, tokens, [forks[fork] for fork in new_rows])
