"""What a picture says about one node. The task has the first word: see `totlab.Task`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from os.path import commonprefix
from typing import Any

from ...tree import Node

LONGEST = 44  # characters in a label
LEAD = 12  # characters that a label keeps before the place where it differs from another


def brief(text: str, longest: int = LONGEST) -> str:
    """The text on one line, cut short if it is long."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text[: 10 * longest])
    line = " ".join(printable.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def ask_task(name: str, node: Node) -> Any:
    """The result of one of the task's optional functions; "" if it has no such function, or nothing to say."""
    if not hasattr(node.task, name):
        return ""
    return getattr(node.task, name)(node) or ""


def state_of(node: Node) -> str:
    show = getattr(node.task, "show", str)
    return str(show(node.state))


def text_of(node: Node) -> str:
    """The task's label for a node, or else its thought, or for a root its state."""
    if label := ask_task("picture_label", node):
        return str(label)
    if not node.parent:
        return state_of(node)
    return node.thought or "(empty)"


def labels_of(nodes: Iterable[Node]) -> dict[Node, str]:
    """A line for each node's box. Long texts that begin alike, as programs do, show where they differ instead."""
    texts = {node: " ".join(text_of(node).split()) for node in nodes}
    alike = defaultdict(list)
    for text in sorted(set(texts.values())):
        alike[brief(text)].append(text)
    shared = Counter[str]()  # how many first characters a text has in common with the one that is most like it
    for group in alike.values():
        for pair in pairwise(group):
            for text in pair:
                shared[text] = max(shared[text], len(commonprefix(pair)))
    return {node: label_from(text, shared[text]) for node, text in texts.items()}


def label_from(text: str, place: int) -> str:
    """A label that shows a place in a text, and what comes just before it."""
    if place < LONGEST - 1:
        return brief(text)
    start = min(place - LEAD, len(text) - LONGEST + 1)
    word = text.find(" ", start, place) + 1
    return brief(f"…{text[max(start, word) :]}")


def value_of(node: Node) -> str:
    return "" if node.value is None else f"{float(node.value):.2f}"


def why_dropped(node: Node) -> str:
    """A generator calls "unreadable" whatever `advance` refuses. That may be an illegal step, which reads very well."""
    return "refused" if node.dropped == "unreadable" else brief(node.dropped, 16)
