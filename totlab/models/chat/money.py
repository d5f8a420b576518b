"""Prices, the bill and the cap: a request is sent only if the bill has room for its worst case."""

import os
import re
import threading
from contextlib import suppress
from dataclasses import dataclass

from ...errors import InputError
from ..base import Model
from ..usage import Price, Usage, dollars

# OpenAI's list prices, for its own server only, from third parties' copies. The 5.4 and 5.5 models are from
# morphllm.com/openai-api-pricing (June 2026), and the rest from models.dev (20 November 2026). gpt-5.6-sol has its
# price since a promotion ended on 30 November (docs.laozhang.ai/announcements/price-restore-2026-12).
PRICES_DATE = "June-December 2026"
PRICES = {
    "gpt-5.5": Price(5.00, 30.00),
    "gpt-5.4": Price(2.50, 15.00),
    "gpt-5.4-mini": Price(0.75, 4.50),
    "gpt-5.4-nano": Price(0.20, 1.25),
    "gpt-5.6-sol": Price(5.00, 30.00),
    "gpt-5.6-terra": Price(2.00, 12.00),
    "gpt-5.6-luna": Price(0.20, 1.20),
    "gpt-6-astra": Price(10.00, 50.00),
    "gpt-6-sol": Price(2.00, 10.00),
    "gpt-6-luna": Price(0.10, 0.50),
    "gpt-6.1-sol": Price(2.00, 10.00),
    "gpt-6.1-terra": Price(1.00, 5.00),
    "gpt-6.2-astra": Price(8.00, 40.00),
    "gpt-6.2-sol": Price(2.00, 10.00),
}


def setting(name: str, given: object, default: float) -> float:
    """A number from an argument, else from the environment's TOTLAB_<NAME>, else the default."""
    variable = f"TOTLAB_{name.upper()}"
    if given is None:
        given = os.environ.get(variable, "").strip() or default
    with suppress(ValueError):
        number = float(str(given).removeprefix("$"))
        if number >= 0:
            return number
    raise InputError(f"{name} ({variable}) must be a number of 0 or more, not {given!r}.")


def read_price(given: tuple[float, float] | None, listed_as: str) -> Price | None:
    """From an argument, else from TOTLAB_PRICE, else from the list. A dated snapshot has the price of its model."""
    parts = given if given is not None else os.environ.get("TOTLAB_PRICE", "").replace(",", " ").split()
    if not parts and given is None:
        return PRICES.get(re.sub(r"-\d{4}-\d\d-\d\d$", "", listed_as))
    if not isinstance(parts, tuple | list) or len(parts) != 2:
        raise InputError("price (TOTLAB_PRICE) is dollars for a million prompt and completion tokens, as in 0.75,4.50.")
    return Price(*(setting("price", part, 0) for part in parts))


@dataclass
class Bill:
    """What was really sent, leaving out the cache. A request counts at its worst case until its reply is in."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    requests: int = 0
    uncounted: int = 0  # requests that stay at their worst case, because the server gave no count that can be trusted

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


class CappedModel(Model):
    """A model that keeps its bill within `cap_tokens` and `cap_dollars`, as they are at each moment."""

    paid = True
    concurrency: int
    timeout: float

    def __init__(self, name: str, cap_tokens: float | None, cap_dollars: float | None) -> None:
        super().__init__(name)
        self.cap_tokens = setting("cap_tokens", cap_tokens, 500_000)
        self.cap_dollars = setting("cap_dollars", cap_dollars, 2)
        self.bill = Bill()
        self._billing = threading.Lock()
        self._template = 300  # tokens that a server is taken to add to a prompt

    def describe_cap(self, expected: Usage) -> str:
        cap = f"The cap is {self.cap_tokens:,.0f} tokens"
        if self.price:
            cap += f" or {dollars(self.cap_dollars)}"
        if self.cap_passed_by(expected.prompt_tokens, expected.completion_tokens):
            return f"{cap}, which may stop the run part-way."
        return f"{cap}."

    def worst_case(self, prompt: str, written: int) -> tuple[int, int]:
        return len(prompt.encode("utf-8", "replace")) + self._template, written  # no token is shorter than a byte

    def cap_passed_by(self, read: int, written: int) -> str:
        """Which cap these further tokens would pass: "tokens", "dollars" or neither."""
        if self.bill.tokens + read + written > self.cap_tokens:
            return "tokens"
        cost = self.cost(self.bill.prompt_tokens + read, self.bill.completion_tokens + written)
        return "dollars" if (cost or 0) > self.cap_dollars else ""

    def require_room(self, read: int, written: int) -> None:
        """Stop the run if these further tokens would pass a cap."""
        if name := self.cap_passed_by(read, written):
            cap = dollars(self.cap_dollars) if name == "dollars" else f"{self.cap_tokens:,.0f} tokens"
            spent = dollars(self.cost(self.bill.prompt_tokens, self.bill.completion_tokens))
            uncounted = f"{self.bill.uncounted:,} requests had no full count, and are billed at their worst case. "
            raise InputError(
                f"Stopped at the cap of {cap}: {self.bill.tokens:,} tokens are spent ({spent}), and going on could "
                f"take {read + written:,} more. {uncounted if self.bill.uncounted else ''}Every usable reply so far is "
                f"cached. To go on, raise model.cap_{name} or TOTLAB_CAP_{name.upper()} and run again."
            )

    def reserve(self, read: int, written: int) -> bool:
        """Put a request on the bill, if it fits."""
        with self._billing:
            if self.cap_passed_by(read, written):
                return False
            self.bill.prompt_tokens += read
            self.bill.completion_tokens += written
            self.bill.requests += 1
            return True

    def settle(self, reserved: tuple[int, int], billed: tuple[int, int] | None) -> None:
        """Replace a request's worst case with the server's counts, if it gave them."""
        read, written = billed or reserved
        with self._billing:
            self.bill.prompt_tokens += read - reserved[0]
            self.bill.completion_tokens += written - reserved[1]
            self.bill.uncounted += not billed
            if read > reserved[0]:
                self._template = read
