"""Methods with no search: one reply, one chain, or many of them. Each is called as `method(model, root)`."""

from collections import Counter
from collections.abc import Callable

from ..errors import require_count
from ..models import Model
from ..task import asking, visible_check
from ..tree import Node
from .checking import refuse_grade
from .generators import sample, thoughts_in
from .search import Done, never


@asking("io", "io_prompt")
def io(model: Model, root: Node, seed: int = 0, temperature: float = 0.7) -> Node:
    """Ask for the answer directly: a tree with one edge."""
    prompt = root.task.io_prompt(root.state)
    [[reply]] = model([prompt], temperature=temperature, seed=seed)
    return root.grow(reply, prompt, reply)


def chain(root: Node, prompt: str, reply: str) -> Node:
    """Hang each thought of a reply under the one before, and return the last."""
    node = root
    for thought in thoughts_in(reply, root.task):
        node = node.grow(thought, prompt, reply)
    return node


@asking("cot", "cot_prompt")
def cot(model: Model, root: Node, seed: int = 0, temperature: float = 0.7) -> Node:
    """Ask for steps and then the answer: a tree with one branch."""
    prompt = root.task.cot_prompt(root.state)
    [[reply]] = model([prompt], temperature=temperature, seed=seed)
    return chain(root, prompt, reply)


@asking("cot_sc", "cot_prompt", "answer")
def cot_sc(model: Model, root: Node, k: int = 20, seed: int = 0, temperature: float = 0.7) -> Node:
    """Sample k chains, and return the end of one that gives the most common answer."""
    prompt = root.task.cot_prompt(root.state)
    [replies] = model([prompt], n=k, temperature=temperature, seed=seed)
    ends = [chain(root, prompt, reply) for reply in replies]
    answers = [root.task.answer(end) for end in ends]
    votes = Counter(answer for answer in answers if answer)
    shares = [end.score(votes[answer] / k) for end, answer in zip(ends, answers)]
    return ends[shares.index(max(shares))]


@asking("best_of_k", "solved")
def best_of_k(
    model: Model, root: Node, k: int = 30, seed: int = 0, method: Callable[..., Node | None] = cot
) -> Node | None:
    """Try up to k times, and stop at the first answer that the task's visible check passes."""
    require_count("k", k)
    passes = visible_check(root.task)
    for i in range(k):
        end = method(model, root, seed=1000 * seed + i)
        if end and passes(end):
            break
    return end


@asking("rollout", "DEPTH")
def rollout(model: Model, node: Node, seed: int = 0, done: Done = never) -> Node:
    """Play on from a node to the end, taking one sampled step each time."""
    refuse_grade(node.task, done)
    while node.depth < node.task.DEPTH and not done(node):
        children = sample(model, [node], n=1, seed=seed)
        if not children:
            break
        [node] = children
    return node
