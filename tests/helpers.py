import gc
import re
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

import ipywidgets
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from totlab.models.base import Model
from totlab.models.replies import Reply
from totlab.viz.widgets import Panel

ROOT = Path(__file__).parent.parent
LESSONS = sorted(ROOT.glob("notebooks/[0-9]*.ipynb"))
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))  # the lessons, and the one page
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs the train extra")


class Scripted(Model):
    """Replies with script(prompt, sample index), and keeps the batches it was sent."""

    def __init__(self, script):
        super().__init__("scripted")
        self.script = script
        self.batches = []
        self.seeds = set()
        self.temperatures = set()

    def _generate(self, requests, settings):
        self.batches.append(requests)
        self.seeds.add(settings.seed)
        self.temperatures.add(settings.temperature)
        for request in requests:
            yield request, Reply(self.script(*request), 10, 1)


def move_to_both_ends(panel):
    """Move each control to both ends and back, asserting that nothing fails. Returns those that changed the result."""
    assert not panel.error, panel.error
    extras = {"overlay": panel.overlay} if hasattr(panel, "overlay") else {}
    changed = set()
    usable = {name: control for name, control in (panel.controls | extras).items() if not control.disabled}
    controls = {name: control for name, control in usable.items() if len(getattr(control, "options", "ab")) > 1}
    for name, control in controls.items():
        start = control.value
        seen = set()
        if isinstance(control, ipywidgets.Dropdown):
            options = [option[1] if isinstance(option, tuple) else option for option in control.options]
            ends = options if len(options) < 10 else [options[0], options[-1]]
        elif isinstance(control, ipywidgets.Checkbox):
            ends = [False, True]
        elif isinstance(control, ipywidgets.Text):
            ends = ["1 1 1 1", "13 13 13 13"] if name == "puzzle" else ["", start]
        else:
            ends = [control.min, control.max]
        for value in [*ends, start]:
            control.value = value
            assert not panel.error, f"{name}={value}: {panel.error}"
            [shown] = filter(None, [panel.tree.data, bytes(panel.image.value), panel.text.value])
            seen.add(shown)
        if len(seen) > 1:
            changed.add(name)
    return changed, set(controls)


def move_every_widget(count):
    """In a lesson's kernel, after its last cell: every control of its `count` widgets works, and changes the result."""
    panels = [thing for thing in gc.get_objects() if issubclass(type(thing), Panel)]
    assert len(panels) == count
    for panel in panels:
        changed, controls = move_to_both_ends(panel)
        assert changed == controls, f"nothing changes with {controls - changed}"


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts if text.get_text()]


def label_boxes(figure):
    """Each label's text, and the box that it takes up."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    return [(text.get_text(), text.get_window_extent(renderer)) for text in figure.axes[0].texts if text.get_text()]


def overlapping(boxes):
    return [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)]


def broken_links(path):
    """The links in a page or notebook that lead to no file, or to no heading of a page."""
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", path.read_text("utf-8")):
        target = path.parent / name if name else path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor and target.exists() else []
        slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        if not target.exists() or (anchor and anchor not in slugs):
            broken.append(f"{name}#{anchor}")
    return broken
