"""What lets `pickle` and `copy.deepcopy` take a tree.

Left to themselves they would refuse a task that is a module, and would follow the links of a deep tree until the stack
overflowed. So the root goes first, with its history, which lists every node after its parent. Each of those nodes then
needs only its place among its parent's children.
"""

import copyreg
from importlib import import_module
from types import ModuleType
from typing import Any


def make_trees_picklable(node_class: type) -> None:
    copyreg.pickle(node_class, recipe_for)


def recipe_for(node: Any) -> tuple[Any, ...]:
    """A function that makes the node again, its arguments, and the attributes to set afterwards."""
    attributes = {"history": node.history, **vars(node)}
    module = attributes.pop("task").__name__ if isinstance(node.task, ModuleType) else ""
    if node.parent is None or node not in node.parent.children:
        return blank_node, (type(node), module), attributes
    del attributes["children"]
    place = node.parent.children.index(node)
    return child_at, (node.path[0], node.parent, place, module), attributes


def blank_node(node_class: type, module: str) -> Any:
    return node_class(None, import_module(module) if module else None)


def child_at(root: Any, parent: Any, place: int, module: str) -> Any:
    """A parent's child, which is made if it is not there yet. The root is an argument so that it is copied first."""
    while len(parent.children) <= place:
        parent.children.append(blank_node(type(root), ""))
    child = parent.children[place]
    if module:
        child.task = import_module(module)
    return child
