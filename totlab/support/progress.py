"""Showing that a job is under way: on a terminal's stderr, or in a notebook's output."""

import sys
from collections.abc import Iterable, Iterator
from html import escape
from io import StringIO
from typing import TypeVar

from .notebook import notebook_shell, passing

T = TypeVar("T")
COUNTS = "{n_fmt} of {total_fmt}, {elapsed} so far and {remaining} to go"


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    from tqdm import tqdm

    if not notebook_shell():
        seconds_between_updates = 0.2 if sys.stderr.isatty() else 10
        yield from tqdm(items, label, total, leave=False, mininterval=seconds_between_updates)
        return

    class Bar(tqdm):  # type: ignore[type-arg]
        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            counts = escape(str(self))
            show(f'<label>{escape(label)} <progress value="{self.n}" max="{self.total}"></progress> {counts}</label>')

    with passing() as show:
        yield from Bar(items, total=total, mininterval=0.2, file=StringIO(), bar_format=COUNTS)
