"""Which nodes are shown, and where. layout.js places what a reader unfolds by the same rules; a test compares them."""

from collections import defaultdict
from collections.abc import Collection
from math import inf

import networkx as nx

from ...tree import Node
from .status import Timeline

MOST_GROWN = 10  # siblings with children that are shown; CoT-SC can have a hundred
MOST_SHOWN = 60  # nodes, before the rest of a huge tree is folded
MOST_LEVELS = 16  # from one fold of a deep tree to the next
AIR = 0.3  # rows, between one family and the next

Item = Node | tuple[Node, ...]  # a node, or a fold: siblings that share one line


def wanted_in(timeline: Timeline) -> set[Node]:
    """The nodes on the way to the one that was returned, and to the last beam."""
    return timeline.path | {step for node in timeline.beam for step in node.path}


def ranked(timeline: Timeline) -> dict[Node, list[Node]]:
    """Each node's children: the chosen one, those that lead to the beam, those that were grown, and others by value."""
    wanted = wanted_in(timeline)
    worth: dict[Node, float] = {}  # a node's value, or if it has none, the best below it
    rank = {}
    for node in reversed(timeline.depths):
        best_below = max((worth[child] for child in node.children), default=-inf)
        worth[node] = best_below if node.value is None else node.value
        is_left_out = bool(timeline.left_out[node])
        rank[node] = (node not in timeline.path, node not in wanted, not node.children, is_left_out, -worth[node])
    return {node: sorted(node.children, key=rank.__getitem__) for node in timeline.depths}


def unfolded(timeline: Timeline, order: dict[Node, list[Node]], notable: Collection[Node]) -> set[Node]:
    """The nodes that are shown whenever their parents are."""
    wanted = wanted_in(timeline)
    shown = {timeline.root}
    in_sight = {timeline.root}  # shown, and so are all their ancestors
    for parent, children in order.items():
        depth = timeline.depths[parent]
        is_past_the_end = depth - 1 == getattr(parent.task, "DEPTH", None)
        rambles = is_past_the_end and any(child.children for child in children)
        if rambles or (depth + 1) % MOST_LEVELS == 0:
            continue
        family = [child for child in children if child in wanted]
        if parent in in_sight and len(in_sight) < MOST_SHOWN:
            family = with_siblings(family, children, timeline, notable, is_top=depth == 0)
        hidden = [child for child in children if child not in family]
        hides_one_leaf = len(hidden) == 1 and not hidden[0].children
        if len(children) == 1 or (family and hides_one_leaf):  # a fold would save no room
            family = children
        shown.update(family)
        if parent in in_sight:
            in_sight.update(family)
    return shown


def with_siblings(
    wanted: list[Node], children: list[Node], timeline: Timeline, notable: Collection[Node], is_top: bool
) -> list[Node]:
    """The wanted children, those that were grown, the best of the leaves, and a notable one."""
    grown = [child for child in children if child.children and child not in wanted]
    leaves = [child for child in children if not child.children and child not in wanted]
    family = wanted + grown[: max(MOST_GROWN - len(wanted), 0)]
    if not family and not timeline.path and not timeline.beam:  # the search has yet to choose among these
        family = leaves[: 24 if is_top else 5]
    candidates = [leaf for leaf in leaves if not timeline.left_out[leaf]]
    family += candidates[: 3 if is_top else 1]
    if not any(child in notable for child in family):
        family += [leaf for leaf in leaves if leaf in notable][:1]
    return family


def rows_in_columns(graph: "nx.DiGraph[Item]", columns: dict[Item, int]) -> dict[Item, float]:
    """From left to right. An item, its first child, that child's first and so on take the first row free for all."""
    rows: dict[Item, float] = {}
    free = defaultdict[int, float](lambda: -AIR)  # the next row in each column
    for item in nx.dfs_preorder_nodes(graph):
        if item in rows:
            continue
        line = [item]
        while children := list(graph[line[-1]]):
            line.append(children[0])
        new_families = [free[columns[eldest]] + AIR for eldest in line[1:]]
        row = max(0, free[columns[item]], *new_families)
        for member in line:
            rows[member] = row
            free[columns[member]] = row + 1
    return rows


def rows_in_stairs(graph: "nx.DiGraph[Item]") -> dict[Item, float]:
    """Down the page, with a row for each node. A fold stands beside its parent."""
    nodes = [item for item in nx.dfs_preorder_nodes(graph) if isinstance(item, Node)]
    rows: dict[Item, float] = {node: row for row, node in enumerate(nodes)}
    return rows | {item: rows[parent] for parent, item in graph.edges if item not in rows}
