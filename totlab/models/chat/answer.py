"""Reading a server's answer: the replies, their thinking, and what they cost."""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from ...thinking import visible
from ..replies import Reply
from ..usage import rough_tokens

FINISHED = r"|stop(_sequence)?|eos(_token)?|end(_turn)?|completed?|finished|normal|tool_calls|function_call"
DECLINING = (  # a whole reply that declines, from a server that does not mark it as a refusal
    r"(?i)(?:(?:I.m |I am )?sorry\W{1,3}(?:but )?)?I(?: can.?t| cannot| won.t| am unable to|.m unable to) "
    r"(?:help|assist|comply)(?: you)?(?: with (?:that|this)[^\n\d]{0,100}|\W?)"
)


class Answer(NamedTuple):
    replies: list[Reply]  # their token counts may be guesses
    billed: tuple[int, int] | None = None  # tokens read and written, if the server's counts can be trusted
    model: str = ""
    refusal: str = ""


def dig(data: Any, *path: str | int) -> Any:
    """What lies at a path in some JSON, or None."""
    try:
        return reduce(getitem, path, data)
    except (LookupError, TypeError):
        return None


def text_in(content: Any, field: str = "text") -> str:
    """Content is a string, or a list of parts. Mistral's thinking is a part that holds such a list."""
    if isinstance(content, list):
        return "".join(text_in(part.get(field)) for part in content)
    return content if isinstance(content, str) and field == "text" else ""


def reply_in(choice: Any, clean: Callable[[str], str]) -> tuple[Reply, str]:
    """A reply with no counts yet, and the words of any refusal. "aborted" is cut off by something but the limit."""
    finish = str(choice.get("finish_reason") or "").lower()
    if finish.startswith(("content_filter", "refusal")):
        message = choice.get("message") or {}
        refusal = message.get("refusal") or finish
    else:
        message = choice["message"] or {}
        refusal = message.get("refusal") or ""
    text = clean(text_in(message.get("content")))
    thinking = text_in(message.get("reasoning_content") or message.get("reasoning"))
    thinking += text_in(message.get("content"), "thinking")
    if refusal or re.fullmatch(DECLINING, visible(text).strip()):
        flaw = "refused"
    elif finish in ("length", "max_tokens"):
        flaw = "cut off"
    else:
        flaw = "" if re.fullmatch(FINISHED, finish) else "aborted"
    return Reply(text, 0, 0, flaw, thinking=clean(thinking)), clean(str(refusal))[:300]


def count_in(body: Any, *path: str) -> int:
    """One of the server's counts, or 0 if it is missing or is no count."""
    count = dig(body, "usage", *path)
    return int(count) if isinstance(count, int | float) and 0 < count < 1e12 else 0


def counts_in(body: Any) -> tuple[int, int, int]:
    """The tokens that the server says it read, wrote, and of those, spent on thinking."""
    read = count_in(body, "prompt_tokens")
    written = count_in(body, "completion_tokens")
    thought = count_in(body, "completion_tokens_details", "reasoning_tokens") or count_in(body, "reasoning_tokens")
    if not read:
        return 0, written, thought
    # Some servers leave thinking out of completion_tokens, and Gemini has it only in the total.
    left_out = max(count_in(body, "total_tokens") - read - written, thought if thought > written else 0)
    return read, written + left_out, thought or left_out


def shared_out(total: int, weights: list[int]) -> Iterator[int]:
    """Whole numbers in proportion to the weights, which add up to the total."""
    for place, weight in enumerate(weights):
        share = total * weight // sum(weights[place:])
        total -= share
        yield share


def answer_in(body: Any, prompt: str, limit: int, clean: Callable[[str], str]) -> Answer | None:
    """A reply for each choice, with the tokens shared out by length. None if the body is not a chat reply."""
    try:
        choices = [reply_in(choice, clean) for choice in body["choices"] if not choice.get("error")]
        replies, refusals = zip(*choices)
    except (TypeError, KeyError, AttributeError, ValueError):
        return None
    read, written, thought = counts_in(body)
    guesses = [rough_tokens(reply.thinking + reply.text) for reply in replies]
    fewest = sum(guesses) / 3  # a count below this cannot be true
    if written < fewest:  # llama.cpp counts only one of n choices
        written *= len(replies)
    cut_off = sum(reply.flaw == "cut off" for reply in replies)
    billed = (read, max(written, limit * cut_off)) if read else None
    omits_thinking = written < fewest and any(reply.thinking for reply in replies)
    if omits_thinking or not written:
        billed = None
        written = sum(guesses)
        thought = 0
    weights = [guess + 1 for guess in guesses]
    counted = [
        reply._replace(prompt_tokens=read or rough_tokens(prompt), completion_tokens=tokens, thinking_tokens=thinking)
        for reply, tokens, thinking in zip(replies, shared_out(written, weights), shared_out(thought, weights))
    ]
    model = clean(str(body.get("model") or ""))[:200]
    return Answer(counted, billed, model, max(refusals))
