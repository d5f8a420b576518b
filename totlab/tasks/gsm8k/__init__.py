"""GSM8K (Cobbe et al. 2021): word problems from primary school, each with a number as its answer."""

import sys
from functools import partial

from ...methods import cot, cot_sc
from ...models import Model, begun
from ...task import Check
from ...thinking import is_cut_off, said
from ...tree import Node
from .answers import read_answer
from .problems import FILES, Problem, held_out_puzzles, read_puzzles

__all__ = ["FILES", "Problem", "held_out_puzzles", "read_answer", "read_puzzles"]

DEPTH = 12
PROMPT = """Solve the last problem in the same way as the example, with one step on each line.

Problem: A shop has 5 boxes of 12 pens. It sells 20 pens, and gives away half of the rest. How many pens are left?
Solution:
The shop starts with 5 * 12 = 60 pens.
After the sale it has 60 - 20 = 40 pens.
It gives away half, which leaves 40 / 2 = 20 pens.
The answer is 20.

Problem: {}
Solution:"""


def start(problem: Problem | str) -> Node:
    return Node(Problem(problem) if isinstance(problem, str) else problem, sys.modules[__name__])


def advance(state: Problem, thought: str) -> Problem | None:
    return state._replace(steps=(*state.steps, thought)) if thought.strip() else None


def show(state: Problem) -> str:
    return state.question


def answer(node: Node) -> str:
    reply = said("\n".join(node.state.steps), cut_off=is_cut_off(node.reply))
    return read_answer(reply, node.state.question)


def passes(node: Node) -> bool:
    """All that a search may know, without the answer key: there is an answer."""
    return bool(answer(node))


def solved(node: Node) -> Check:
    key = node.state.key
    if not key:
        return Check(False, "this question has no key")
    return Check(answer(node) == key, f"the key says {key}")


def cot_prompt(state: Problem) -> str:
    """A prompt for the rest of the solution, after any steps so far."""
    return begun(PROMPT.format(state.question), "".join(f"{step}\n" for step in state.steps))


def io_prompt(state: Problem) -> str:
    return begun(f"{state.question}\n\nGive only the number, with no steps.", "The answer is")


def io(model: Model, root: Node, seed: int = 0) -> Node:
    """A small model shows its steps even when told not to, so this begins its reply and takes one line."""
    prompt = io_prompt(root.state)
    [[reply]] = model([prompt], stop="\n", seed=seed)
    return root.grow(f"The answer is {reply.strip()}", prompt, reply)


METHODS = {"io": io, "cot": cot, "cot_sc": partial(cot_sc, k=8)}
