"""CSV files that go through spreadsheets, so their columns are found by name."""

import csv
import io
import re
import shutil
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import chardet

from totlab.errors import InputError
from totlab.support.files import write_whole
from totlab.support.text_tables import kept_as_text

MOST_SHOWN = 30_000  # UTF-16 units, in which Excel counts its limit of 32,767


def plain(text: str) -> str:
    """Text without what a spreadsheet, or typing it again, may change: case, spacing and a leading apostrophe."""
    text = unicodedata.normalize("NFKC", text).replace("\ufeff", "").replace("\x1a", "")
    return " ".join(text.strip().lstrip("'").casefold().split())


def alphanumeric(text: str) -> str:
    return re.sub(r"[\W_]", "", plain(text))


def plain_name(text: str) -> str:
    """A name or an id. A spreadsheet may save the id 001234 as 1234, 1,234 or 1234.00, so those are all the same."""
    if whole := re.fullmatch(r"(\d+|\d{1,3}(?:[ ,.'\u2019]\d{3})+)(?:[.,]00?)?", plain(text)):
        return re.sub(r"\D", "", whole[1]).lstrip("0") or "0"
    return plain(text)


def number(text: str) -> float | None:
    """A mark, with a decimal point or a decimal comma."""
    found = re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?", plain(text))
    return float(found[0].replace(",", ".")) if found else None


def as_text(text: str) -> str:
    """Text that a spreadsheet's cell can hold, and will not run as a formula."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", text)
    start = text.encode("utf-16-le")[: 2 * MOST_SHOWN].decode("utf-16-le", "ignore")
    if start != text:
        text = f"{start}\n(Cut here. The student's page has it all.)"
    return kept_as_text(text)


def listed(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")


def encoding_of(data: bytes) -> str:
    # Cells of plain ASCII are left out, since a class's English answers would outweigh a few comments in Czech.
    telling = re.sub(rb"(?<![^,;\t\r\n])[^,;\t\r\n\x00\x80-\xff]*[,;\t\r\n]", b"", data)
    return chardet.detect(telling, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"] or "utf-8"


@dataclass(eq=False)
class Row:
    cells: list[str]
    line: int = 0  # on which it starts
    text: str = ""  # as it stands in the file


class Table:
    """The header is the row near the top, under any delimiter, that has most of the `expected` names."""

    def __init__(self, path: Path, data: bytes, expected: list[str]) -> None:
        csv.field_size_limit(2**31 - 1)
        self.path = path
        self.encoding = encoding_of(data)
        try:
            self.lines = io.StringIO(data.decode(self.encoding), newline="").readlines()
        except UnicodeError:
            raise InputError(f"{path} is not text that totlab can read. Save it as CSV, in UTF-8.") from None
        known = set(map(alphanumeric, expected))
        names_found = {
            (delimiter, index): len(known.intersection(map(alphanumeric, row.cells)))
            for delimiter in ",;\t|"
            for index, row in enumerate(islice(self.parse(delimiter, strict=False), 30))
        }
        self.delimiter, top = max(names_found, key=names_found.__getitem__, default=(",", 0))
        rows = list(self.parse(self.delimiter, strict=True)) or [Row([])]
        self.above = rows[:top]
        self.header, *self.rows = rows[top:]
        self.names = list(map(alphanumeric, self.header.cells))

    def parse(self, delimiter: str, strict: bool) -> Iterator[Row]:
        without_end_mark = (line.rstrip("\x1a") for line in self.lines)
        reader = csv.reader(without_end_mark, delimiter=delimiter, skipinitialspace=True, strict=strict)
        start = 0
        try:
            for cells in reader:
                yield Row(cells, start + 1, "".join(self.lines[start : reader.line_num]))
                start = reader.line_num
        except csv.Error:
            raise self.error(Row([], start + 1), "the row has a stray or unclosed quotation mark") from None

    def error(self, row: Row, problem: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {problem}. Nothing was changed.")

    def has(self, name: str) -> bool:
        return alphanumeric(name) in self.names

    def column(self, name: str, advice: str = "") -> int:
        if (found := self.names.count(alphanumeric(name))) != 1:
            problem = f"{found} columns named {name!r}. Rename all but one" if found else f"no column {name!r}"
            raise InputError(f"{self.path} has {problem}. Its header is {self.header.text.strip()[:200]!r}. {advice}")
        return self.names.index(alphanumeric(name))

    def get(self, row: Row, column: str | int) -> str:
        """A cell, or nothing if the table or the row lacks that column."""
        if isinstance(column, str):
            return self.get(row, self.column(column)) if self.has(column) else ""
        return row.cells[column] if column < len(row.cells) else ""

    def set(self, row: Row, name: str, value: str) -> None:
        row.cells += [""] * (len(self.names) - len(row.cells))
        row.cells[self.column(name)] = value

    def overflows(self, row: Row) -> bool:
        return any(map(plain, row.cells[len(self.names) :]))


def csv_bytes(rows: list[list[str]], delimiter: str = ",") -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    text = buffer.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")  # or Excel misreads other scripts


def save(path: Path, data: bytes, always_copy: bool = False) -> None:
    """Write a file. Another that is there may hold an instructor's work, so it is kept as NAME-old1, or the next."""
    before = path.read_bytes() if path.exists() else data
    copies = (path.with_stem(f"{path.stem}-old{number}") for number in count(1))
    copy = next(copy for copy in copies if not copy.exists() or copy.read_bytes() == before)
    if not copy.exists() and (before != data or always_copy):
        write_whole(copy, before)
        shutil.copymode(path, copy)
    write_whole(path.resolve(), data)
