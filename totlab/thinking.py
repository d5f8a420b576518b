"""Telling a model's thinking from its reply."""

import re

LONGEST_REPLY = 100_000  # characters; a longer reply is refused unread

# Tags, then Gemma's channel, then gpt-oss's channels: with their markers, and run together where a server drops them.
OPENING = re.compile(
    r"<(?:think|thinking|thought|seed:think)>|\[THINK\]|◁think▷"
    r"|<\|channel>thought"
    r"|(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)(?:<\|message\|>)?"
    r"|\A\s{0,9}analysis(?=[A-Z0-9(]|(?s:.*)assistantfinal)"
)
CLOSING = re.compile(
    r"</(?:think|thinking|thought|seed:think)>|\[/THINK\]|◁/think▷"
    r"|<channel\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|>final(?:[^|]{0,20}\|constrain\|>\w{0,20})?<\|message\|>"
    r"|assistantfinal"
)
ENDING = re.compile(r"<\|(?:end|return)\|>")


class Said(str):
    """A reply that remembers its thinking, and whether it was cut off. It goes wherever a string goes."""

    thinking = ""
    cut_off = False


def said(reply: str, thinking: str = "", cut_off: bool = False) -> str:
    if not thinking and not cut_off:
        return reply
    text = Said(reply)
    text.thinking = thinking
    text.cut_off = cut_off
    return text


def thinking_of(reply: str) -> str:
    return reply.thinking if isinstance(reply, Said) else ""


def is_cut_off(reply: str) -> bool:
    """Was the model stopped before it had finished this reply? Then all of it may be thinking."""
    return isinstance(reply, Said) and reply.cut_off


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking and the reply. The thinking may lack its opening mark or its closing mark."""
    if not any(sign in text for sign in ("<", "[", "◁", "analysis", "assistantfinal")):  # most replies, and far quicker
        return "", text
    start = max((mark.end() for mark in CLOSING.finditer(text)), default=0)
    unclosed = OPENING.search(text, start)
    end = unclosed.start() if unclosed else len(text)
    thinking = text[:start] + text[end:]
    for mark in (OPENING, CLOSING, ENDING):
        thinking = mark.sub("\n", thinking)
    return thinking.strip(), ENDING.sub("", text[start:end])


def visible(reply: str) -> str:
    """A reply without its thinking; nothing if it is too long."""
    _, text = split_thinking(reply)
    return "" if len(text) > LONGEST_REPLY else text
