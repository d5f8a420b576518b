"""A search in one reply: writing a depth-first search out as text, and reading such a text back into a tree."""

from ..errors import InputError
from ..models import Model
from ..parsing import lines
from ..task import asking
from ..tree import Node


def with_state(thought: str, node: Node) -> str:
    """A line of a search. A model finds its place by reading, so the line must show the state that it leads to."""
    if not node.task or getattr(node.task, "STATE_IN_THOUGHT", False):
        return thought
    show = getattr(node.task, "show", str)
    return " ".join([thought, "@", *show(node.state).split()])


def write_out(root: Node) -> str:
    """A depth-first search as text: each thought that it visited, and "back" for each that it gave up."""
    visited = [node for event, node in root.history if event == "score"]
    text = []
    here = root
    for node in visited:
        if node.parent not in here.path:
            raise InputError("Only a depth-first search can be written out, and this one jumps between branches.")
        if len(lines(node.thought)) > 1:
            raise InputError("A search is written out with one thought per line, but one here has several lines.")
        while here is not node.parent:
            here = here.path[-2]
            text.append(with_state("back", here))
        text.append(with_state(node.thought, node))
        here = node
    return "\n".join(text)


def judged(end: Node) -> Node:
    """The node to check. The steps count only if their path has no other line, apart from an answer that repeats them.

    Otherwise the other lines become a new child of the root, and are checked without the steps.
    """
    root = end.path[0]
    others = [node.thought for node in end.path if not node.is_step]
    if not others:
        return end
    if others == [end.thought]:
        answer_line = f"Answer: {root.task.answer(end)}"
        if end.thought == answer_line or end.thought.startswith(f"{answer_line} ="):
            return end
    return root.grow("\n".join(others))


def unfold(root: Node, prompt: str, reply: str) -> Node:
    """Grow the tree that a reply describes, and return the node at which it ends."""
    node = root
    for line in lines(reply):
        thought = line.partition(" @")[0]  # the task works out each state for itself
        if thought != "back":
            node = node.grow(thought, prompt, reply)
        elif node.parent:
            node.score(0.0)
            node = node.parent
        else:
            stray = root.grow(thought, prompt, reply)
            stray.dropped = "past the root"
    if not node.thought.startswith("Answer"):
        stop = node.grow("(no answer)", prompt, reply)
        stop.dropped = "unfinished"
    return judged(node)


@asking("stream", "stream_prompt", "answer")
def stream(model: Model, root: Node, seed: int = 0, temperature: float = 0.7, max_tokens: int = 512) -> Node:
    """Ask once, for a whole search."""
    prompt = root.task.stream_prompt(root.state)
    [[reply]] = model([prompt], temperature=temperature, max_tokens=max_tokens, seed=seed)
    return unfold(root, prompt, reply)
