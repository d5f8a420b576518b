"""The status of each node over time. A status says only what the tree recorded, whichever search grew it."""

from collections.abc import Sequence

from ..tree import Node


def left_out(node: Node) -> str:
    """The status of a node that was no candidate; "" for a step or an answer that the search may have had."""
    if node.dropped == "repeat":
        return "repeat"
    if node.is_step:
        return "dropped" if node.dropped else ""
    is_end = not (node.dropped or node.children)
    return "" if is_end and hasattr(node.task, "answer") and node.task.answer(node) else "refused"


class Timeline:
    """When things happened in a tree. Time 1 is just after the first event, and `end` is after the search."""

    def __init__(self, root: Node, best: Node | None, beam: Sequence[Node]) -> None:
        self.root, self.best, self.beam, self.end = root, best, beam, len(root.history) + 1
        self.path = set(best.path if best else ())
        self.depths = {root: 0}
        for node in root.walk():
            self.depths.update(dict.fromkeys(node.children, self.depths[node] + 1))
        events = [(time, *past) for time, past in enumerate(root.history, 1) if past[1] in self.depths]
        self.expanded = {node: time for time, event, node in events if event == "expand"}
        self.events = [(time, event, node) for time, event, node in events if event != "expand"]
        self.born = dict.fromkeys(self.depths, 0) | {node: time for time, event, node in self.events if event == "grow"}
        self.scored = {node: time for time, event, node in self.events if event == "score"}
        self.left_out = {node: left_out(node) for node in self.depths}

    def changes(self, node: Node) -> dict[int, str]:
        """Each time at which a node's status changed, in order, and what it changed to."""
        changes = {self.born[node]: self.left_out[node] or "leaf"}
        if node in self.expanded or node.children and node.is_step:
            went_on = any(self.left_out[child] in ("", "repeat") or child.children for child in node.children)
            changes[self.born[node.children[0]] if node.children else self.expanded[node]] = (
                "kept" if went_on else "dead end"
            )
        if node is self.best:
            changes[self.end] = "chosen" if hasattr(node.task, "answer") and not node.task.answer(node) else "answer"
        elif node in self.path and node.is_step:
            changes[self.end] = "chosen"
        elif node in self.beam and not node.children and node not in self.expanded:
            changes[self.end] = "kept"
        return changes
