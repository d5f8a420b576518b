"""Knowing whether this is a notebook's kernel, and showing something there for a while."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


def notebook_shell() -> Any:
    """IPython's shell if this is a notebook's kernel, else None."""
    if "IPython" not in sys.modules:
        return None
    shell = sys.modules["IPython"].get_ipython()
    return shell if hasattr(shell, "kernel") else None


@contextmanager
def passing() -> Iterator[Callable[[str], None]]:
    """A function that shows HTML in a notebook while a job runs. Unlike a widget, it leaves nothing in a saved file."""
    if not notebook_shell():
        yield lambda html: None
        return
    from IPython.display import display

    handle = display({"text/plain": ""}, raw=True, display_id=True)
    try:
        yield lambda html: handle.update({"text/html": html}, raw=True)
    finally:
        handle.update({"text/plain": ""}, raw=True)
