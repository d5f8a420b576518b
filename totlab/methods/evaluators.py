"""Evaluators, which give each node a value from 0 to 1. `partial(value, model)` is an `evaluate(nodes)`."""

import random
from math import ceil, inf
from statistics import fmean

from ..errors import InputError
from ..models import Model
from ..parsing import parse_verdict, parse_vote
from ..task import asking
from ..tree import Node

POINTS = {"sure": 1.0, "likely": 0.5, "impossible": 0.0}


@asking("value", "value_prompt")
def value(model: Model, nodes: list[Node], n: int = 3, seed: int = 0) -> list[float]:
    """Judge each state on its own, by the mean of n verdicts. If none can be read, the value is 0.5."""
    prompts = [node.task.value_prompt(node.state) for node in nodes]
    values = []
    for node, prompt, replies in zip(nodes, prompts, model(prompts, n=n, seed=seed)):
        verdicts = [parse_verdict(reply) for reply in replies]
        points = [POINTS[verdict] for verdict in verdicts if verdict]
        average = fmean(points) if points else 0.5
        values.append(node.score(average, prompt, replies, unreadable=verdicts.count(None)))
    return values


@asking("vote", "vote_prompt")
def poll(model: Model, groups: list[list[Node]], n: int, seed: int) -> dict[Node, float]:
    """Put each group on one ballot, and give each node its share of n votes."""
    prompts = []
    for group in groups:
        states = [node.state for node in group]
        prompts.append(group[0].task.vote_prompt(states))
    shares = {}
    for group, prompt, replies in zip(groups, prompts, model(prompts, n=n, seed=seed)):
        votes = [parse_vote(reply, len(group)) for reply in replies]
        for i, node in enumerate(group):
            node.choices[prompt] = i + 1
            shares[node] = node.score(votes.count(i) / n, prompt, replies, unreadable=votes.count(None))
    return shares


@asking("vote", "MAX_CHOICES")
def vote(model: Model, nodes: list[Node], n: int = 3, seed: int = 0) -> list[float]:
    """Compare states side by side. If they do not fit one ballot, vote in groups, and then among the winners."""
    if len(nodes) < 2:
        return [node.score(1.0) for node in nodes]
    count = ceil(len(nodes) / nodes[0].task.MAX_CHOICES)
    groups = [nodes[i::count] for i in range(count)]
    shares = poll(model, groups, n, seed)
    if count == 1:
        return [shares[node] for node in nodes]
    winners = [max(group, key=lambda node: shares[node]) for group in groups]
    final = dict(zip(winners, vote(model, winners, n, seed)))
    return [node.score((shares[node] + final.get(node, 0)) / 2) for node in nodes]


@asking("probability", "value_prompt")
def probability(model: Model, nodes: list[Node]) -> list[float]:
    """Value each state by the model's probability of replying "sure"."""
    if not hasattr(model, "probability"):
        raise InputError("This model does not give its probabilities. Use `value`, which samples verdicts.")
    prompts = [node.task.value_prompt(node.state) for node in nodes]
    probabilities = model.probability(prompts, "sure")
    return [node.score(sure) for node, sure in zip(nodes, probabilities)]


@asking("nearness", "nearness")
def nearness(nodes: list[Node]) -> list[float]:
    """No model: the task's own estimate, in plain code."""
    return [node.score(node.task.nearness(node.state)) for node in nodes]


def guess(nodes: list[Node], seed: int = 0) -> list[float]:
    """No model: a random value for each state."""
    values = []
    for node in nodes:
        puzzle = node.path[0].state
        rng = random.Random(f"{seed} {puzzle} {node.state}")
        values.append(node.score(rng.random()))
    return values


@asking("oracle", "alive")
def oracle(nodes: list[Node]) -> list[float]:
    """No model: the exact solver. This is cheating, and is for comparison only."""
    return [node.score(float(node.task.alive(node))) for node in nodes]


def all_pass(nodes: list[Node]) -> list[float]:
    """In place of an evaluator: every node passes any threshold. The tree records the visit, and no value."""
    for node in nodes:
        node.history.append(("score", node))
    return [inf] * len(nodes)
