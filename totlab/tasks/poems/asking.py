"""Asking a model for lines, and finding them in its replies."""

from collections.abc import Sequence

from ...models import Model, Usage, begun
from ...thinking import is_cut_off
from ...tree import Node
from .rules import flaw
from .sounds import words

POEMS_AT_ONCE = 8
LINES_AT_ONCE = 16
ROOM_FOR_TITLE = 20  # tokens


def prompt_for(node: Node) -> str:
    request = f"Write a rhyming poem about {node.state.topic}. Use short lines."
    return begun(request, "".join(f"{line}\n" for line in node.state.lines))


def verses(reply: str) -> list[str]:
    """A reply's lines, without titles, remarks such as "Here is a poem:", or a last line that was cut off."""
    lines = [line.strip() for line in reply.split("\n")]
    if is_cut_off(reply):
        lines.pop()
    lines = [line for line in lines if words(line) and not is_marked_as_title(line)]
    if len(lines) > 1 and reply.lstrip().startswith(f"{lines[0]}\n\n") and flaw(lines[:1]):
        return lines[1:]  # a title with no mark: it stands alone, and cannot be a line of the poem
    return lines


def is_marked_as_title(line: str) -> bool:
    return line.startswith(("#", "*", "Title:")) or line.endswith(":")


def may_be_title(reply: str) -> bool:
    """Does a reply say something, and yet hold no more of a poem than a title does?"""
    return bool(reply.strip()) and len(words(" ".join(verses(reply)))) < 5


def sample(model: Model, prompt: str, n: int, max_tokens: int, stop: str | None, seed: int) -> list[str]:
    """If the stop ended every reply at a title, this asks again with no stop."""
    [replies] = model([prompt], n=n, temperature=0.8, max_tokens=max_tokens, stop=stop, seed=seed)
    if stop and all(may_be_title(reply) for reply in replies):
        longer = max_tokens + ROOM_FOR_TITLE
        fewer = n * max_tokens // longer  # so that the call costs no more than it would have
        [replies] = model([prompt], n=fewer, temperature=0.8, max_tokens=longer, seed=seed)
    return replies


def may_ask(calls: Sequence[Usage], budget: int, n: int) -> bool:
    """Not once the budget is spent, or after all n replies to a call were refused, which may cost no tokens."""
    is_refused = any(call.flaws["refused"] >= n for call in calls)
    return not is_refused and sum(call.tokens for call in calls) < budget


def sample_poems(model: Model, root: Node, length: int, seed: int) -> list[str]:
    stop = "\n\n" if length <= 4 else None  # a model leaves a blank line after every four
    return sample(model, prompt_for(root), POEMS_AT_ONCE, 12 * length, stop, seed)


def next_lines(model: Model, node: Node, seed: int) -> list[Node]:
    """Sample 16 next lines, grow those that are new, and return those that the checker passes."""
    prompt = prompt_for(node)
    children = []
    for reply in sample(model, prompt, LINES_AT_ONCE, 14, "\n", seed):
        for line in verses(reply)[:1]:
            if line not in [child.thought for child in node.children]:
                children.append(node.grow(line, prompt, reply))
    return [child for child in children if not flaw(child.state.lines)]
