"""Checks that a function built in a lesson gives the same results as its twin, the copy in totlab.

twins/lessonNN.py runs in the lesson's kernel, after its last cell, and can use the lesson's names. It holds a check for
each function in a cell tagged `twin`:

    @twin(methods)
    def one_edge(io):
        return [io(model, game24.start("4 5 6 10"), seed=seed) for seed in range(3)]

The parameters name the functions. The check is called with the lesson's, and then with those of the module. A node
among its results stands for its whole tree, and its place in that tree.
"""

import inspect
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from totlab import Node


def check(file, names):
    """Run a file of checks on a copy of the lesson's names."""

    def twin(module):
        return lambda run: compare(run, names, module)

    code = compile(Path(file).read_text("utf-8"), file, "exec")
    exec(code, names | {"twin": twin})


def compare(run, names, module):
    wanted = list(inspect.signature(run).parameters)
    who = ", ".join(wanted)
    for name in wanted:
        assert names[name] is not getattr(module, name), f"The lesson imports {name}, and does not build it."
    built = facts(run(*[names[name] for name in wanted]))
    shipped = facts(run(*[getattr(module, name) for name in wanted]))
    assert built or shipped, f"The check of {who} returns nothing to compare."
    for place in built | shipped:
        ours = built.get(place, "missing")
        theirs = shipped.get(place, "missing")
        is_close = isinstance(ours, float) and isinstance(theirs, float) and np.isclose(ours, theirs, rtol=1e-9)
        assert is_close or ours == theirs, f"{who}: {place} is {ours!r} in the lesson, and {theirs!r} in totlab."


def facts(result, place="result"):
    """Each plain value within a result, by its place."""
    if result is None:
        return {}
    if isinstance(result, Node):
        parts = tree_of(result)
    elif isinstance(result, Mapping):
        parts = dict(enumerate(result.items()))
    elif isinstance(result, np.ndarray):
        return facts(result.tolist(), place)
    elif isinstance(result, list | tuple | Iterator):
        parts = dict(enumerate(result))
    else:
        return {place: result}
    found = {}
    for key, part in parts.items():
        found |= facts(part, f"{place}[{key}]")
    return found


def tree_of(chosen):
    """What the algorithm decided. Records that only pictures read, such as why a node was dropped, are left out."""
    parts = {"chosen": address(chosen)}
    for node in chosen.path[0].walk():
        parts[f"thought at {address(node)}"] = node.thought
        parts[f"prompt at {address(node)}"] = node.prompt
        parts[f"value at {address(node)}"] = node.value
    return parts


def address(node):
    """Such as "root.2.0", for the first child of the root's third child."""
    places = [str(step.parent.children.index(step)) for step in node.path[1:]]
    return ".".join(["root", *places])
