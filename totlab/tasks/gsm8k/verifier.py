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
    totals: dict[str, float] = {}
    for answer, weight in zip(answers, weights):
        if answer:
            totals[answer] = totals.get(answer, 0.0) + weight
    support = [totals.get(answer, -1) for answer in answers]
    return support.index(max(support))


def fit(states: Array, right: Array, penalty: float = 2000) -> Verifier:
    """Ridge regression from hidden states to whether each sample was right."""
    states = states.reshape(right.size, -1).astype(float)  # one row for each sample
    right = right.ravel()
    centre = states.mean(axis=0)
    spread = states.std(axis=0)
    x = (states - centre) / spread
    ridge = penalty * np.eye(x.shape[1])
    weights = np.linalg.solve(x.T @ x + ridge, x.T @ right)

    def verifier(new_states: Array) -> Array:
        scaled = (new_states - centre) / spread
        return np.clip(right.mean() + scaled @ weights, 0.01, 1)

    return verifier


def hidden_state(model: Any, prompt: str, reply: str) -> Array:
    """The model's hidden state at the end of a reply, averaged over the last 8 tokens."""
    states = model.trace(prompt, reply).states
    return states[-8:].mean(axis=0)


def extend(model: Any, nodes: list[Node], n: int, whole: Verifier, half: Verifier) -> dict[Node, bool]:
    """Sample n next steps for each node, and score them. Returns each new child, and whether it ends a solution."""
    prompts = [cot_prompt(node.state) for node in nodes]
    samples = model(prompts, n=n, stop=".\n", max_tokens=100)
    children = {}
    for node, prompt, replies in zip(nodes, prompts, samples):
        for reply in replies:
            if not reply.strip():
                continue
            is_end = reply.endswith(".") or "answer is" in reply  # the stop would have removed that full stop
            step = reply.strip().removesuffix(".") + "."
            child = node.grow(step, prompt, reply)
            verifier = whole if is_end else half
            state = hidden_state(model, prompt, reply)
            child.score(float(verifier(state)))
            children[child] = is_end
    return children


def beam(model: Any, root: Node, whole: Verifier, half: Verifier, k: int = 8, breadth: int = 2) -> Node | None:
    """Beam search by steps until about k solutions have ended, and then a weighted vote among those."""
    frontier = [root]
    ends: list[Node] = []
    for _ in range(root.task.DEPTH):
        wanted = k - len(ends)
        if wanted <= 0 or not frontier:
            break
        n = max(1, wanted // len(frontier))
        children = extend(model, frontier, n, whole, half)
        ends += [child for child, is_end in children.items() if is_end]
        distinct = {child.state: child for child, is_end in children.items() if not is_end}
        ranked = sorted(distinct.values(), key=lambda child: child.value or 0, reverse=True)
        frontier = ranked[:breadth]
    if not ends:
        return None
    answers = [root.task.answer(end) for end in ends]
    weights = [end.value or 0 for end in ends]
    return ends[vote(answers, weights)]
