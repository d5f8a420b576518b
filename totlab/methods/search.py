"""The four searches. Each is called as `search(root, generate, evaluate, depth, **knobs)`, and returns one node."""

from collections.abc import Callable
from functools import partial, wraps
from math import log, sqrt
from statistics import mean
from typing import Any

from ..errors import require_count
from ..tree import Node
from .checking import Evaluate, Generate, checked, refuse_grade

Search = Callable[..., Node | None]
Done = Callable[[Node], bool]  # has this node reached the goal, perhaps before the full depth?


def never(node: Node) -> bool:
    """The default for `done`: a search goes to its full depth."""
    return False


def bfs(
    root: Node, generate: Generate, evaluate: Evaluate, depth: int, breadth: int = 5, done: Done = never
) -> Node | None:
    """Grow the tree a level at a time, keeping the best `breadth` states of each level."""
    require_count("breadth", breadth)
    refuse_grade(root.task, done)
    generate, evaluate = checked(generate, evaluate)
    frontier = [root]
    for _ in range(depth):
        children = generate(frontier)
        values = dict(zip(children, evaluate(children)))
        ranked = sorted(children, key=lambda child: values[child], reverse=True)
        for child in ranked:
            if done(child):
                return child
        frontier = ranked[:breadth]
    return frontier[0] if frontier else None


def dfs(
    root: Node,
    generate: Generate,
    evaluate: Evaluate,
    depth: int,
    threshold: float = 0.5,
    budget: int = 100,
    done: Done = never,
) -> Node | None:
    """Follow the first thought whose value is `threshold` or more, and go back when there is none.

    If no path reaches the full depth, the result is the deepest node that was visited.
    """
    require_count("budget", budget)
    refuse_grade(root.task, done)
    generate, evaluate = checked(generate, evaluate)
    visited: list[Node] = []
    stack = generate([root])[::-1]  # reversed, so that the first child comes off first
    while stack and len(visited) < budget:
        node = stack.pop()
        visited.append(node)
        [value] = evaluate([node])
        if value >= threshold:
            if node.depth == depth or done(node):
                return node
            stack += generate([node])[::-1]
    return max(visited, key=lambda node: node.depth, default=None)


def best_first(
    root: Node, generate: Generate, evaluate: Evaluate, depth: int, budget: int = 11, done: Done = never
) -> Node | None:
    """Always grow the best node so far, and the deeper of two equals. Stop at a finished node of value 1."""
    require_count("budget", budget)
    refuse_grade(root.task, done)
    generate, evaluate = checked(generate, evaluate)
    pool = [root]
    values = {root: 1.0}
    for _ in range(budget):
        if not pool:
            break
        best = max(pool, key=lambda node: (values[node], node.depth))
        pool.remove(best)
        children = generate([best])
        values.update(zip(children, evaluate(children)))
        for child in children:
            if done(child) or (child.depth == depth and values[child] == 1):
                return child
        pool += [child for child in children if child.depth < depth]
    finished = [node for node in values if node.depth == depth]
    return max(finished, key=lambda node: values[node], default=None)


def uct(rewards: dict[Node, list[float]], node: Node) -> float:
    """A node's mean reward, plus a bonus if it has had few of its parent's visits."""
    parent = node.path[-2]
    visits = len(rewards[node])
    bonus = 0.5 * sqrt(log(len(rewards[parent])) / visits)
    return mean(rewards[node]) + bonus


def mcts(
    root: Node, generate: Generate, evaluate: Evaluate, depth: int, budget: int = 11, done: Done = never
) -> Node | None:
    """Walk down by the UCT score, grow one node, and tell its ancestors how that went."""
    require_count("budget", budget)
    refuse_grade(root.task, done)
    generate, evaluate = checked(generate, evaluate)
    children: dict[Node, list[Node]] = {}
    rewards = {root: [1.0]}  # a node's own value, and then the result of each walk through it
    for _ in range(budget):
        node = root
        while children.get(node):
            node = max(children[node], key=partial(uct, rewards))
        if node not in children and node.depth < depth:
            children[node] = generate([node])
            for child, reward in zip(children[node], evaluate(children[node])):
                rewards[child] = [reward]
                if done(child) or (child.depth == depth and reward == 1):
                    return child
        ends = children.get(node, [node])  # a node at the full depth stands for itself
        result = max((rewards[end][0] for end in ends), default=0)
        for step in node.path[root.depth :]:
            rewards[step].append(result)
    finished = [node for node in rewards if node.depth == depth]
    return max(finished, key=lambda node: rewards[node][0], default=None)


def best_node(root: Node) -> Node:
    """The node with the highest value at any depth, and of equals the shallowest. If none has a value, the root."""
    values = {node: node.value for node in root.walk() if node.value is not None}
    return max(values, key=lambda node: values[node], default=root)


def at_any_depth(search: Search) -> Search:
    """The same search, for a tree in which every node is a whole answer. Unless it is done, it returns the best."""

    @wraps(search)
    def search_for_best(root: Node, *arguments: Any, done: Done = never, **knobs: Any) -> Node:
        if done is not never:
            knobs["done"] = done
        end = search(root, *arguments, **knobs)
        return end if end and done(end) else best_node(root)

    return search_for_best
