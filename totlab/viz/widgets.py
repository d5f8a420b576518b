"""Controls above a tree, a picture or a text. Redrawing only sets values: nbval and `Output` widgets do not mix."""

import sys
import sysconfig
import threading
import traceback
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as w
import mistune
import traitlets
from IPython.display import display
from matplotlib.figure import Figure

from ..errors import InputError, wrong_shape
from ..models.usage import metered
from ..support.notebook import notebook_shell, passing
from .page import SCRIPTS, asset, data_of, metadata_of
from .painting import paint
from .scene import Scene
from .style import Picture, png

LIBRARIES = (str(Path(__file__).parent.parent), *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))


def control(name: str, spec: Any) -> w.Widget:
    """A slider for (start, low, high) or (start, low, high, step), a menu for a list, a box for text or a bool."""
    common = {"description": name, "style": {"description_width": "auto"}}
    match spec:
        case bool():
            return w.Checkbox(spec, **common)
        case str():
            return w.Text(spec, continuous_update=False, layout={"width": "95%"} if spec[40:] else {}, **common)
        case list():
            return w.Dropdown(options=spec, **common)
        case (start, low, high, *step):
            slider = w.IntSlider if all(isinstance(number, int) for number in spec) else w.FloatSlider
            return slider(start, min=low, max=high, step=step[0] if step else 1, continuous_update=False, **common)
    raise InputError(f"The control {name} must be a string, a bool, a list or (start, low, high).")


def explain(error: BaseException) -> str:
    """An error in one line. One from a learner's own code also says where it happened."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted."
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(LIBRARIES)]
    place = f" (in {own[-1].name}, line {own[-1].lineno}: {own[-1].line})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def as_html(result: Any) -> str:
    if isinstance(result, str):
        return result and f"<pre>{escape(result)}</pre>"
    if hasattr(result, "_repr_html_"):
        return str(result._repr_html_())
    if hasattr(result, "_repr_markdown_"):
        return str(mistune.html(result._repr_markdown_()))
    raise wrong_shape("The function given to live", result, "a figure, HTML, Markdown or a string")


def image_tag(picture: bytes) -> str:
    return f'<img alt="A still picture" src="data:image/png;base64,{b64encode(picture).decode()}">'


class Tree(anywidget.AnyWidget):
    """The viewer. Everything that it does, it does in the browser."""

    _esm, _css = asset(*SCRIPTS, "widget.js"), asset("viewer.css", "panel.css")
    data = traitlets.Unicode().tag(sync=True)
    made_with = traitlets.Any([]).tag(sync=True)  # each control's position when the result was made

    def follow(self, controls: list[w.Widget]) -> None:
        """Copy each control's position to `now0`, `now1`... in the browser, where that works with no kernel."""
        self.places = [(one, "index" if isinstance(one, w.Dropdown) else "value") for one in controls]
        copies = {f"now{i}": traitlets.Any(getattr(*place)).tag(sync=True) for i, place in enumerate(self.places)}
        self.add_traits(**copies)
        self.links = [w.jsdlink(place, (self, name)) for place, name in zip(self.places, copies)]


class Tap:
    """A stream whose text from this thread goes to `hear`. A cell may be running in another thread."""

    def __init__(self, stream: Any, hear: Callable[[str], object]) -> None:
        self.stream, self.hear, self.thread = stream, hear, threading.get_ident()

    def write(self, text: str) -> int:
        (self.hear if threading.get_ident() == self.thread else self.stream.write)(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class Panel(w.VBox):
    """Named controls, a message and a result. A saved notebook keeps the first result, as a still."""

    _ipython_display_ = None  # ipywidgets 7 would use this, and not the bundle below

    def __init__(self, specs: dict[str, Any], *extras: w.Widget) -> None:
        self.controls = {name: control(name, spec) for name, spec in specs.items()}
        self.message, self.error = w.HTML(), ""
        self.scene: Scene | None = None
        self.image, self.text, self.tree = w.Image(layout={"display": "none"}), w.HTML(), Tree()
        self.text.add_class("jp-RenderedHTMLCommon")
        row = w.HBox([*self.controls.values(), *extras], layout={"flex_flow": "row wrap", "flex": "none"})
        self.tree.follow(list(row.children))
        self.printed, self.output = w.HTML(_dom_classes=["totlab-printed"]), list[str]()
        parts = [row, self.message, self.printed, self.tree, self.image, self.text]
        super().__init__(parts, _dom_classes=["totlab-panel"])

    @property
    def settings(self) -> dict[str, Any]:
        return {name: widget.value for name, widget in self.controls.items()}

    def watch(self, refresh: Callable[..., None]) -> None:
        """Call `refresh(**settings)` now, and whenever a control moves. A traceback would go unseen, to the log."""

        def guarded(_: object = None) -> None:
            before, log, self.output = self.scene, sys.stderr, []
            self.say("Working…")

            def warn(text: str) -> None:  # such as that a server is not answering
                log.write(text)
                if text.strip():
                    self.say(f"Working… {text}")

            try:  # a widget may run beside a cell, whose trial must not be charged
                with metered(), redirect_stdout(Tap(sys.stdout, self.output.append)), redirect_stderr(Tap(log, warn)):
                    refresh(**self.settings)
            except (Exception, KeyboardInterrupt) as error:
                if self.scene is before:  # it is the result of another setting
                    self.show("")
                self.say(error=explain(error))
            self.printed.value = as_html("".join(self.output)[-10_000:])

        for widget in self.children[0].children:
            widget.observe(guarded, "value")
        guarded()

    def say(self, text: str = "", error: str = "") -> None:
        self.error = error
        alert = f'<b role="alert">{escape(error)}</b> ' if error else ""
        self.message.value = f'<div class="totlab-message">{alert}{escape(text)}</div>'

    def show(self, result: Any) -> None:
        """Show a tree, a picture or a text. A tree's picture that nobody has drawn on goes in the viewer."""
        self.say()
        if isinstance(result, Picture) and result.scene and not result.stale:
            result = result.scene
        self.scene = result if isinstance(result, Scene) else None
        self.tree.data = data_of(self.scene) if self.scene else ""
        self.text.value = "" if isinstance(result, Scene | Figure) else as_html(result)
        self.image.value = png(result) if isinstance(result, Figure) else b""
        self.image.layout.display = None if self.image.value else "none"
        self.tree.made_with = [getattr(*place) for place in self.tree.places]

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        picture = png(paint(self.scene)) if self.scene else self.image.value
        still = {"image/png": b64encode(picture).decode()} if picture else {}
        still |= {"text/html": self.text.value} if self.text.value else {}
        if notebook_shell():  # still.html says why. It comes as an update, which nbval does not compare.
            spare = asset("still.html").replace("<!-- still -->", image_tag(picture) if picture else self.text.value)
            display({}, raw=True, display_id=True).update({"text/html": spare}, raw=True, metadata={"spare": True})
        text = self.error or f"<widget: {', '.join(self.controls) or 'replay'}>"  # so that nbval sees an error
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        bundle = {"application/vnd.jupyter.widget-view+json": view, "text/plain": text}
        return bundle | still, metadata_of(self.tree.data)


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
