"""What pictures say about a program."""

from difflib import unified_diff

from ...tree import Node
from .testing import failures


def changes(node: Node) -> list[str]:
    """The lines that a repair added, with a +, and those that it removed, with a -."""
    before = node.path[-2].state.source.splitlines()
    difference = list(unified_diff(before, node.state.source.splitlines(), n=0, lineterm=""))
    return [line for line in difference[2:] if not line.startswith("@@")]  # the first two name files


def picture_label(node: Node) -> str:
    """A program's score, and a line that tells it apart: the first that a repair changed, or else its last."""
    if not node.parent or not node.is_step:
        return ""
    tests = node.state.tests
    score = f"{len(tests) - len(failures(node.state.source, tests))}/{len(tests)}"
    if not node.parent.state.source:
        return f"{score} … {node.state.source.splitlines()[-1].strip()}"
    changed = sorted(changes(node), key=lambda line: line.startswith("-"))
    if not changed:
        return f"{score} no change"
    sign = changed[0][0]
    return f"{score} {sign} {changed[0][1:].strip()}"


def picture_details(node: Node) -> str:
    """For the root, the visible tests. For a program, its code, the first of those that it fails, and what changed."""
    if not node.parent:
        return "\n".join(f"{call} == {expected}" for call, expected in node.state.tests)
    if not node.is_step:
        return ""
    failed = failures(node.state.source, node.state.tests)
    parts = [node.state.source, f"Fails: {failed[0]}." if failed else "Passes the visible tests."]
    changed = changes(node) if node.parent.state.source else []
    if changed:
        parts.append("\n".join(["Changed from its parent:", *changed]))
    return "\n\n".join(parts)
