"""A slider, a menu or a box from a short description, and the sliders that a search needs."""

import inspect
import math
from typing import Any

import ipywidgets as w

from ...errors import InputError
from ...methods import Search

Slider = tuple[float, ...]  # (start, low, high) or (start, low, high, step)
KNOBS: dict[str, Slider] = {"breadth": (5, 1, 10), "threshold": (0.5, 0, 1, 0.1), "budget": (100, 1, 100)}


def control(name: str, spec: Any) -> w.Widget:
    """A slider for (start, low, high) or (start, low, high, step), a menu for a list, a box for text or a bool."""
    common = {"description": name, "style": {"description_width": "auto"}}
    match spec:
        case bool():
            return w.Checkbox(spec, **common)
        case str():
            layout = {"width": "95%"} if len(spec) > 40 else {}
            return w.Text(spec, continuous_update=False, layout=layout, **common)
        case list():
            return w.Dropdown(options=spec, **common)
        case (start, low, high, *step):
            slider = w.IntSlider if all(isinstance(number, int) for number in spec) else w.FloatSlider
            return slider(start, min=low, max=high, step=step[0] if step else 1, continuous_update=False, **common)
    raise InputError(f"The control {name} must be a string, a bool, a list or (start, low, high).")


def knobs_of(search: Search) -> dict[str, Slider]:
    """A slider for each knob that a search takes. It starts at the search's own default, if there is one."""
    parameters = inspect.signature(search).parameters
    knobs = {}
    for name, (start, low, high, *step) in KNOBS.items():
        if name not in parameters:
            continue
        default = parameters[name].default
        if isinstance(default, int | float) and math.isfinite(default):
            start = default
        knobs[name] = (start, min(start, low), max(start, high), *step)
    if not knobs and any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return {"breadth": KNOBS["breadth"]}
    return knobs
