"""Scripted stand-ins for a model and for a generator and evaluator. They belong in checks, never in a lesson."""

from collections.abc import Callable, Sequence
from random import Random
from string import ascii_lowercase
from typing import Any, NamedTuple

from ..methods.checking import record_expansions
from ..tree import Node
from .trials import Trial

VALUES = [0.0, 0.001, 0.1, 0.25, 0.3, 0.4999, 0.5, 0.55, 0.75, 1.0]
MOST_CALLS = 200  # far more than any case needs, so that an endless loop ends


def some_size(rng: Random, least: int = 1) -> int:
    """Mostly small, and sometimes as large as 25."""
    return rng.randint(least, rng.choice([4, 8, 8, 25]))


def some_values(rng: Random, count: int) -> list[float]:
    """Values from 0 to 1, often with ties."""
    return rng.choices(rng.sample(VALUES, rng.randint(2, len(VALUES))), k=count)


def some_flags(rng: Random, count: int) -> list[bool]:
    """Truth values: sometimes mostly true, and sometimes mostly false."""
    share = rng.random()
    return [rng.random() < share for _ in range(count)]


def some_tree(rng: Random, depth: int) -> dict[str, float]:
    """The values for a ScriptedTree, in which a node has up to four children."""
    names = []
    level = ["r"]
    for _ in range(depth):
        widths = {name: rng.choice([0, 1, 1, 2, 2, 2, 3, 4]) for name in level}
        level = [name + letter for name in level for letter in "abcd"[: widths[name]]]
        names += level
    return dict(zip(names, some_values(rng, len(names))))


def siblings(values: Sequence[float]) -> dict[str, float]:
    """The values for a ScriptedTree of one level."""
    return {f"r{letter}": value for letter, value in zip(ascii_lowercase, values)}


class Call(NamedTuple):
    prompts: list[str]
    n: int
    settings: dict[str, Any]


class ScriptedModel:
    """Replies with `script(prompt, sample index)`, and keeps each call that had any prompts."""

    def __init__(self, script: Callable[[str, int], str]) -> None:
        self.script = script
        self.calls: list[Call] = []

    def __call__(self, prompts: Sequence[str], n: int = 1, **settings: Any) -> list[list[str]]:
        if isinstance(prompts, str):
            raise TypeError("a model takes a list of prompts")
        prompts = list(prompts)
        if prompts:
            self.calls.append(Call(prompts, n, settings))
        return [[self.script(prompt, i) for i in range(n)] for prompt in prompts]


class ScriptedTree:
    """A tree given by its values. The root is "r", and "ra" is the parent of "raa" and "rab".

    `grown` and `judged` hold the names in each call that had any. An evaluator need not record its values in
    the nodes, and this one does so only if it `scores`. A node's state is its name, unless all states are `alike`.
    """

    def __init__(self, values: dict[str, float], scores: bool = True, alike: bool = False) -> None:
        self.values = values
        self.scores = scores
        self.alike = alike
        self.root = Node("r")
        self.grown: list[list[str]] = []
        self.judged: list[list[str]] = []

    def children(self, parent: str) -> list[str]:
        return [name for name in self.values if name[:-1] == parent]

    def generate(self, nodes: list[Node]) -> list[Node]:
        nodes = recorded(nodes, self.grown)
        children = [node.grow(name) for node in nodes for name in self.children(name_in_tree(node))]
        if self.alike:
            for child in children:
                child.state = self.root.state
        record_expansions(nodes)
        return children

    def evaluate(self, nodes: list[Node]) -> list[float]:
        nodes = recorded(nodes, self.judged)
        if self.scores:
            return [node.score(self.values[name_in_tree(node)]) for node in nodes]
        return [self.values[name_in_tree(node)] for node in nodes]

    def grow_all(self) -> dict[str, Node]:
        """Grow the whole tree, and return its nodes by name. No leaf is expanded, so none is drawn as a dead end."""
        level = [self.root]
        while level:
            level = self.generate([node for node in level if self.children(name_in_tree(node))])
        return {name_in_tree(node): node for node in self.root.walk()}


def recorded(nodes: list[Node], calls: list[list[str]]) -> list[Node]:
    if isinstance(nodes, Node):
        raise TypeError("a generator or an evaluator takes a list of nodes")
    if len(calls) > MOST_CALLS:
        raise RuntimeError("the search does not end")
    nodes = list(nodes)
    if nodes:
        calls.append([name_in_tree(node) for node in nodes])
    return nodes


def name_in_tree(node: Node) -> str:
    return node.thought or "r"


def search_on(tree: ScriptedTree, trial: Trial, **knobs: float) -> str | None:
    """Run the learner's search, and name the node that it returns. Anything else but None is described."""
    trial.given = f"the tree {tree.values} under 'r', " + ", ".join(f"{name}={knobs[name]}" for name in knobs)
    trial.tree = tree.root
    node = trial.call(tree.root, tree.generate, tree.evaluate, *knobs.values(), optional=True)
    if node is None:
        return None
    return name_in_tree(node) if isinstance(node, Node) else f"{node!r}, which is not a node"
