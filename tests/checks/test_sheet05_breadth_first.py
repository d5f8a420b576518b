"""The checks of sheet 05, against right answers that are unlike the solutions, and plausible wrong ones."""

import pytest
import sheets

from totlab.tasks import game24


def promising(nodes, values, breadth, floor):
    order = sorted(range(len(nodes)), key=lambda i: -values[i])
    return tuple(nodes[i] for rank, i in enumerate(order[:breadth]) if rank == 0 or values[i] >= floor)


def legal_only(generate):
    def keep(child):
        child.dropped = "illegal" if game24.fault(child) else ""
        return not child.dropped

    return lambda nodes: list(filter(keep, generate(nodes)))


def bfs_on_budget(root, generate, evaluate, depth, budget):
    level = [root]
    while depth and level:
        share = min(len(level), budget // depth)
        level = generate(level[-share:])
        level = [level[i] for _, i in sorted((value, i) for i, value in enumerate(evaluate(level)))]
        budget = budget - share
        depth = depth - 1
    return level[-1] if level else None


ANSWERS = [promising, legal_only, bfs_on_budget]

# The exercise, a piece of its solution (or several), the mistake that replaces it, and part of the hint for that.
MISTAKES = [
    ("promising", "reverse=True", "reverse=False", "highest values"),
    ("promising", ">= floor", "> floor", "equal to the floor"),
    ("promising", "if kept:", "if True:", "keep the best one"),
    ("promising", "[node for node, _ in ranked[:1]]", "[ranked[0][0]]", "With no nodes"),
    (
        "promising",
        "sorted(zip(nodes, values), key=lambda pair: pair[1], reverse=True)",
        "[(n, v) for v, n in sorted(zip(values, nodes), reverse=True)]",
        "cannot be compared",
    ),
    ("promising", "zip(nodes, values)", "[(n, v) for v, n in dict(zip(values, nodes)).items()]", "keyed by value"),
    ("promising", "zip(nodes, values)", "[(nodes[values.index(v)], v) for v in values]", "`values.index`"),
    ("promising", "zip(nodes, values)", "{n.state: (n, v) for n, v in zip(nodes, values)}.values()", "the same state"),
    ("legal_only", "child.parent.state", "child.state", "parent's state"),
    ("legal_only", "child.parent.state", "nodes[0].state", "its own parent"),
    ("legal_only", "game24.check_step(child.parent.state, child.thought)", "game24.alive(child)", "hopeless"),
    ("legal_only", "= generate(nodes)", "= [c for n in nodes for c in generate([n])]", "all the nodes at once"),
    (
        "legal_only",
        "children = generate(nodes)",
        "generate(nodes); children = [c for n in nodes for c in n.children if not setattr(c, 'dropped', '')]",
        "that `generate` returns",
    ),
    ("bfs_on_budget", "-= len(frontier)", "-= budget // levels_left", "really grown"),
    ("bfs_on_budget", "budget // levels_left]", "budget]", "Share what is left"),
    ("bfs_on_budget", "reverse=True", "reverse=False", "best node"),
    ("bfs_on_budget", "= generate(frontier)", "= [c for n in frontier for c in generate([n])]", "one call to generate"),
    ("bfs_on_budget", "key=values.get,", "key=lambda c: (c.parent.state, values[c]),", "whole level"),
    (
        "bfs_on_budget",
        "sorted(children, key=values.get, reverse=True)",
        "[c for _, c in sorted(zip(values.values(), children), reverse=True)]",
        "cannot be compared",
    ),
    ("bfs_on_budget", "sorted(children,", "sorted({v: c for c, v in values.items()}.values(),", "keyed by value"),
    ("bfs_on_budget", "budget // levels_left", "round(budget / levels_left)", "nearest whole"),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_right_answers_pass(answer):
    assert sheets.report(answer.__name__, answer) == sheets.PASSED


@pytest.mark.parametrize("name, old, new, hint", MISTAKES)
def test_wrong_answers_get_the_right_hint(name, old, new, hint):
    assert hint in sheets.report(name, sheets.solution(name, old, new))
