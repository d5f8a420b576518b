"""A table for a terminal, a notebook or a spreadsheet. Each row is a dictionary from headings to cells."""

import csv
import re
import unicodedata
from html import escape
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any

from .files import write_whole


def grid_of(rows: list[dict[str, Any]]) -> list[list[Any]]:
    """The headings, and then each row's cells under them."""
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    grid = [headings]
    for row in rows:
        grid.append([row.get(heading, "") for heading in headings])
    return grid


def text_table(caption: str, rows: list[dict[str, str]]) -> str:
    """The first column is aligned to the left, and the others to the right."""
    if not rows:
        return caption
    grid = grid_of(rows)
    widths = [max(map(len, column)) for column in zip(*grid)]
    lines = [caption]
    for name, *others in grid:
        aligned = [cell.rjust(width) for cell, width in zip(others, widths[1:])]
        lines.append("  ".join([name.ljust(widths[0]), *aligned]))
    return "\n".join(lines)


def html_table(caption: str, rows: list[dict[str, str]]) -> str:
    html = ""
    for number, cells in enumerate(grid_of(rows)):
        tag = "td" if number else "th"
        row = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)
        html += f"<tr>{row}</tr>"
    return f"<table><caption>{escape(caption)}</caption>{html}</table>"


def kept_as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that begins like a formula, unless an apostrophe comes first."""
    if isinstance(cell, str) and re.match(r"\s*[-=+@]", unicodedata.normalize("NFKC", cell)):
        return f"'{cell}"
    return cell


def write_csv(path: str | PathLike[str], rows: list[dict[str, Any]]) -> None:
    """The file is UTF-8, with the mark by which Excel knows that."""
    text = StringIO()
    writer = csv.writer(text)
    for cells in grid_of(rows):
        writer.writerow([kept_as_text(cell) for cell in cells])
    write_whole(Path(path).expanduser(), text.getvalue().encode("utf-8-sig", "replace"))
