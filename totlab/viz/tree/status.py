"""The status of each node over time. A status says only what the tree recorded, whichever search grew it."""

import json
from collections.abc import Sequence
from pathlib import Path

from ...tree import Node

LOOKS = json.loads(Path(__file__).with_name("looks.json").read_bytes())  # the sign, meaning and colours of each status


def left_out(node: Node) -> str:
    """The status of a node that was no candidate; "" for a step or an answer that the search may have had."""
    if node.dropped == "repeat":
        return "repeat"
    if node.is_step:
        return "dropped" if node.dropped else ""
    is_end = not node.dropped and not node.children
    gives_answer = is_end and hasattr(node.task, "answer") and node.task.answer(node)
    return "" if gives_answer else "refused"


class Timeline:
    """When things happened in a tree. Time 1 is just after the first event, and `end` is after the search."""

    def __init__(self, root: Node, best: Node | None, beam: Sequence[Node]) -> None:
        self.root = root
        self.best = best
        self.beam = beam
        self.end = len(root.history) + 1
        self.path = set(best.path if best else ())
        self.depths = {root: 0}  # of every node, level by level
        for node in root.walk():
            self.depths |= dict.fromkeys(node.children, self.depths[node] + 1)
        self.events = [(time, event, node) for time, (event, node) in enumerate(root.history, 1) if node in self.depths]
        self.born = dict.fromkeys(self.depths, 0) | self.times_of("grow")
        self.scored = self.times_of("score")
        self.expanded = self.times_of("expand")
        self.left_out = {node: left_out(node) for node in self.depths}

    def times_of(self, kind: str) -> dict[Node, int]:
        """When this kind of event last happened to each node."""
        return {node: time for time, event, node in self.events if event == kind}

    def changes(self, node: Node) -> dict[int, str]:
        """Each time at which a node's status changed, in order, and what it changed to."""
        changes = {self.born[node]: self.left_out[node] or "leaf"}
        if node in self.expanded or (node.children and node.is_step):
            went_on = any(self.left_out[child] in ("", "repeat") or child.children for child in node.children)
            time = self.born[node.children[0]] if node.children else self.expanded[node]
            changes[time] = "explored" if went_on else "dead end"
        if node is self.best:
            changes[self.end] = "returned"
        elif node in self.path and node.is_step:
            changes[self.end] = "chosen"
        elif node in self.beam and not node.children and node not in self.expanded:
            changes[self.end] = "kept"
        return changes
