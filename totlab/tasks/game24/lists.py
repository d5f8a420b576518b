"""Lists of puzzles in text, CSV and JSON files. Below the titles, every row is a puzzle or an error."""

import csv
import os
import re
from collections import Counter
from itertools import takewhile
from string import ascii_lowercase, digits

from ...errors import InputError
from ...support.files import read_json, read_text
from .puzzles import WHOLE, Puzzle, is_puzzle, parse_puzzle

Row = list[str]
Table = tuple[Row, dict[str, Row]]  # the columns' names, and each row by its place in the file, such as "line 3"

JSON = re.compile(r'(?:\s|(?:#|//|```).*)*+(?:\{\s*"|\[\s*[\[{"])')  # [4, 5, 6, 10] is just a line of text
COMMENT = re.compile(r"#+\s|#[a-z]|```|[-=]{3}")  # but not #REF! or #N/A, which stand where data should be
MARKUP = re.compile(r"^(?:\d+[.):]|[-*\u2022])\s|\s#+\s.*")  # a list's marker, or a comment at the end
NUMBER = re.compile(r"(?i)[-+]?\d[\d.]*[^\d:]?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen")
RUN = re.compile(r"(?<!\S)(?:(?:\d+[\s,;|]+){2}|(?:\d\d?[^\w\s]){3})\d+(?!\S)")  # 4 5 6, or 4-5-6-10
PUZZLE_NAME = re.compile(r"(?i)puzzles?|numbers|nums|cards|hand|input")
OTHER_NAME = re.compile(r"(?i)|#|n|id|index|rank|row|no\.?|nr\.?|unnamed.*|target")  # numbers, but not a puzzle's
TOTAL = re.compile(r"(?i) *(?:grand |sub-?)?(?:totals?|sum|average|avg|mean|median|count|합계|평균)\b")


def read_puzzles(path: str | os.PathLike[str]) -> list[Puzzle]:
    """The puzzles in a text, CSV, JSON or JSON Lines file. Titles, headings, blank lines and # comments are skipped."""
    text = read_text(path)
    names, rows = json_table(path) if JSON.match(text) else text_table(text, path)
    rows = {place: row + [""] * (len(names) - len(row)) for place, row in rows.items()}
    columns = puzzle_columns(names, list(rows.values()))
    puzzles = []
    for place, row in rows.items():
        try:
            puzzles.append(puzzle_in(row, names, columns))
        except InputError as error:
            raise InputError(f"{path}, {place}: {error}") from None
    if not puzzles:
        raise InputError(f"{path} has no puzzles. Write one on each line, such as 4 9 10 13.")
    return puzzles


def json_table(path: str | os.PathLike[str]) -> Table:
    """A row for each entry, and a column for each key."""
    entries = {f"line {line}": value for line, value in read_json(path)}
    shared = {}
    match list(entries.values()):
        case [[*listed] | {"puzzles": [*listed]} | {"data": [*listed]} | {"examples": [*listed]} as document]:
            entries = {f"entry {i}": entry for i, entry in enumerate(listed, 1)}
            shared = {"target": document.get("target", "")} if isinstance(document, dict) else {}
    records = [shared | (entry if isinstance(entry, dict) else {"puzzle": entry}) for entry in entries.values()]
    names = list(dict.fromkeys(name for record in records for name in record))
    rows = {place: [str(record.get(name, "")) for name in names] for place, record in zip(entries, records)}
    named = any(map(PUZZLE_NAME.fullmatch, names)) or four_in_series(names)
    if rows and not named and not any(is_puzzle(cell) for row in rows.values() for cell in row):
        example = 'Write a list of entries such as {"puzzle": "4 9 10 13"}.'
        raise InputError(f"{path}, {next(iter(rows))}: No field holds four numbers. {example}")
    return names, rows


def text_table(text: str, path: object) -> Table:
    """The rows below the titles and the heading. The separator is the one under which most rows are equally wide."""

    def agreement(rows: dict[int, Row]) -> float:
        widths = Counter(len(row) for row in rows.values() if len(row) > 1)
        return max(widths.values(), default=0) / len(rows)

    try:
        by_line = max((csv_rows(text, separator) for separator in "\t;|,"), key=agreement)
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}. Look for an unclosed quotation mark.") from None
    if by_line[max(by_line)]:
        raise InputError(f"{path}, line {max(by_line)}: A quotation mark is never closed.")
    rows = [(line, row) for line, row in by_line.items() if row and not COMMENT.match(row[0])]
    titles = list(takewhile(is_title, (row for _, row in rows)))
    width = len(rows[len(titles)][1]) if rows[len(titles) :] else 0
    wide = [row for row in titles if len(row) >= width > 1 or four_in_series(row)]
    named = [row for row in wide if four_in_series(row) or any(map(PUZZLE_NAME.fullmatch, row))]
    heading = (named or wide or [[]])[0]
    top = titles.index(heading) if heading else len(titles)
    return heading, {f"line {line}": row for line, row in rows[top:] if row != heading}


