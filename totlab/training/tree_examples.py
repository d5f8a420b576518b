"""Examples for any task, from lessons 12 and 13. `ends` are the nodes at which rollouts or searches ended."""

from collections.abc import Iterable
from itertools import pairwise

from ..methods import write_out
from ..task import asking
from ..tree import Node


def winners(ends: Iterable[Node | None]) -> list[Node]:
    return [end for end in ends if end and end.task.solved(end)]


@asking("step_examples", "step_prompt", "solved")
def step_examples(ends: Iterable[Node | None]) -> list[tuple[str, str]]:
    """A prompt and a thought for each step of each path that won."""
    examples = []
    for end in winners(ends):
        for parent, node in pairwise(end.path):
            if node.is_step:
                examples.append((end.task.step_prompt(parent.state), node.thought))
    return examples


@asking("verdict_examples", "value_prompt", "solved")
def verdict_examples(ends: Iterable[Node | None]) -> list[tuple[str, str]]:
    """Label each state of a path that won "sure", and each state of one that lost "impossible"."""
    examples = []
    for end in ends:
        if end:
            verdict = "sure" if end.task.solved(end) else "impossible"
            examples += [(end.task.value_prompt(node.state), verdict) for node in end.path[1:]]
    return examples


@asking("search_examples", "stream_prompt", "solved", "answer")
def search_examples(ends: Iterable[Node | None]) -> list[tuple[str, str]]:
    """A prompt and a reply for each search that won."""
    examples = []
    for end in winners(ends):
        root = end.path[0]
        reply = f"{write_out(root)}\nAnswer: {end.task.answer(end)}"
        examples.append((end.task.stream_prompt(root.state), reply))
    return examples
