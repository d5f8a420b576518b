"""The one reader of every file of puzzles: lines, CSV, TSV, JSON and JSON Lines, as people save them.

A task names its columns. Below the titles and the heading, every row is a puzzle, or an error that names its line.
"""

import ast
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..errors import InputError
from .files import FilePath, read_text
from .rows import Row, Rows, csv_rows, is_json, json_entries, line_rows

Puzzle = TypeVar("Puzzle")
SEPARATOR = re.compile(r"[\t;|,]")
BARE_SEPARATOR = re.compile(r"[\t|]|[,;](?![\"”'’]?(?: |$)|\d{3}\b)")  # prose has a space after it, or 1,000
OTHER_HEADING = re.compile(r"(?i)0|(?:id|index|name|title|theme|subject|text|prompt|input|item|value|column ?1)s?")
ROW_OF_TOTALS = "This is a row of totals, not a puzzle. Delete it, or begin it with '# '."
TOTAL = re.compile(r"(?i) *(?:grand |sub-?)?(?:totals?|sum|average|avg|mean|median|count|합계|평균)\b:?")


class Table(NamedTuple):
    names: list[str]  # the heading; empty if there is none
    rows: Rows


def read_table(
    path: FilePath, columns: Sequence[str], make: Callable[..., Puzzle], optional: Sequence[str] = ()
) -> list[Puzzle]:
    """`make(*cells)` for each row. A column may have several names, as in "question|problem".

    A missing optional cell is "". JSON keeps its types. A file with no heading must have just the columns, in order.
    """
    table = load_table(path, columns)
    places = [place_of(column, table.names) for column in [*columns, *optional]]
    if table.names and not names_all(columns, table.names):
        raise InputError(f"{path} needs {described(columns)}. It has: {listed(table.names)}.")

    def make_named(row: Row) -> Puzzle:
        if len(row) > len(table.names):
            advice = "Put quotation marks round any cell that holds a comma."
            raise InputError(f"The heading has {len(table.names)} columns, but this row has {len(row)}. {advice}")
        return make_from(row, ["" if place is None else row[place] for place in places])

    def make_unnamed(row: Row) -> Puzzle:
        try:
            if len(row) != len(columns):
                raise InputError(f"The number of cells in a row must be {len(columns)}.")
            return make_from(row, row + [""] * len(optional))
        except InputError as error:
            if len(row) == len(columns) and row is not next(iter(table.rows.values())):
                raise
            raise InputError(f"{error} No heading names {described(columns)}. This row has: {listed(row)}.") from None

    def make_from(row: Row, cells: Row) -> Puzzle:
        if len(row) > 1 and TOTAL.fullmatch(str(row[0])):
            raise InputError(ROW_OF_TOTALS)
        cells = [unicodedata.normalize("NFC", cell) if isinstance(cell, str) else cell for cell in cells]
        return make(*cells)

    return made_from_rows(path, table, make_named if table.names else make_unnamed, f"It needs {described(columns)}.")


def made_from_rows(path: FilePath, table: Table, make: Callable[[Row], Puzzle], advice: str) -> list[Puzzle]:
    """`make(row)` for each row. An error gets the row's place in the file."""
    if not table.rows:
        raise InputError(f"{path} has no puzzles. {advice}")
    puzzles = []
    for place, row in table.rows.items():
        try:
            puzzles.append(make(row))
        except InputError as error:
            raise InputError(f"{path}, {place}: {error}") from None
    return puzzles


def load_table(path: FilePath, columns: Sequence[str], split: Callable[[Rows], Table] | None = None) -> Table:
    """A file's heading, and its rows, none shorter than that. `split` finds the heading by more than its names."""
    text = read_text(path)
    if is_json(text, path):
        table = json_table(json_entries(text, path, columns), columns)
    elif split:
        table = split(csv_rows(text, path)[0])
    else:
        table = text_table(text, path, columns)
    width = len(table.names)
    return Table(table.names, {place: row + [""] * (width - len(row)) for place, row in table.rows.items()})


def json_table(entries: dict[str, Any], columns: Sequence[str]) -> Table:
    """A row for each entry, and a column for each key. An entry with no keys fills the columns in order."""
    first_names = [column.partition("|")[0] for column in columns]
    records = {}
    for place, entry in entries.items():
        if isinstance(entry, dict):
            records[place] = entry
        elif isinstance(entry, list) and len(entry) == len(columns) > 1:
            records[place] = dict(zip(first_names, entry))
        else:
            records[place] = {first_names[0]: entry}
    names = list(dict.fromkeys(name for record in records.values() for name in record))
    rows = {}
    for place, record in records.items():
        rows[place] = [record.get(name, "") for name in names]
    return Table(names, rows)


def text_table(text: str, path: FilePath, columns: Sequence[str]) -> Table:
    """The heading is the first row that names the columns, under any separator."""
    is_spreadsheet = Path(path).suffix.lower() in (".csv", ".tsv")
    is_lines = len(columns) == 1 and not has_cells(text, columns[0], is_spreadsheet)
    readings = [line_rows(text)] if is_lines else csv_rows(text, path)
    tables = []
    for rows in readings:
        headings = [row for row in rows.values() if names_all(columns, row)]
        if headings:
            tables.append(below(headings[0], rows))
    if tables:
        return min(tables, key=count_too_wide)
    first = next(iter(readings[0].values()), [""])
    if is_spreadsheet and OTHER_HEADING.fullmatch(first[0]):
        return below(first, readings[0])
    return Table([], readings[0])


def has_cells(text: str, column: str, is_spreadsheet: bool) -> bool:
    """Is this a table, and not lines of prose with commas? Then a line is a heading, or most have a separator."""
    lines = [line for [line] in line_rows(text).values()]
    for line, next_line in pairwise([*lines, ""]):
        names = SEPARATOR.split(line)
        is_above_a_row = BARE_SEPARATOR.search(line) or SEPARATOR.search(next_line)
        if len(names) > 1 and names_all([column], names) and is_above_a_row:
            return True
    if is_spreadsheet and '"' in text:
        return True
    separator = SEPARATOR if is_spreadsheet else BARE_SEPARATOR
    separated = [line for line in lines if separator.search(line)]
    return len(separated) > max(1, len(lines) / 2)


def count_too_wide(table: Table) -> int:
    return sum(len(row) > len(table.names) for row in table.rows.values())


def names_all(columns: Sequence[str], row: Row) -> bool:
    return all(place_of(column, row) is not None for column in columns)


def below(heading: Row, rows: Rows) -> Table:
    """The table under a heading, which may come again where two files were joined."""
    top = list(rows.values()).index(heading)
    return Table(heading, {place: row for place, row in list(rows.items())[top:] if row != heading})


def place_of(column: str, names: Row) -> int | None:
    """Where a column is, by the first of its names to be there, in any case, singular or plural."""
    for name in column.split("|"):
        for place, found in enumerate(names):
            if re.fullmatch(rf"(?i)\W*{name.removesuffix('s')}s?\W*", found):
                return place
    return None


def list_in(cell: Any) -> Any:
    """The list that a cell of a CSV file spells out, as pandas writes one. Any other cell stays as it is."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(cell)
    return cell


def described(columns: Sequence[str]) -> str:
    names = [f'"{column.partition("|")[0]}"' for column in columns]
    return f"the columns {' and '.join(names)}" if len(names) > 1 else f"the column {names[0]}"


def listed(cells: Row) -> str:
    return ", ".join(repr(cell[:30]) for cell in cells[:12])
