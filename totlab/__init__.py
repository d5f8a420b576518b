"""totlab: the small helper beneath a course on Tree of Thoughts.

The files beside this one, with `methods/`, are its core. Start with `tree.py`.
"""

from .errors import InputError
from .experiment import Method, attempt, compare, estimate, scale, sweep
from .models import Model, Usage, connect, load_model
from .results import Result, Results, Trial, difference, interval
from .support.pickling import make_trees_picklable
from .task import Check, Task
from .tree import Node

__all__ = [
    "Check", "InputError", "Method", "Model", "Node", "Result", "Results", "Task", "Trial", "Usage",
    "attempt", "compare", "connect", "difference", "estimate", "interval", "load_model", "scale", "sweep",
]  # fmt: skip

make_trees_picklable(Node)
