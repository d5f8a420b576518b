"""What lesson 16 builds: a verifier on a model's hidden states, and a search that it guides."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...tree import Node
from . import cot_prompt

Array = Any
Verifier = Callable[[Array], Array]  # hidden states -> roughly the probability that each leads to the right answer


def vote(answers: Sequence[str], weights: Sequence[float]) -> int:
    """The place of the first sample whose answer has the most weight. A sample with no answer has no vote."""
    totals: dict[str, float] = {answer: 0.0 for answer in answers if answer}
    for answer, weight in zip(answers, weights):
        if answer:
            totals[answer] += weight
    return max(range(len(answers)), key=lambda i: totals.get(answers[i], -1))


def fit(states: Array, right: Array, penalty: float = 2000) -> Verifier:
    """Ridge regression from hidden states to whether each sample was right."""
    states = states.reshape(right.size, -1).astype(float)
    right = right.ravel()
    centre = states.mean(axis=0)
    spread = states.std(axis=0)
    x = (states - centre) / spread
    weights = np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T @ right)
    return lambda new: np.clip(right.mean() + (new - centre) / spread @ weights, 0.01, 1)


def hidden_state(model: Any, prompt: str, reply: str) -> Array:
    """The model's hidden state at the end of a reply, averaged over the last 8 tokens."""
    return model.trace(prompt, reply).states[-8:].mean(axis=0)


def extend(model: Any, nodes: list[Node], n: int, whole: Verifier, half: Verifier) -> dict[Node, bool]:
    """Sample n next steps for each node, and score them. Returns each new child, and whether it ends a solution."""
    prompts = [cot_prompt(node.state) for node in nodes]
    children = {}
    for node, prompt, replies in zip(nodes, prompts, model(prompts, n=n, stop=".\n", max_tokens=100)):
        for reply in filter(str.strip, replies):
            ends = reply.endswith(".") or "answer is" in reply  # the stop would have removed that full stop
            child = node.grow(reply.strip().removesuffix(".") + ".", prompt, reply)
            verifier = whole if ends else half
            child.score(float(verifier(hidden_state(model, prompt, reply))))
            children[child] = ends
    return children


def beam(model: Any, root: Node, whole: Verifier, half: Verifier, k: int = 8, breadth: int = 2) -> Node | None:
    """Beam search by steps until about k solutions have ended, and then a weighted vote among those."""
    frontier = [root]
    ends: list[Node] = []
    while frontier and len(ends) < k and frontier[0].depth < root.task.DEPTH:
        n = max(1, (k - len(ends)) // len(frontier))
        children = extend(model, frontier, n, whole, half)
        ends += [child for child in children if children[child]]
        distinct = {child.state: child for child in children if not children[child]}
        frontier = sorted(distinct.values(), key=lambda child: child.value or 0, reverse=True)[:breadth]
    if not ends:
        return None
    answers = [root.task.answer(end) for end in ends]
    weights = [end.value or 0 for end in ends]
    return ends[vote(answers, weights)]
