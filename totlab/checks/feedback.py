"""How a check speaks. It must raise, since nbgrader gives full points to any cell that does not."""

from pathlib import Path
from traceback import extract_tb
from typing import Any

from ..support.notebook import notebook_shell
from ..tree import Node

PACKAGE = Path(__file__).parents[1]
NOT_DONE = "Not done yet. Write the function above, run its cell, then run this one again."


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:  # IPython's hook
        return str(self).splitlines()


def be_gentle() -> None:
    """In a notebook, let any cell that meets an unwritten exercise say so in one line."""

    def handle(shell: Any, kind: type, error: Exception, traceback: object, **_: object) -> None:
        blank = kind is NotImplementedError  # and not a subclass, as from input() with nobody to answer
        shell.showtraceback((CheckFailed, CheckFailed(NOT_DONE), None) if blank else (kind, error, traceback))

    if shell := notebook_shell():
        shell.set_custom_exc((NotImplementedError,), handle)


def crash_report(error: Exception) -> str:
    """The error, and the last line of the learner's own cell that ran."""
    report = f"Error:    {type(error).__name__}: {error}"
    frames = [frame for frame in extract_tb(error.__traceback__) if not Path(frame.filename).is_relative_to(PACKAGE)]
    if not frames:
        return report
    last = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    return f"{report}\nWhere:    line {last.lineno} of your cell: {last.line}"


def crash_hint(error: Exception) -> str:
    """Advice for the errors that have one likely cause, in any exercise."""
    if isinstance(error, UnboundLocalError):
        return "That variable has no value yet. If it belongs to an outer function, declare it `nonlocal`."
    if isinstance(error, NameError):
        return "Python does not know that name. Check its spelling, and that the cell which defines it has run."
    if "between instances of 'Node' and 'Node'" in str(error):
        return "Nodes cannot be compared, so (value, node) pairs fail on a tie. Give `sorted` or `max` a `key`."
    return ""


def show_tree(root: Node | None) -> None:
    """In a notebook, draw a tree that has grown, unless it is too large to read."""
    if root and 1 < len(list(root.walk())) < 100 and notebook_shell():
        from IPython.display import display

        from ..viz import draw

        display(draw(root, title="The tree in the case that failed"))
