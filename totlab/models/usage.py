"""Counting tokens and dollars, for a model and for each trial."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from greenlet import getcurrent, greenlet


class Price(NamedTuple):
    """Dollars for a million tokens."""

    prompt: float
    completion: float

    def of(self, prompt_tokens: float, completion_tokens: float) -> float:
        return (prompt_tokens * self.prompt + completion_tokens * self.completion) / 1e6


@dataclass
class Usage:
    """Tokens asked for, cached or not, with a prompt counted once for all its samples."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    fresh_tokens: int = 0  # the completion tokens that did not come from a cache
    dollars: float | None = 0.0  # None once a remote model's price is unknown
    flaws: Counter[str] = field(default_factory=Counter)  # how many replies had each kind of flaw
    thinking_tokens: int = 0  # the completion tokens that were spent on thinking
    cached_replies: int = 0  # how many replies came from the cache on disk

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: "Usage") -> "Usage":
        total_dollars = None if self.dollars is None or other.dollars is None else self.dollars + other.dollars
        return Usage(
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
            fresh_tokens=self.fresh_tokens + other.fresh_tokens,
            dollars=total_dollars,
            flaws=self.flaws + other.flaws,
            thinking_tokens=self.thinking_tokens + other.thinking_tokens,
            cached_replies=self.cached_replies + other.cached_replies,
        )


def dollars(amount: float | None) -> str:
    if amount is None:
        return "price unknown"
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}"


def rough_tokens(text: str) -> int:
    """A guess for when no count is given. Arithmetic takes about a token for every two and a half bytes."""
    return round(len(text.encode("utf-8", "replace")) / 2.5)


def spending(usage: Usage, model_name: str) -> str:
    """What a trial used, in a line."""
    text = f"{usage.tokens:,} tokens on {model_name}"
    if usage.dollars != 0:
        text += f" ({dollars(usage.dollars)})"
    if usage.thinking_tokens:
        text += f", {usage.thinking_tokens:,} of them thinking"
    for flaw, count in usage.flaws.items():
        text += f"; {count} {flaw}"
    if usage.cached_replies:
        text += f"; replies from the cache on disk: {usage.cached_replies:,}"
    return text


class Meter(NamedTuple):
    calls: list[Usage]
    stand_in: Callable[..., list[list[str]]] | None  # in a dry run, what answers in the place of every model
    beginnings: dict[str, set[tuple[str, ...]]]  # for each model, those that `log_probability` has charged for


# The open meters of each greenlet. Every thread is one, and so is every trial that takes turns with others.
METERS: dict[greenlet, list[Meter]] = {}


@contextmanager
def metered(stand_in: Callable[..., list[list[str]]] | None = None) -> Iterator[list[Usage]]:
    """Collect the usage of every model that is called within. With a `stand_in`, the calls go to that instead."""
    owner = getcurrent()
    meters = METERS.setdefault(owner, [])
    meters.append(Meter([], stand_in, {}))
    try:
        yield meters[-1].calls
    finally:
        meters.pop()
        if not meters:
            del METERS[owner]


def meters_of(owner: greenlet | None) -> list[Meter]:
    """A greenlet's meters, and those of the greenlets that started it."""
    meters = []
    while owner is not None:
        meters += METERS.get(owner, [])
        owner = owner.parent
    return meters


def meters_here() -> list[Meter]:
    """A thread that a trial starts has no meter of its own, so it uses those of the trial that is running."""
    meters = meters_of(getcurrent())
    if not meters:
        for owner in list(METERS):
            is_paused = owner.gr_frame is not None
            if not is_paused:
                meters += meters_of(owner)
    return meters


def stand_in_here() -> Callable[..., list[list[str]]] | None:
    for meter in meters_here():
        if meter.stand_in:
            return meter.stand_in
    return None


def charge(usage: Usage) -> None:
    """A dry run costs nothing."""
    meters = meters_here()
    if not any(meter.stand_in for meter in meters):
        for meter in meters:
            meter.calls.append(usage)


def charge_beginnings(model_name: str, asked: set[tuple[str, ...]]) -> int:
    """Charge each meter a token for each beginning that is new to it. Returns the most that any was charged."""
    counts = []
    for meter in meters_here():
        seen = meter.beginnings.setdefault(model_name, set())
        counts.append(len(asked - seen))
        meter.calls.append(Usage(prompt_tokens=counts[-1]))
        seen.update(asked)
    return max(counts, default=len(asked))
