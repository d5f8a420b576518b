"""Calling a generator or an evaluator: the call goes on the tree's record, and a wrong result gets a clear message."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import inf, isnan
from typing import Any

from ..errors import InputError, is_list_of, name_of, wrong_shape
from ..tree import Node

Generate = Callable[[list[Node]], list[Node]]  # the new children of all the nodes
Evaluate = Callable[[list[Node]], list[float]]  # a value from 0 to 1 for each node


def checked(generate: Generate, evaluate: Evaluate) -> tuple[Generate, Evaluate]:
    """The same generator and evaluator, which now name themselves if they return the wrong thing."""
    return partial(children_of, generate), partial(values_of, evaluate)


def refuse_grade(task: Any, done: object) -> None:
    """A task that has a visible check keeps its grade from every search, unless the two are one function."""
    is_grade = done == getattr(task, "solved", None)
    if is_grade and hasattr(task, "passes") and done != task.passes:
        raise InputError(f"The task {name_of(task)} hides `solved` from searches. Give done its `passes` instead.")


def record_expansions(nodes: Iterable[Node]) -> None:
    """Note that a generator was asked about these nodes. A picture can then tell a dead end from a leaf."""
    for node in nodes:
        node.history.append(("expand", node))


def children_of(generate: Generate, nodes: list[Node]) -> list[Node]:
    """Call a generator. A child that it grows and does not return is marked as dropped."""
    counts_before = {node: len(node.children) for node in nodes}
    children: list[Node] = as_list(generate(list(nodes)))
    if not is_list_of(Node, children) or not all(child.parent for child in children):
        wanted = "one flat list of the new children, each made by node.grow(thought)"
        raise wrong_shape(f"The generator {name_of(generate)}", children, wanted)
    for node, count in counts_before.items():
        for child in node.children[count:]:
            child.dropped = child.dropped or why_withheld(child)
    for child in children:  # what is returned is not dropped, even if an inner generator had dropped it
        child.dropped = ""
    record_expansions(counts_before)
    return children


def why_withheld(child: Node) -> str:
    if child.is_step:
        return "filtered"
    return "unreadable" if child.prompt else "refused"


def values_of(evaluate: Evaluate, nodes: list[Node]) -> list[float]:
    """Call an evaluator. A value that it returns and does not record is recorded."""
    values = as_list(evaluate(nodes))
    is_one_each = isinstance(values, list) and len(values) == len(nodes)
    if not is_one_each or not all(is_number(value) for value in values):
        wanted = f"a list of {len(nodes)} numbers from 0 to 1, one for each node, in their order"
        raise wrong_shape(f"The evaluator {name_of(evaluate)}", values, wanted)
    for node, value in zip(nodes, values):
        if node.value is None and value != inf:  # see all_pass
            node.score(float(value))
    return values


def as_list(result: Any) -> Any:
    """A tuple, an array or an iterator becomes a list. Anything else stays as it is, to be reported."""
    if isinstance(result, Iterable) and not isinstance(result, str | Mapping):
        return list(result)
    return result


def is_number(value: Any) -> bool:
    try:
        return not isnan(value)
    except TypeError:
        return False
