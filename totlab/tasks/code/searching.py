"""What lesson 17 builds: five ways to spend tokens on a program. None of them reads a hidden test."""

from collections import Counter
from typing import Any

from ...methods import best_node
from ...models import Budget
from ...tree import Node
from .prompts import STOPS, program_in, step_prompt
from .sandbox import run
from .testing import probes, share_passed

BUDGET = 1000  # tokens for one problem, read and written


def write(model: Any, node: Node, seed: int = 0) -> Node:
    """Grow one child: a fresh program under the root, or a repair under a program. Score it by the visible tests."""
    prompt = step_prompt(node.state)
    seed = 10_000 * seed + 100 * node.depth + len(node.children)  # so that asking again gives another sample
    [[reply]] = model([prompt], temperature=0.8, max_tokens=160, stop=STOPS, seed=seed)
    child = node.grow(program_in(reply), prompt, reply)
    child.score(share_passed(child.state))
    return child


def one(model: Any, root: Node, seed: int = 0) -> Node:
    return write(model, root, seed)


def resample(model: Any, root: Node, budget: int = BUDGET, seed: int = 0) -> Node:
    """Write fresh programs until one passes the visible tests."""
    model = Budget(model, budget)
    program = write(model, root, seed)
    while program.value != 1 and model.left > 0:
        program = write(model, root, seed)
    return best_node(root)


def behaviour(program: Node) -> tuple[str, ...]:
    """What a program does on new inputs, for which nobody knows the right outputs."""
    return tuple(str(run(program.state.source, call)) for call in probes(program.state))


def agree(model: Any, root: Node, budget: int = BUDGET, seed: int = 0) -> Node:
    """Spend the whole budget on fresh programs. Among the best, choose one whose behaviour is most common."""
    model = Budget(model, budget)
    while model.left > 0:
        write(model, root, seed)
    top = best_node(root).value
    behaviours = {program: behaviour(program) for program in root.children if program.value == top}
    votes = Counter(behaviours.values())
    return max(behaviours, key=lambda program: votes[behaviours[program]], default=root)


def repair(model: Any, root: Node, budget: int = BUDGET, seed: int = 0) -> Node:
    """Write one program, and then repair the latest until it passes the visible tests."""
    model = Budget(model, budget)
    program = write(model, root, seed)
    while program.value != 1 and model.left > 0:
        program = write(model, program, seed)
    return best_node(root)


def wider_or_deeper(model: Any, root: Node, budget: int = BUDGET, threshold: float = 0.5, seed: int = 0) -> Node:
    """Repair the latest program if it is new and its value reaches `threshold`. Otherwise write a fresh one."""
    model = Budget(model, budget)
    program = write(model, root, seed)
    repaired = set()
    while program.value != 1 and model.left > 0:
        is_promising = (program.value or 0) >= threshold and program.thought not in repaired
        if is_promising:
            repaired.add(program.thought)
        program = write(model, program if is_promising else root, seed)
    return best_node(root)


def both_ways(model: Any, root: Node) -> Node:
    """A measurement: write four fresh programs, and repair each that fails and has a fresh one after it."""
    programs = [write(model, root) for _ in range(4)]
    for program in programs[:-1]:
        if program.value != 1:
            write(model, program)
    return best_node(root)
