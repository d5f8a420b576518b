"""The one error that a learner is meant to see, and the checks that raise it."""

import reprlib
from collections.abc import Sequence
from functools import partial
from typing import Any

__all__ = ["InputError", "require_count"]


class InputError(ValueError):
    """Something the user can put right. The message names the cause, so no traceback is shown."""

    def _render_traceback_(self) -> list[str]:  # IPython's hook
        return [f"{type(self).__name__}: {self}"]


def require_count(name: str, value: Any) -> None:
    """Refuse anything but a whole number of 1 or more."""
    is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not is_whole or value < 1:
        raise InputError(f"{name} must be a whole number of 1 or more, not {value!r}.")


def is_list_of(kind: type, things: object) -> bool:
    """A string does not count as a list of strings."""
    if isinstance(things, str) or not isinstance(things, Sequence):
        return False
    return all(isinstance(thing, kind) for thing in things)


def name_of(thing: Any) -> str:
    """What to call a function or a task in a message."""
    if isinstance(thing, partial):
        thing = thing.func
    return getattr(thing, "__name__", type(thing).__name__)


def wrong_shape(who: str, result: object, wanted: str) -> InputError:
    return InputError(f"{who} returned {reprlib.repr(result)}. It should return {wanted}.")
