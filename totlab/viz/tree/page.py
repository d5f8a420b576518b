"""A scene as data for the viewer, and the viewer as one page that needs no kernel and no network."""

import json
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...support.files import write_whole
from ...thinking import thinking_of
from ...tree import Exchange, Node
from .scene import Frame, Scene, scene_of
from .status import LOOKS
from .words import ask_task, text_of, value_of, why_dropped

VIEWER = Path(__file__).with_name("viewer")
SCRIPTS = ["dom.js", "layout.js", "drawing.js", "camera.js", "details.js", "replay.js", "viewer.js"]
SCRIPT = "\n".join((VIEWER / name).read_text("utf-8") for name in SCRIPTS)
STYLE = (VIEWER / "viewer.css").read_text("utf-8")


def data_of(scene: Scene) -> str:
    """JSON, which saved notebooks hold too. Nodes share their exchanges, so each is given once, and then by number."""
    ids = {node: i for i, node in enumerate(scene.order)}
    exchanges = dict.fromkeys(exchange for node in ids for exchange in node.exchanges)
    numbers = {exchange: i for i, exchange in enumerate(exchanges)}
    ending = scene.title if scene.time == scene.end else scene.outcome()
    frames = [*scene.frames(), Frame(scene.end, ending, scene.best or scene.root)]
    nodes = [about(node, scene, ids, numbers) for node in ids]
    said = [one._asdict() | {"thinking": list(map(thinking_of, one.replies))} for one in exchanges]
    tree = {
        "version": 1,
        "looks": LOOKS,
        "stairs": scene.stairs,
        "start": scene.time,
        "nodes": nodes,
        "beam": [ids[node] for node in scene.beam],
        "key": scene.marks(),
        "frames": [{"time": time, "title": title, "node": ids.get(node, 0)} for time, title, node in frames],
        "exchanges": said,
    }
    return json.dumps(tree)


def about(node: Node, scene: Scene, ids: dict[Node, int], numbers: dict[Exchange, int]) -> dict[str, Any]:
    grid = scene.grid(node)
    if grid and node is not scene.root:
        grid = grid | {"clues": None}  # the root holds them for all
    asked = {numbers[exchange]: exchange.prompt for exchange in node.exchanges}
    choices = {number: node.choices[prompt] for number, prompt in asked.items() if prompt in node.choices}
    return {
        "text": text_of(node),
        "label": scene.labels[node],
        "details": str(ask_task("picture_details", node)),
        "board": grid,
        "children": [ids[child] for child in scene.order[node]],
        "shown": node in scene.shown,
        "story": list(scene.statuses[node].items()),
        "dropped": why_dropped(node),
        "kind": scene.kind(node),
        "mark": scene.mark(node),
        "fault": scene.faults[node],
        "scored": scene.scored.get(node, 0),
        "value": value_of(node),
        "exchanges": list(asked),
        "origin": numbers[node.exchanges[0]] if node.prompt else None,
        "choices": choices,
    }


def page_of(data: str) -> str:
    page = (VIEWER / "page.html").read_text("utf-8")
    page = page.replace("/* style */", STYLE).replace("/* script */", SCRIPT)
    return page.replace("/* tree */", data.replace("<", "\\u003c"))  # so that no text can close the script


def metadata_of(data: str) -> dict[str, Any]:
    """What a saved output keeps beside its picture, so that a site can make the viewer with no kernel."""
    packed = b64encode(zlib.compress(data.encode())).decode()
    return {"totlab": {"tree": packed}} if data else {}


def page_of_output(output: Mapping[str, Any]) -> str | None:
    """The page for one output of a saved notebook, if that shows a tree."""
    packed = output.get("metadata", {}).get("totlab", {}).get("tree")
    return page_of(zlib.decompress(b64decode(packed)).decode()) if packed else None


def save_page(
    path: str | os.PathLike[str],
    root: Node,
    best: Node | None = None,
    *,
    overlay: bool = False,
    title: str | None = None,
    beam: Sequence[Node] = (),
) -> Path:
    """Write a tree and its viewer as one .html file, which works with no network."""
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() != ".html":
        raise InputError(f'A page needs a name that ends in .html, not {path!r}: save_page("tree.html", root, best).')
    path = Path(path).expanduser()
    scene = scene_of(root, best, overlay, title, beam)
    write_whole(path, page_of(data_of(scene)).encode())
    return path
