"""Examples for any task, from lessons 12 and 13. `ends` are the nodes at which rollouts or searches ended."""

from collections.abc import Iterable

from ..methods import write_out
from ..task import asking
from ..tree import Node


@asking("step_examples", "step_prompt", "solved")
def step_examples(ends: Iterable[Node | None]) -> list[tuple[str, str]]:
    """A prompt and a thought for each step of each path that won."""
    steps = [node for end in ends if end and end.task.solved(end) for node in end.path[1:] if node.is_step]
    return [(node.task.step_prompt(node.path[-2].state), node.thought) for node in steps]


@asking("verdict_examples", "value_prompt", "solved")
def verdict_examples(ends: Iterable[Node | None]) -> list[tuple[str, str]]:
    """Label each state of a path that won "sure", and each state of one that lost "impossible"."""
    verdicts = [(end, "sure" if end.task.solved(end) else "impossible") for end in ends if end]
    return [(end.task.value_prompt(node.state), verdict) for end, verdict in verdicts for node in end.path[1:]]


@asking("search_examples", "stream_prompt", "solved", "answer")
def search_examples(ends: Iterable[Node | None]) -> list[tuple[str, str]]:
    """A prompt and a reply for each search that won."""
    examples = []
    for end in ends:
        if end and end.task.solved(end):
            root, task = end.path[0], end.task
            examples.append((task.stream_prompt(root.state), f"{write_out(root)}\nAnswer: {task.answer(end)}"))
    return examples