def csv_rows(text: str, separator: str) -> dict[int, Row]:
    """Each row by its first line, less its empty last cells. An empty row ends them, unless a quotation is open."""
    reader = csv.reader((f"{line}\n" for line in f"{text}\n".split("\n")), delimiter=separator, skipinitialspace=True)
    rows, line = {}, 1
    for cells in reader:
        row = [cell.strip().lstrip("\ufeff") for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows[line], line = row, reader.line_num + 1
    return rows


def is_title(row: Row) -> bool:
    """Titles and headings are mostly words. Any other row is a puzzle, perhaps a faulty one."""
    if row == ["", "0", "1", "2", "3"]:  # the heading that pandas writes
        return True
    tokens = re.findall(r"[^\s,;|()\[\]\"']+", text := " ".join(row))
    numbers = [token for token in tokens if NUMBER.fullmatch(token)]
    words = [token for token in tokens if re.search(r"[^\W\d]{2}", token) and not NUMBER.fullmatch(token)]
    if (numbers[1:] and numbers[:2] == tokens[:2]) or RUN.search(text) or len(list(filter(WHOLE.fullmatch, row))) > 1:
        return False
    return len(words) >= max(len(numbers), 1) or bool(four_in_series(tokens))


def four_in_series(names: Row) -> list[int]:
    """The places of four names such as a, b, c, d or card1 to card4, if there is just one such series."""
    stems: dict[str, list[int]] = {}
    for i, name in enumerate(names):
        if not OTHER_NAME.fullmatch(name):
            stems.setdefault(name[:-1].lower(), []).append(i)
    fours = [places for places in stems.values() if len(places) == 4]
    series = [four for four in fours if "".join(sorted(names[i][-1].lower() for i in four)) in digits + ascii_lowercase]
    return series[0] if len(series) == 1 else []


def puzzle_columns(names: Row, rows: list[Row]) -> list[int]:
    """The columns in which to look for each row's puzzle. None are chosen if there is no heading."""
    columns = [i for i, name in enumerate(names) if not OTHER_NAME.fullmatch(name)]
    named = [i for i in columns if PUZZLE_NAME.fullmatch(names[i]) and not all(row[i].isdigit() for row in rows)]
    if filled := [i for i in range(len(names)) if any(is_puzzle(row[i]) for row in rows)]:
        return [i for i in named if i in filled] or named or filled
    return four_in_series(names) or named or columns


def puzzle_in(row: Row, names: Row, columns: list[int]) -> Puzzle:
    """The puzzle in one of a row's cells, or in four cells side by side."""
    target = dict(zip(map(str.lower, names), row)).get("target", "")
    if (whole := WHOLE.fullmatch(target)) and int(whole[1]) != 24:  # as in lists for Countdown
        raise InputError(f"Its target is {target}, but the Game of 24 always makes 24.")
    cells = [MARKUP.sub("", cell) for i, cell in enumerate(row) if i in columns or not names]
    puzzles = {parse_puzzle(cell) for cell in cells if is_puzzle(cell)}
    if len(puzzles) > 1:
        raise InputError("It has puzzles in several columns or fields. Keep one, or name one 'puzzle'.")
    if puzzles:
        return puzzles.pop()
    if TOTAL.match(" ".join(row)):
        raise InputError("This is a row of totals, not a puzzle. Delete it, or begin it with '# '.")
    if names and any(map(WHOLE.fullmatch, row[len(names) :])):
        raise InputError(f"The heading has {len(names)} columns, but this row has {len(row)}.")
    numbers = [i for i, cell in enumerate(cells) if re.fullmatch(r"\W*\d[\d.\s]*\W*", cell)]
    if len(numbers) > 1 and any(len(cells[i].split()) > 1 for i in numbers):
        raise InputError("A puzzle needs four numbers in one cell, or one number in each of four cells.")
    side_by_side = len(numbers) == 4 and numbers[-1] - numbers[0] == 3
    return parse_puzzle(" ".join(cells[numbers[0] : numbers[-1] + 1] if side_by_side else cells))
