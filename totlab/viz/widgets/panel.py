"""Controls above a tree, a picture or a text. Redrawing only sets values: nbval and `Output` widgets do not mix."""

import sys
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as w
import traitlets
from IPython.display import display
from matplotlib.figure import Figure

from ...models.usage import metered
from ...support.notebook import notebook_shell, passing
from ..style import png
from ..tree.page import SCRIPT, STYLE, data_of, metadata_of
from ..tree.picture import TreePicture, paint
from ..tree.scene import Scene
from .controls import control
from .output import Tap, as_html, explain, image_tag, progress_to

HERE = Path(__file__).parent


class Tree(anywidget.AnyWidget):
    """The viewer. Everything that it does, it does in the browser."""

    _esm = SCRIPT + (HERE / "widget.js").read_text("utf-8")
    _css = STYLE + (HERE / "panel.css").read_text("utf-8")
    data = traitlets.Unicode().tag(sync=True)
    made_with = traitlets.Any([]).tag(sync=True)  # each control's position when the result was made

    def follow(self, controls: list[w.Widget]) -> None:
        """Copy each control's position to `now0`, `now1`... in the browser, where that works with no kernel."""
        self.places = [(one, "index" if isinstance(one, w.Dropdown) else "value") for one in controls]
        copies = {f"now{i}": traitlets.Any(getattr(*place)).tag(sync=True) for i, place in enumerate(self.places)}
        self.add_traits(**copies)
        self.links = [w.jsdlink(place, (self, name)) for place, name in zip(self.places, copies)]


class Panel(w.VBox):
    """Named controls, a message and a result. A saved notebook keeps the first result, as a still."""

    _ipython_display_ = None  # ipywidgets 7 would use this, and not the bundle below
    scene: Scene | None = None  # if the result is a tree
    error = ""

    def __init__(self, specs: dict[str, Any], *extras: w.Widget) -> None:
        self.controls = {name: control(name, spec) for name, spec in specs.items()}
        self.row = w.HBox([*self.controls.values(), *extras], layout={"flex_flow": "row wrap", "flex": "none"})
        self.message = w.HTML(_dom_classes=["totlab-news"])
        self.printed = w.HTML(_dom_classes=["totlab-printed"])
        self.output: list[str] = []  # what was printed, piece by piece
        self.tree = Tree()
        self.tree.follow(list(self.row.children))
        self.image = w.Image(layout={"display": "none"})
        self.text = w.HTML(_dom_classes=["jp-RenderedHTMLCommon"])
        parts = [self.row, self.message, self.printed, self.tree, self.image, self.text]
        super().__init__(parts, _dom_classes=["totlab-panel"])

    @property
    def settings(self) -> dict[str, Any]:
        return {name: widget.value for name, widget in self.controls.items()}

    def watch(self, refresh: Callable[..., None]) -> None:
        """Call `refresh(**settings)` now, whenever a control moves, and on Enter after a run that failed."""

        def on_move(_: object = None) -> None:
            with progress_to(self.working):
                self.update(refresh)

        def on_enter(_: object, typed: list[str], buffers: object) -> None:
            known = [widget.value for widget in self.controls.values() if isinstance(widget, w.Text)]
            if typed == known:  # new text is about to come as a move
                on_move()

        for widget in self.row.children:
            widget.observe(on_move, "value")
        self.tree.on_msg(on_enter)
        self.update(refresh)

    def update(self, refresh: Callable[..., None]) -> None:
        """Show all that comes of one call. A traceback or a printed line would go unseen, to JupyterLab's log."""
        log = sys.stderr

        def warn(text: str) -> None:  # such as that a server is not answering
            log.write(text)
            if text.strip():
                self.working(escape(text))

        before = self.scene
        self.output = []
        self.error = ""
        self.working()
        try:  # a widget may run beside a cell, whose trial must not be charged
            with metered(), redirect_stdout(Tap(sys.stdout, self.output.append)), redirect_stderr(Tap(log, warn)):
                refresh(**self.settings)
        except (Exception, KeyboardInterrupt) as error:
            if self.scene is before:  # it is the result of another setting
                self.show("")
            self.say(error=explain(error))
        self.printed.value = as_html("".join(self.output)[-10_000:])

    def working(self, html: str = "") -> None:
        """Say how far a job has come. Until it says so itself, a bar moves to and fro."""
        if not self.error:  # an interrupted job's bar may be closed only afterwards
            self.message.value = f'<div class="totlab-message">Working… {html or "<progress></progress>"}</div>'

    def say(self, text: str = "", error: str = "") -> None:
        self.error = error
        alert = f'<b role="alert">{escape(error)}</b> ' if error else ""
        self.message.value = f'<div class="totlab-message">{alert}{escape(text)}</div>'

    def show(self, result: Any) -> None:
        """Show a tree, a picture or a text. A tree's picture that nobody has drawn on goes in the viewer."""
        self.say()
        if isinstance(result, TreePicture) and not result.stale:
            result = result.scene
        self.scene = result if isinstance(result, Scene) else None
        self.tree.data = data_of(self.scene) if self.scene else ""
        self.text.value = "" if isinstance(result, Scene | Figure) else as_html(result)
        self.image.value = png(result) if isinstance(result, Figure) else b""
        self.image.layout.display = None if self.image.value else "none"
        self.tree.made_with = [getattr(*place) for place in self.tree.places]

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        names = ", ".join(self.controls) or "replay"
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        bundle = {
            "application/vnd.jupyter.widget-view+json": view,
            "text/plain": self.error or f"<widget: {names}>",  # so that nbval sees an error
        }
        picture = png(paint(self.scene)) if self.scene else self.image.value
        if picture:
            bundle["image/png"] = b64encode(picture).decode()
        if self.text.value:
            bundle["text/html"] = self.text.value
        if notebook_shell():  # still.html says why. It comes as an update, which nbval does not compare.
            still = image_tag(picture) if picture else self.text.value
            spare = (HERE / "still.html").read_text("utf-8").replace("<!-- still -->", still)
            handle = display({}, raw=True, display_id=True)
            handle.update({"text/html": spare}, raw=True, metadata={"spare": True})
        return bundle, metadata_of(self.tree.data)


def live(function: Callable[..., Any], **controls: Any) -> Panel:
    """A widget that shows `function(**settings)` whenever a control moves: a figure, HTML, Markdown or a string.

    A control is (start, low, high) or (start, low, high, step) for a slider, a list for a menu,
    a string for a text box, or a bool for a tick box.
    """
    panel = Panel(controls)
    panel.watch(lambda **settings: panel.show(function(**settings)))
    return panel


@contextmanager
def watching(function: Callable[..., Figure]) -> Iterator[Callable[..., None]]:
    """A picture that is there only while a long job runs. Each call of what this yields redraws it with `function`."""
    with passing() as show:
        yield lambda *arguments: show(image_tag(png(function(*arguments))))
