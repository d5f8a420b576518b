"""Generators, which grow the next thoughts of some nodes. `partial(propose, model)` is a `generate(nodes)`."""

import random
from collections.abc import Callable, Iterable
from typing import Any

from ..errors import require_count
from ..models import Model
from ..parsing import lines
from ..task import asking
from ..tree import Node
from .checking import Generate, children_of, record_expansions


def thoughts_in(reply: str, task: Any) -> list[str]:
    """Each line of a reply is a thought, unless the task splits it in another way."""
    if not hasattr(task, "thoughts"):
        return lines(reply)
    return task.thoughts(reply) or [""]  # so that a reply with no thought is counted


def sprout(nodes: list[Node], prompts: list[str], replies: list[list[str]], most: int) -> list[Node]:
    """Grow a child for each thought in each node's replies, and return the first `most` steps of each reply."""
    children = []
    for node, prompt, samples in zip(nodes, prompts, replies):
        for reply in samples:
            grown = [node.grow(thought, prompt, reply) for thought in thoughts_in(reply, node.task)]
            steps = [child for child in grown if child.is_step][:most]
            for child in grown:
                if child not in steps:
                    child.dropped = "surplus" if child.is_step else "unreadable"
            children += steps
    record_expansions(nodes)
    return children


@asking("sample", "step_prompt")
def sample(model: Model, nodes: list[Node], n: int = 3, seed: int = 0) -> list[Node]:
    """Ask n separate times for one next step."""
    prompts = [node.task.step_prompt(node.state) for node in nodes]
    replies = model(prompts, n=n, seed=seed)
    return sprout(nodes, prompts, replies, most=1)


@asking("propose", "propose_prompt")
def propose(model: Model, nodes: list[Node], n: int = 3, seed: int = 0) -> list[Node]:
    """Ask n times for a list of different next steps."""
    prompts = [node.task.propose_prompt(node.state) for node in nodes]
    replies = model(prompts, n=n, seed=seed)
    return sprout(nodes, prompts, replies, most=12)


@asking("draft", "step_prompt")
def draft(model: Model, nodes: list[Node], n: int = 5, seed: int = 0) -> list[Node]:
    """Ask n separate times for the next thought, and take each whole reply as one."""
    prompts = [node.task.step_prompt(node.state) for node in nodes]
    children = []
    for node, prompt, replies in zip(nodes, prompts, model(prompts, n=n, seed=seed)):
        for reply in replies:
            child = node.grow(reply, prompt, reply)
            if child.is_step:
                children.append(child)
            else:
                child.dropped = "unreadable"
    record_expansions(nodes)
    return children


@asking("legal_moves", "moves")
def legal_moves(
    nodes: list[Node], n: int | None = None, seed: int = 0, moves: Callable[[Any], Iterable[Any]] | None = None
) -> list[Node]:
    """No model: n of each node's legal moves, chosen at random, or all of them. `moves` is the task's by default."""
    if n is not None:
        require_count("n", n)
    children = []
    for node in nodes:
        moves_from = moves or node.task.moves
        options = list(moves_from(node.state))
        random.Random(f"{seed} {node.state}").shuffle(options)
        children += [node.grow(str(move)) for move in options[:n]]
    record_expansions(nodes)
    return children


def merged(generate: Generate) -> Generate:
    """The same generator, keeping only the first child to reach each state."""

    def generate_distinct(nodes: list[Node]) -> list[Node]:
        first: dict[object, Node] = {}
        for child in children_of(generate, nodes):
            kept = first.setdefault(child.state, child)
            if child is not kept:
                child.dropped = "repeat"
        return list(first.values())

    return generate_distinct


def unvisited(generate: Generate) -> Generate:
    """The same generator, without any child whose state the search has already judged or a sibling has reached."""
    generate_distinct = merged(generate)

    def generate_new(nodes: list[Node]) -> list[Node]:
        judged = set()
        for node in nodes:
            judged |= {past.state for event, past in node.history if event == "score"}
        children = generate_distinct(nodes)
        for child in children:
            if child.state in judged:
                child.dropped = "repeat"
        return [child for child in children if not child.dropped]

    return generate_new
