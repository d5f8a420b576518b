"""Putting a scene on paper: the size and place of each box, and the lines between them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from textwrap import wrap
from typing import Any

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...errors import InputError
from ...tree import Node
from ..fonts import legible, letters
from ..style import DPI, GREEN, GREY, INK, MONOSPACE, VERMILION, Picture
from . import grid_picture
from .layout import Item
from .page import data_of, metadata_of
from .scene import GridScene, Scene, scene_of
from .status import LOOKS
from .words import brief

# Lengths are in points. The font is monospaced, so a label's width is known without drawing it.
LETTER = 5.46
LINE = 11
GUTTER = 14  # between columns
INDENT = 16  # between levels, down the page
MARGIN = 10
PAD = 4  # inside a box
WIDEST = 720  # a laptop shrinks a wider picture until it is hard to read, so its labels take two lines


class TreePicture(Picture):
    """A picture that remembers its scene, so that a widget or a site can show the viewer in its place."""

    scene: Scene

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, metadata_of(data_of(self.scene))


def draw(
    root: Node, best: Node | None = None, *, overlay: bool = False, title: str | None = None, beam: Sequence[Node] = ()
) -> Figure:
    """Draw a tree, with the path to `best` marked and `beam` numbered. `overlay` adds what the exact solver knows."""
    return paint(scene_of(root, best, overlay, title, beam))


def draw_crossword(root: Node, best: Node | None = None, *, step: int | None = None, overlay: bool = False) -> Figure:
    """The grid beside the tree, at the end or just after a step. `overlay` adds what the answer key knows."""
    scene = scene_of(root, best, overlay) if isinstance(root, Node) else None
    if not isinstance(scene, GridScene):
        raise InputError("draw_crossword needs the root of a crossword: crosswords.start(puzzle).")
    if step is not None:
        scene.go_to(step)
    return paint(scene)


def paint(scene: Scene) -> Figure:
    """The axes count in points from the top left."""
    grid = scene.grid(scene.now) if isinstance(scene, GridScene) else None
    left = MARGIN + (grid_picture.WIDTH if grid else 0)
    labels = {item: legible(scene.label(item)) for item in scene.graph}
    boxes = boxes_of(scene, labels, left)
    if max(box.get_bbox().x1 for box in boxes.values()) > WIDEST:
        labels = {item: halved(label) for item, label in labels.items()}
        boxes = boxes_of(scene, labels, left)
    heading = legible(brief(scene.title, 100))
    extents = [box.get_bbox() for box in boxes.values()]
    width = 2 * MARGIN + max(400, 1.2 * LETTER * letters(heading), *(extent.x1 for extent in extents))
    bottom = 16 + max(grid_picture.depth_of(grid) if grid else 0, *(extent.y1 for extent in extents))
    entries = [entry.replace(" ", "_") for entry in scene.key()]  # so that no line ends within an entry
    key = wrap("   ".join(entries), int(width / LETTER) - 5)
    height = bottom + 14 * len(key)

    figure = TreePicture((width / 72, height / 72), DPI, facecolor="white", label=scene.title)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    paint_edges(scene, axes, boxes)
    for item, box in boxes.items():
        paint_item(scene, axes, item, box, labels[item])
    axes.text(MARGIN, 16, heading, MONOSPACE, family="DejaVu Sans", size=11, color=INK)
    for i, line in enumerate(key):
        axes.text(MARGIN, bottom + 14 * i, line.replace("_", " "), MONOSPACE, color=GREY)
    if grid:
        grid_picture.paint_grid(axes, grid)
    axes.set_axis_off()
    figure.scene = scene
    figure.stale = False  # it becomes true if anyone draws on the picture
    return figure


def halved(text: str) -> str:
    """The same on two lines, broken before a bracket or else at a space, near the middle."""
    spaces = [i for i, letter in enumerate(text) if letter == " " and i > 1]
    if not spaces or len(text) <= 14:
        return text
    cut = min(spaces, key=lambda i: abs(i - len(text) / 2) - 4 * text.startswith(" (", i))
    return f"{text[:cut]}\n {text[cut:]}"


def boxes_of(scene: Scene, labels: dict[Item, str], left: float) -> dict[Item, Rectangle]:
    """The boxes of a column are all as wide as its widest. Down the page, a fold stands beside its parent."""
    beside = {item for item in labels if scene.stairs and not isinstance(item, Node)}
    widths = {}
    widest = defaultdict[int, float](float)  # in each column
    for item, label in labels.items():
        right = f" {scene.mark(item)} {scene.value(item)}".rstrip() if isinstance(item, Node) else ""
        widths[item] = LETTER * (max(map(letters, label.splitlines())) + len(right)) + 2 * PAD
        if item not in beside:
            widest[scene.columns[item]] = max(widest[scene.columns[item]], widths[item])
    strides = [INDENT if scene.stairs else widest[column] + GUTTER for column in range(len(widest))]
    lefts = list(accumulate(strides, initial=left))
    height = 4 + LINE * max(len(label.splitlines()) for label in labels.values())
    boxes = {}
    for item, column in scene.columns.items():
        x = lefts[column - 1] + widest[column - 1] if item in beside else lefts[column]
        y = 34 + (height + 4) * scene.rows[item]
        width = widths[item] if item in beside else widest[column]
        boxes[item] = Rectangle((x, y), width, height, zorder=2, **LOOKS[scene.status(item)]["box"])
    return boxes


def paint_edges(scene: Scene, axes: Axes, boxes: dict[Item, Rectangle]) -> None:
    """Each edge leaves its parent's right side, or in a staircase its underside, and goes down and then across."""
    graph = nx.Graph()  # each of its nodes is a point, and so is its own position
    for parent, child in reversed(list(scene.graph.edges)):  # where edges meet, the first child's look is kept
        x, y = boxes[parent].get_center()
        left = boxes[child].get_x()
        _, level = boxes[child].get_center()
        corners = [(x, y), (left - GUTTER / 2, y), (left - GUTTER / 2, level), (left, level)]
        graph.add_edges_from(pairwise(dict.fromkeys(corners)), **LOOKS[scene.status(child)]["edge"])
    wires = sorted(graph.edges, key=lambda wire: graph.edges[wire]["width"])
    widths = [graph.edges[wire]["width"] for wire in wires]
    colours = [graph.edges[wire]["colour"] for wire in wires]
    nx.draw_networkx_edges(graph, {point: point for point in graph}, wires, widths, colours, ax=axes, hide_ticks=False)


def paint_item(scene: Scene, axes: Axes, item: Item, box: Rectangle, label: str) -> None:
    ink = LOOKS[scene.status(item)]["ink"]
    _, y = box.get_center()
    axes.text(box.get_x() + PAD, y, label, MONOSPACE, color=ink)
    if not isinstance(item, Node):
        return
    right = box.get_bbox().x1 - PAD
    mark_at = right - LETTER * len(f" {scene.value(item)}".rstrip())
    is_faulty = scene.mark(item) == "✗"
    axes.add_artist(box)
    axes.text(right, y, scene.value(item), MONOSPACE, color=ink, ha="right")
    axes.text(mark_at, y, scene.mark(item), MONOSPACE, size=11, color=VERMILION if is_faulty else GREEN, ha="right")
    if is_faulty:
        box.set_edgecolor(VERMILION)
