"""Showing that a job is under way: on a terminal's stderr, or in a notebook's output."""

import sys
from collections.abc import Iterable, Iterator
from html import escape
from io import StringIO
from typing import TypeVar

from .notebook import notebook_shell, passing

T = TypeVar("T")
SO_FAR = "{n_fmt} of {total_fmt}, {elapsed} so far"
TO_GO = " and {remaining} to go"


def progress(items: Iterable[T], label: str, total: int | None = None, evenly: bool = True) -> Iterator[T]:
    """The time to go is shown only if the items come evenly. If they come in bunches, the first says nothing of it."""
    from tqdm import tqdm

    counts = SO_FAR + TO_GO if evenly else SO_FAR
    if not notebook_shell():
        seconds_between_updates = 0.2 if sys.stderr.isatty() else 10
        layout = "{desc}: |{bar:20}| " + counts
        yield from tqdm(items, label, total, leave=False, mininterval=seconds_between_updates, bar_format=layout)
        return

    class Bar(tqdm):  # type: ignore[type-arg]
        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            text = escape(str(self))
            show(f'<label>{escape(label)} <progress value="{self.n}" max="{self.total}"></progress> {text}</label>')

    with passing() as show:
        yield from Bar(items, total=total, mininterval=0.2, file=StringIO(), bar_format=counts)
