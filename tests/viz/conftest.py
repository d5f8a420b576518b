import random

import pytest

from totlab import Node
from totlab.tasks import game24


@pytest.fixture
def lost():
    """A search that pruned its only good step and chose an illegal one."""
    root = game24.start("4 5 6 10")
    steps = ["4 * 6 = 24 (left: 5 10 24)", "5 * 10 = 50 (left: 4 6 50)", "10 - 4 = 6 (left: 5 6 6)"]
    steps += [f"4 * 10 = {n} (left: 5 6 {n})" for n in range(41, 47)]
    children = [root.grow(step) for step in steps]
    for child, value in zip(children, [1, 0.9, 0] + [0.1] * 6):
        child.score(value)
    best = children[0].grow("10 - 10 = 0 (left: 0 24)")
    children[1].grow("50 - 6 = 44 (left: 4 44)")
    return root, best


@pytest.fixture
def long_search():
    """A beam of 16 over 11 levels, valued by log-probabilities: the root and the last beam."""
    rng = random.Random(0)
    root = Node("put the words in order")
    beam = [root]
    for _ in range(11):
        children = [node.grow(f"word{i}") for node in beam for i in range(6)]
        for child in children:
            child.score((child.parent.value or 0) - 30 * rng.random())
        beam = sorted(children, key=lambda child: -child.value)[:16]
    return root, beam
