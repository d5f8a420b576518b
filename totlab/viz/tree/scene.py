"""What is shown of a tree at one time. The still picture and the viewer both show a scene, made by `scene_of`."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import networkx as nx

from ...errors import InputError
from ...task import asking
from ...tree import Node
from .layout import Item, ranked, rows_in_columns, rows_in_stairs, unfolded
from .status import LOOKS, Timeline
from .words import ask_task, brief, labels_of, text_of, value_of, why_dropped

WIDEST = 150  # characters in all the columns; a wider tree goes down the page
MOST_GRID_ROWS = 20  # beside a grid, before the oldest branches that were given up are folded


class Frame(NamedTuple):
    time: int
    title: str
    node: Node  # the one to look at


class Scene(Timeline):
    """A tree, with the status and the marks of each node, and a place for each that is not folded away."""

    stairs = False  # down the page, and not in columns
    judge = "exact solver"  # who knows what the overlay shows

    def __init__(self, root: Node, best: Node | None, overlay: bool, title: str | None, beam: Sequence[Node]) -> None:
        super().__init__(root, best, beam)
        self.overlay = overlay
        self.time = self.end
        self.title = self.outcome() if title is None else title
        self.is_text = getattr(root.task, "THOUGHTS_ARE_LINES", False)
        self.labels = labels_of(self.depths)
        self.statuses = {node: self.changes(node) for node in self.depths}
        self.faults = {node: str(ask_task("fault", node)) for node in self.depths}
        with asking("the overlay", "alive"):
            self.alive = {node for node in self.depths if overlay and node.task.alive(node)}
        self.lost = self.last_hopes()
        self.order = ranked(self)
        notable = self.lost | {node for node in self.alive if not self.left_out[node]}
        self.shown = unfolded(self, self.order, notable)
        self.lay_out()

    def last_hopes(self) -> set[Node]:
        """In a failed search, the deepest nodes from which it could still have been won."""
        if self.best is None or self.best in self.alive:
            return set()
        hopes = {node: (self.depths[node], not self.left_out[node]) for node in self.alive}
        last = max(hopes.values(), default=None)
        return {node for node in hopes if hopes[node] == last}

    def lay_out(self) -> None:
        """Give a column and a row to each node in sight, and to each fold."""
        self.graph: nx.DiGraph[Item] = nx.DiGraph({self.root: []})
        self.nodes = [self.root]
        widths = Counter[int]()  # of the longest label at each depth
        for parent in self.nodes:  # which grows as we go
            children = [child for child in self.order[parent] if self.born[child] <= self.time]
            shown = [child for child in children if child in self.shown]
            fold = tuple(child for child in children if child not in self.shown)
            self.graph.add_edges_from((parent, item) for item in [*shown, fold] if item)
            self.nodes += shown
            depth = self.depths[parent]
            widths[depth] = max(widths[depth], len(self.labels[parent]))
        is_chain = len(self.graph) > 2 and all(len(self.graph[item]) < 2 for item in self.graph)
        is_too_wide = len(widths) > 5 or widths.total() > WIDEST
        self.stairs = self.stairs or self.is_text or is_chain or is_too_wide
        self.columns = nx.shortest_path_length(self.graph, self.root)
        self.rows = rows_in_stairs(self.graph) if self.stairs else rows_in_columns(self.graph, self.columns)

    def outcome(self) -> str:
        """A title that says how the search ended."""
        name = brief(text_of(self.root))
        if self.best is None or not hasattr(self.root.task, "solved"):
            return name
        with asking("a picture's title", "answer"):
            answer = brief(str(self.root.task.answer(self.best)))
        return f"{name}: solved by {answer}" if self.root.task.solved(self.best) else f"{name}: not solved"

    def frames(self) -> list[Frame]:
        """The frames of a replay before its end: the start, and the end of each run of growing or of scoring."""

        def run_of(past: tuple[int, str, Node]) -> tuple[str, int, Node | None]:
            """What the events of one frame share. The lines of a text are tried after one parent at a time."""
            _, event, node = past
            return event, self.depths[node], node.parent if self.is_text else None

        frames = [Frame(0, "The start", self.root)]
        events = [(time, event, node) for time, event, node in self.events if event != "expand"]
        for (event, depth, _), run in groupby(events, run_of):
            times, _, nodes = zip(*run)
            verb = "generated" if event == "grow" else "evaluated"
            in_sight = [node for node in nodes if node in self.shown] or nodes
            frames.append(Frame(times[-1], f"{len(set(nodes))} {verb} at depth {depth}", in_sight[0]))
        return frames

    def status(self, item: Item) -> str:
        """A node's status now. A fold has none of its own, and is drawn as faintly as a repeat."""
        if not isinstance(item, Node):
            return "repeat"
        return [status for time, status in self.statuses[item].items() if time <= self.time][-1]

    def label(self, item: Item) -> str:
        """A node's sign, its place in the beam and its text."""
        if not isinstance(item, Node):
            return self.summary(item)
        rank = f"#{self.beam.index(item) + 1} " if item in self.beam else ""
        return f"{LOOKS[self.status(item)]['sign']} {rank}{self.labels[item]}"

    def summary(self, fold: Sequence[Node]) -> str:
        """Such as "+ 7 more (2 ✗), 3 repeated"."""
        nodes = [node for top in fold for node in top.walk() if self.born[node] <= self.time]
        steps = [node for node in nodes if self.kind(node) == "more"]
        marks = counted([self.mark(node)[0] for node in steps if self.mark(node)])
        more = counted(["more"] * len(steps)) + (f" ({marks})" if marks else "")
        others = counted([self.kind(node) for node in nodes if self.kind(node) != "more"])
        return "+ " + ", ".join(filter(None, [more, others]))

    def kind(self, node: Node) -> str:
        """What a node is counted as, in a fold."""
        if node.dropped == "repeat":
            return "repeated"
        return why_dropped(node) or self.left_out[node] or "more"

    def value(self, node: Node) -> str:
        """What stands at the right of a node: its value once that is known, or why it was dropped."""
        is_known = node.value is not None and self.scored.get(node, 0) <= self.time
        return value_of(node) if is_known else why_dropped(node)

    def mark(self, node: Node) -> str:
        """The solver's mark beside a node, or the checker's."""
        if node in self.alive:
            return "✓!" if node in self.lost else "✓"
        return "✗" if self.faults[node] else ""

    def marks(self) -> list[str]:
        """The meaning of each mark that this tree has."""
        has_grid = self.grid(self.root) is not None
        has_values = any(node.value is not None for node in self.depths)
        marks = {
            "✗ illegal or wrong, says the checker": any(self.faults.values()),
            f"✓ can still win, says the {self.judge}": self.overlay,
            "✓! the search lost its last chance here": self.lost,
            f"#1 to #{len(self.beam)}: the last beam, best first": self.beam,
            "at right: value": has_values,
            "a slash: a wrong letter": has_grid and self.overlay,
            "? in doubt: no guess fits": has_grid and has_values,
        }
        return [meaning for meaning, is_used in marks.items() if is_used]

    def key(self) -> list[str]:
        statuses = {self.status(node) for node in self.nodes}
        key = [f"{look['sign']} {status}" for status, look in LOOKS.items() if status in statuses] + self.marks()
        total = sum(born <= self.time for born in self.born.values())
        if total > len(self.nodes):
            key.append(f"+ folded: {total - len(self.nodes):,} of {total:,} nodes")
        return key

    def grid(self, node: Node) -> dict[str, Any] | None:
        """The task's grid for a node, if it has one. Only the overlay gives away wrong letters."""
        if not (grid := ask_task("picture_grid", node)):
            return None
        return grid if self.overlay else grid | {"wrong": []}


