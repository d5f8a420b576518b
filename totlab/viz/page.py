"""A scene as data for the viewer, and the viewer as one page that needs no kernel and no network."""

import json
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..support.files import write_whole
from ..thinking import thinking_of
from ..tree import Exchange, Node
from .scene import LOOKS, Frame, Scene, brief, scene_for, text_of

SCRIPTS = ["dom.js", "layout.js", "drawing.js", "camera.js", "details.js", "replay.js", "viewer.js"]


def asset(*names: str) -> str:
    return "\n".join((Path(__file__).parent / "web" / name).read_text("utf-8") for name in names)


def data_of(scene: Scene) -> str:
    """JSON, which saved notebooks hold too. Nodes share their exchanges, so each is given once, and then by number."""
    ids = {node: i for i, node in enumerate(scene.order)}
    exchanges: dict[Exchange, int] = {}
    nodes = []
    for node, children in scene.order.items():
        about: dict[str, Any] = {"text": text_of(node), "label": brief(text_of(node)), "board": scene.board(node)}
        about |= {"children": [ids[child] for child in children], "shown": node in scene.shown}
        about |= {"story": list(scene.statuses[node].items()), "dropped": node.dropped, "kind": scene.kind(node)}
        about |= {"mark": scene.mark(node), "fault": scene.faults[node], "scored": scene.scored.get(node, 0)}
        about["value"] = "" if node.value is None else f"{float(node.value):.2f}"
        about["exchanges"] = [exchanges.setdefault(one, len(exchanges)) for one in dict.fromkeys(node.exchanges)]
        about["origin"] = exchanges[node.exchanges[0]] if node.prompt else None
        about["choices"] = {exchanges[one]: node.choices.get(one.prompt) for one in node.exchanges if node.choices}
        nodes.append(about)
    ending = scene.title if scene.time == scene.end else scene.outcome()
    frames = [*scene.frames(), Frame(scene.end, ending, scene.best or scene.root)]
    tree = {"version": 1, "looks": LOOKS, "stairs": scene.stairs, "start": scene.time, "nodes": nodes}
    tree |= {"beam": [ids[node] for node in scene.beam], "key": [mark for mark, used in scene.marks().items() if used]}
    tree["frames"] = [{"time": time, "title": title, "node": ids.get(node, 0)} for time, title, node in frames]
    tree["exchanges"] = [one._asdict() | {"thinking": list(map(thinking_of, one.replies))} for one in exchanges]
    return json.dumps(tree)


def page_of(data: str) -> str:
    page = asset("page.html").replace("/* style */", asset("viewer.css")).replace("/* script */", asset(*SCRIPTS))
    return page.replace("/* tree */", data.replace("<", "\\u003c"))  # so that no text can close the script


def metadata_of(data: str) -> dict[str, Any]:
    """What a saved output keeps beside its picture, so that a site can make the viewer with no kernel."""
    return {"totlab": {"tree": b64encode(zlib.compress(data.encode())).decode()}} if data else {}


def page_of_output(output: Mapping[str, Any]) -> str | None:
    """The page for one output of a saved notebook, if that shows a tree."""
    packed = output.get("metadata", {}).get("totlab", {}).get("tree")
    return page_of(zlib.decompress(b64decode(packed)).decode()) if packed else None


def save_page(
    path: str | os.PathLike[str], root: Node, best: Node | None = None, *,
    overlay: bool = False, title: str | None = None, beam: Sequence[Node] = (),
) -> Path:  # fmt: skip
    """Write a tree and its viewer as one .html file, which works with no network."""
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() != ".html":
        raise InputError(f'A page needs a name that ends in .html, not {path!r}: save_page("tree.html", root, best).')
    write_whole(Path(path).expanduser(), page_of(data_of(scene_for(root)(root, best, overlay, title, beam))).encode())
    return Path(path).expanduser()
