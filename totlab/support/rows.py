"""Cutting a file's text into rows, for tables.py. Each row is kept under its place in the file, such as "line 3"."""

import csv
import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import FilePath

Row = list[Any]
Rows = dict[str, Row]

COMMENT = re.compile(r"#+\s|#+[a-z]|#[A-Z][a-z]|```|[-=]{3}")  # but not #REF! or #N/A, which stand where data should be
BULLET = re.compile(r"^(?:\d+[.):]|[-*\u2022])\s+")
JSON_COMMENT = re.compile(r"(?m)^[ \t]*(?:#|//|```).*")  # no JSON begins so
JSON_START = re.compile(r"""\{\s*["']|\[\s*(?:[\[\]{"]|'\D)""")  # [4, 5, 6, 10] is just a line of text
CONTENT = re.compile(r"[^\s\ufeff]")
LISTS = ["puzzles", "crosswords", "problems", "data", "examples", "items"]  # keys under which JSON keeps its entries


def line_rows(text: str) -> Rows:
    """Each line as one cell, without its number or bullet."""
    rows = {}
    for number, line in enumerate(text.split("\n"), 1):
        cell = line.replace("\ufeff", "").strip()
        if cell and not re.fullmatch(r"#.*|```\w*|[-=]{3,}", cell):
            rows[f"line {number}"] = [BULLET.sub("", cell)]
    return rows


def csv_rows(text: str, path: FilePath) -> list[Rows]:
    """The rows under each possible separator. First come those under which most rows are equally wide."""
    try:
        readings = [split_at(separator, text) for separator in "\t;|,"]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}. Look for an unclosed quotation mark.") from None
    if not any(map(agreement, readings)):  # one column, which a spreadsheet may have padded with separators
        readings = [min(readings, key=lambda rows: len(str(rows)))]
    readings.sort(key=agreement, reverse=True)
    place, last = next(reversed(readings[0].items()))
    if last:
        raise InputError(f"{path}, {place}: A quotation mark is never closed.")
    return [with_data(rows) for rows in readings]


def split_at(separator: str, text: str) -> Rows:
    """Each row, less its empty last cells. An empty row ends them, unless a quotation is still open."""
    lines = [f"{line}\n" for line in f"{text}\n".split("\n")]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = {}
    line = 1
    for cells in reader:
        row = [cell.strip().lstrip("\ufeff") for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows[f"line {line}"] = row
        line = reader.line_num + 1
    return rows


def agreement(rows: Rows) -> float:
    widths = Counter(len(row) for row in rows.values() if len(row) > 1)
    return max(widths.values(), default=0) / len(rows)


def with_data(rows: Rows) -> Rows:
    """Without blank rows, comments, and rules drawn in dashes."""
    kept = {}
    for place, row in rows.items():
        if "".join(row).strip("-=:") and not COMMENT.match(row[0]):
            kept[place] = row
    return kept


def is_json(text: str, path: FilePath) -> bool:
    start = JSON_COMMENT.sub("", text).lstrip()
    is_named_so = Path(path).suffix.lower() in (".json", ".jsonl", ".ndjson")
    return bool(JSON_START.match(start)) or (is_named_so and start.startswith(('"', "{")))


def json_values(text: str, path: FilePath) -> dict[str, Any]:
    """The one value of a JSON file, or the many of a JSON Lines file."""
    text = JSON_COMMENT.sub("", text)
    decoder = json.JSONDecoder()
    values: dict[str, Any] = {}
    line = 1
    start = end = 0
    while found := CONTENT.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not JSON: in the value that starts on line {line}, {error}.") from None
        place = f"line {line}"
        values[f"{place}, value {len(values) + 1}" if place in values else place] = value
    return values


def json_entries(text: str, path: FilePath, columns: Sequence[str]) -> dict[str, Any]:
    """The entries of a JSON file: its values, or the items of the lists that those hold."""
    values = json_values(text, path)
    entries = {}
    for place, value in values.items():
        items = items_of(value, columns, alone=len(values) == 1)
        if items is None:
            entries[place] = value
        prefix = "" if len(values) == 1 else f"{place}, "
        for number, item in enumerate(items or [], 1):
            entries[f"{prefix}entry {number}"] = item
    return entries


def items_of(value: Any, columns: Sequence[str], alone: bool) -> list[Any] | None:
    """The entries that a value lists, or None if it is one entry itself."""
    name = columns[0].partition("|")[0]
    if isinstance(value, list):
        if all(isinstance(item, dict) for item in value):
            return value
        has_entries = any(isinstance(item, list) and len(item) == len(columns) for item in value)
        is_one_entry = len(value) == len(columns) > 1 and not has_entries
        return value if alone and not is_one_entry else None
    if not alone or not isinstance(value, dict) or name in value:
        return None
    for key in [f"{name}s", *LISTS]:
        if isinstance(value.get(key), list):
            shared = {other: value[other] for other in value if other != key}
            return [shared | (item if isinstance(item, dict) else {name: item}) for item in value[key]]
    return None
