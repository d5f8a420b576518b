"""What a back end is asked for, what it gives back, and the tidying that every reply gets."""

from collections.abc import Iterable
from typing import NamedTuple

from ..thinking import LONGEST_REPLY, said, split_thinking


class Settings(NamedTuple):
    temperature: float
    max_tokens: int
    stop: tuple[str, ...]
    seed: int


class Request(NamedTuple):
    """One sample of one prompt. With the settings it decides both the randomness and the cache entry."""

    prompt: str
    sample: int


class Reply(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int
    flaw: str = ""  # "empty", "refused", "cut off", "only thinking" or "too long"
    fresh: bool = True  # False if it came from a file, or once it has been counted
    thinking: str = ""
    thinking_tokens: int = 0  # a part of completion_tokens
    from_disk: bool = False  # an earlier request left it in the cache on disk

    def as_text(self) -> str:
        return said(self.text, self.thinking, self.flaw == "cut off")


def without_thinking(reply: Reply) -> Reply:
    """Move any thinking out of a reply's text. If nothing is left to read, the flaw says why."""
    inline, text = split_thinking(reply.text)
    thinking = f"{reply.thinking}\n{inline}".strip()
    if text != reply.text:
        text = text.strip()
    tokens = reply.thinking_tokens
    if thinking and not tokens:  # the server did not count it apart
        tokens = reply.completion_tokens * len(thinking) // len(thinking + text)
    flaw = reply.flaw
    if len(text) > LONGEST_REPLY:
        text = ""
        flaw = "too long"
    elif not text.strip() and flaw in ("", "empty"):
        flaw = "only thinking" if thinking or tokens else "empty"
    return reply._replace(text=text, flaw=flaw, thinking=thinking, thinking_tokens=tokens)


def is_void(reply: Reply) -> bool:
    """Is this a refusal, or a reply with nothing to read? Another run should ask again."""
    return reply.flaw == "refused" or bool(reply.flaw and not reply.text.strip())


def stops_of(stop: str | Iterable[str] | None) -> tuple[str, ...]:
    """The stop strings that are not empty."""
    if isinstance(stop, str):
        stop = [stop]
    return tuple(text for text in stop or () if text)


def cut_at_stop(text: str, stops: tuple[str, ...]) -> str:
    places = [text.index(stop) for stop in stops if stop in text]
    return text[: min(places)] if places else text
