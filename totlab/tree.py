"""A tree of thoughts. The root is the tree, and it remembers how it grew."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .errors import InputError, name_of

__all__ = ["Exchange", "Node"]


class Node:
    """A state, and the thought that led to it. Make a root with `Node(puzzle, task)`, and the rest with `grow`."""

    def __init__(self, state: Any, task: Any = None) -> None:
        self.state = state
        self.task = task  # a module or an object with the functions that a method asks for; task.py lists them
        self.thought = ""
        self.prompt = ""  # what a model was asked for this thought, if it was
        self.reply = ""  # the whole reply that the thought came from
        self.parent: Node | None = None
        self.children: list[Node] = []
        self.value: float | None = None
        self.is_step = True  # False for an answer or a remark, which leaves the state as it was
        self.dropped = ""  # why the search never saw this node, such as "repeat" or "unreadable"
        self.exchanges: list[Exchange] = []  # all that a model was asked about this node
        self.choices: dict[str, int] = {}  # its number on each ballot, by the ballot's prompt
        self.history: list[tuple[str, Node]] = []  # every "grow", "score" and "expand", shared by the whole tree

    def grow(self, thought: str, prompt: str = "", reply: str = "") -> Node:
        """Add a child. The task works out its state; with no task, the state is the thought."""
        if self.task and not hasattr(self.task, "advance"):
            raise InputError(f"The task {name_of(self.task)} has no advance(state, thought), which node.grow needs.")
        state = self.task.advance(self.state, thought) if self.task else thought
        child = Node(self.state if state is None else state, self.task)
        child.is_step = state is not None
        child.thought = thought
        child.prompt = prompt
        child.reply = reply
        child.parent = self
        child.history = self.history
        if prompt:
            child.exchanges.append(Exchange(prompt, (reply,)))
        self.children.append(child)
        self.history.append(("grow", child))
        return child

    def score(self, value: float, prompt: str = "", replies: Sequence[str] = (), unreadable: int = 0) -> float:
        """Record a value and the replies behind it, and return the value."""
        self.value = value
        if prompt:
            self.exchanges.append(Exchange(prompt, tuple(replies), unreadable))
        self.history.append(("score", self))
        return value

    @property
    def path(self) -> list[Node]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    @property
    def depth(self) -> int:
        return len(self.path) - 1

    @property
    def unreadable(self) -> int:
        """How many replies, proposals, verdicts and votes could not be parsed, here and below."""
        return sum(unreadable_at(node) for node in self.walk())

    def walk(self) -> Iterator[Node]:
        """This node and all below it, level by level."""
        level = [self]
        while level:
            yield from level
            level = [child for node in level for child in node.children]

    def to_networkx(self) -> Any:
        """This node and all below it as a `networkx.DiGraph`, numbered from 0 in the order of `walk`."""
        import networkx as nx

        graph: Any = nx.DiGraph()
        numbers = {node: number for number, node in enumerate(self.walk())}
        for node, number in numbers.items():
            graph.add_node(number, thought=node.thought, state=node.state, value=node.value, dropped=node.dropped)
            if node.parent in numbers:
                graph.add_edge(numbers[node.parent], number)
        return graph

    def __repr__(self) -> str:
        value = "" if self.value is None else f", value {self.value:.2f}"
        return f"<{self.thought if self.parent else self.state}{value}>"


class Exchange(NamedTuple):
    """A prompt, the model's replies, and how many of them could not be parsed."""

    prompt: str
    replies: tuple[str, ...]
    unreadable: int = 0


def unreadable_at(node: Node) -> int:
    """A ballot is one call for several nodes, so it counts only at its first choice."""
    own = [exchange for exchange in node.exchanges if node.choices.get(exchange.prompt, 1) == 1]
    count = sum(exchange.unreadable for exchange in own)
    if node.dropped == "unreadable" or says_nothing(node):
        count += 1
    return count


def says_nothing(end: Node) -> bool:
    """Is this node the end of a whole reply that holds neither a step nor an answer?"""
    if end.is_step or end.children or end.dropped:
        return False
    if not end.prompt or not hasattr(end.task, "answer"):
        return False
    has_step = any(node.is_step for node in end.path[1:])
    return not has_step and not end.task.answer(end)