class GridScene(Scene):
    """For a task with a grid: the nodes in the order in which the search visited them, and one frame for each."""

    stairs = True
    judge = "answer key"

    def frames(self) -> list[Frame]:
        """A frame for each grid that the search judged; if it judged none, for each that it grew."""
        frames = [Frame(0, "The start", self.root)]
        times = self.scored or self.born
        for node in sorted(times, key=times.__getitem__):
            if not node.parent:
                continue
            title = f"Step {len(frames)}: try {brief(node.thought, 24)}"
            before = frames[-1].node.path
            if rivals := [old for old in before if old.parent is node.parent]:
                title += f" in place of {brief(rivals[0].thought, 24)}"
            elif node.parent not in before:
                title += f" after {brief(node.parent.thought, 24)}"
            frames.append(Frame(times[node], title, node))
        return frames

    def lay_out(self) -> None:
        seen = [frame.node for frame in self.frames() if frame.time <= self.time]
        self.now = (self.best or self.root) if self.time == self.end else seen[-1]  # whose grid is painted
        path = self.now.path
        self.order = {node: node.children for node in self.order}
        self.shown = {*seen, *path}
        rows = len(seen)
        given_up = [node for node in seen if node not in path and node.parent in path]
        for node in given_up:
            if rows > MOST_GRID_ROWS:
                rows -= len(self.shown.intersection(node.walk())) - 1
                self.shown -= set(node.children)
        super().lay_out()

    def go_to(self, step: int) -> None:
        """Show the search as it was just after a step."""
        frames = self.frames()
        if step not in range(len(frames)):
            raise InputError(f"This search has the steps 0 to {len(frames) - 1}, and no step {step!r}.")
        self.time, self.title, _ = frames[step]
        self.lost = set()
        self.lay_out()

    def outcome(self) -> str:
        if self.best is None:
            return "No result"
        check = self.root.task.solved(self.best)
        return f"The result: {check.reason}" if hasattr(check, "reason") else super().outcome()


def counted(words: list[str]) -> str:
    """Such as "2 clash, 3 repeated"."""
    return ", ".join(f"{count:,} {word}" for word, count in sorted(Counter(words).items()))


def scene_of(
    root: Node, best: Node | None = None, overlay: bool = False, title: str | None = None, beam: Sequence[Node] = ()
) -> Scene:
    if not isinstance(root, Node) or not isinstance(best, Node | None):
        raise InputError("A picture needs a root Node and, optionally, the one Node that the search chose.")
    if not isinstance(beam, Sequence) or not all(node in root.walk() for node in beam):
        raise InputError("The beam must be a list of this tree's own nodes, best first.")
    kind = GridScene if hasattr(root.task, "picture_grid") else Scene
    return kind(root, best, overlay, title, beam)
