"""Reading a server's answer: the replies, their thinking, and what they cost."""

import re
from collections.abc import Callable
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
        return dig(data[path[0]], *path[1:]) if path else data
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
    filtered = finish if finish.startswith(("content_filter", "refusal")) else ""
    message = (choice.get("message") if filtered else choice["message"]) or {}
    text = clean(text_in(message.get("content")))
    thinking = text_in(message.get("reasoning_content") or message.get("reasoning"))
    thinking += text_in(message.get("content"), "thinking")
    refusal = clean(str(message.get("refusal") or filtered))[:300]
    if refusal or re.fullmatch(DECLINING, visible(text).strip()):
        flaw = "refused"
    elif finish in ("length", "max_tokens"):
        flaw = "cut off"
    else:
        flaw = "" if re.fullmatch(FINISHED, finish) else "aborted"
    return Reply(text, 0, 0, flaw, thinking=clean(thinking)), refusal


def count_in(body: Any, *path: str) -> int:
    """One of the server's counts, or 0 if it is missing or is no count."""
    count = dig(body, "usage", *path)
    return int(count) if isinstance(count, int | float) and 0 < count < 1e12 else 0


def answer_in(body: Any, prompt: str, limit: int, clean: Callable[[str], str]) -> Answer | None:
    """A reply for each choice, with the tokens shared out by length. None if the body is not a chat reply."""
    try:
        replies, refusals = zip(*(reply_in(choice, clean) for choice in body["choices"] if not choice.get("error")))
    except (TypeError, KeyError, AttributeError, ValueError):
        return None
    read, written = count_in(body, "prompt_tokens"), count_in(body, "completion_tokens")
    thought = count_in(body, "completion_tokens_details", "reasoning_tokens") or count_in(body, "reasoning_tokens")
    if read:  # some servers leave thinking out of completion_tokens, and Gemini has it only in the total
        apart = max(count_in(body, "total_tokens") - read - written, thought if thought > written else 0)
        written, thought = written + apart, thought or apart
    guesses = [rough_tokens(reply.thinking + reply.text) for reply in replies]
    if written < sum(guesses) / 3:  # too few to be true: llama.cpp counts only one of n choices
        written *= len(replies)
    billed = (read, max(written, limit * sum(reply.flaw == "cut off" for reply in replies))) if read else None
    if not written or (written < sum(guesses) / 3 and any(reply.thinking for reply in replies)):
        billed, written, thought = None, sum(guesses), 0
    counted, read, weight = [], read or rough_tokens(prompt), sum(guesses) + len(guesses)
    for reply, guess in zip(replies, guesses):
        tokens, thinking = written * (guess + 1) // weight, thought * (guess + 1) // weight
        counted.append(reply._replace(prompt_tokens=read, completion_tokens=tokens, thinking_tokens=thinking))
        written, thought, weight = written - tokens, thought - thinking, weight - guess - 1
    return Answer(counted, billed, clean(str(body.get("model") or ""))[:200], max(refusals))
