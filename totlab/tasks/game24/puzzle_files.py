"""Finding the puzzles in a table. A puzzle shows what it is, so its column may have any name, or be four columns."""

import re
from functools import partial
from itertools import takewhile
from string import ascii_lowercase, digits

from ...errors import InputError
from ...support.files import FilePath
from ...support.rows import BULLET, Row, Rows
from ...support.tables import ROW_OF_TOTALS, TOTAL, Table, below, listed, load_table, made_from_rows
from .puzzles import WHOLE, Puzzle, is_puzzle, parse_puzzle

NUMBER = re.compile(r"(?i)[-+]?\d[\d.]*[^\d:]?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen")
RUN = re.compile(r"(?<!\S)(?:(?:\d+[\s,;|]+){2}|(?:\d\d?[^\w\s]){3})\d+(?!\S)")  # 4 5 6, or 4-5-6-10
PUZZLE_NAME = re.compile(r"(?i)puzzles?|numbers|nums|cards|hand|input")
OTHER_NAME = re.compile(r"(?i)|#|n|id|index|rank|row|no\.?|nr\.?|unnamed.*|target")  # numbers, but not a puzzle's


def read_puzzles(path: FilePath) -> list[Puzzle]:
    """The puzzles in a text, CSV, JSON or JSON Lines file. Titles, headings, blank lines and # comments are skipped."""
    table = load_table(path, ["puzzle"], split_heading)
    has_json_numbers = any(isinstance(cell, int) for row in table.rows.values() for cell in row)
    for row in table.rows.values():
        row[:] = map(str, row)
    columns = puzzle_columns(table.names, list(table.rows.values()))
    if has_json_numbers and len(columns) >= 4 and not names_puzzles(table.names):
        raise InputError(f'{path} needs the column "puzzle". It has: {listed(table.names)}.')
    return made_from_rows(path, table, partial(puzzle_in, table.names, columns), "Write one on each line: 4 9 10 13.")


def split_heading(rows: Rows) -> Table:
    """Of the titles, the heading is the first that names the puzzles, or else the first that is as wide as they are."""
    titles = list(takewhile(is_title, rows.values()))
    rest = dict(list(rows.items())[len(titles) :])
    width = len(next(iter(rest.values()), []))
    wide = [row for row in titles if len(row) >= width > 1 or four_in_series(row)]
    headings = list(filter(names_puzzles, wide)) or wide
    return below(headings[0], rows) if headings else Table([], rest)


def names_puzzles(names: Row) -> bool:
    return bool(four_in_series(names)) or any(map(PUZZLE_NAME.fullmatch, names))


def is_title(row: Row) -> bool:
    """Titles and headings are mostly words. Any other row is a puzzle, perhaps a faulty one."""
    if row == ["", "0", "1", "2", "3"]:  # the heading that pandas writes
        return True
    text = " ".join(row)
    tokens = re.findall(r"[^\s,;|()\[\]\"']+", text)
    numbers = [token for token in tokens if NUMBER.fullmatch(token)]
    words = [token for token in tokens if re.search(r"[^\W\d]{2}", token) and token not in numbers]
    starts_with_numbers = len(numbers) > 1 and numbers[:2] == tokens[:2]
    number_cells = [cell for cell in row if WHOLE.fullmatch(cell)]
    if starts_with_numbers or RUN.search(text) or len(number_cells) > 1:
        return False
    return len(words) >= max(len(numbers), 1) or bool(four_in_series(tokens))


def four_in_series(names: Row) -> list[int]:
    """The places of four names such as a, b, c, d or card1 to card4, if there is just one such series."""
    stems: dict[str, list[int]] = {}
    for i, name in enumerate(names):
        if not OTHER_NAME.fullmatch(name):
            stems.setdefault(name[:-1].lower(), []).append(i)
    series = []
    for places in stems.values():
        endings = "".join(sorted(names[i][-1].lower() for i in places))
        if len(places) == 4 and endings in digits + ascii_lowercase:
            series.append(places)
    return series[0] if len(series) == 1 else []


def puzzle_columns(names: Row, rows: list[Row]) -> list[int]:
    """The columns in which to look for each row's puzzle. None are chosen if there is no heading."""
    named = []
    filled = []
    for i, name in enumerate(names):
        cells = [row[i] for row in rows]
        if PUZZLE_NAME.fullmatch(name) and not all(map(str.isdigit, cells)):
            named.append(i)
        if any(map(is_puzzle, cells)):
            filled.append(i)
    if filled:
        return [i for i in named if i in filled] or named or filled
    others = [i for i, name in enumerate(names) if not OTHER_NAME.fullmatch(name)]
    return four_in_series(names) or named or others


def puzzle_in(names: Row, columns: list[int], row: Row) -> Puzzle:
    """The puzzle in one of a row's cells, or in four cells side by side."""
    target = dict(zip(map(str.lower, names), row)).get("target", "")
    if WHOLE.fullmatch(target) and float(target) != 24:  # as in lists for Countdown
        raise InputError(f"Its target is {target}, but the Game of 24 always makes 24.")
    cells = [row[i] for i in columns] if names else row
    cells = [re.sub(r"\s#+\s.*", "", BULLET.sub("", cell)) for cell in cells]
    puzzles = {parse_puzzle(cell) for cell in cells if is_puzzle(cell)}
    if len(puzzles) > 1:
        raise InputError("It has puzzles in several columns or fields. Keep one, or name one 'puzzle'.")
    if puzzles:
        return puzzles.pop()
    if TOTAL.match(" ".join(row)):
        raise InputError(ROW_OF_TOTALS)
    if names and any(map(WHOLE.fullmatch, row[len(names) :])):
        raise InputError(f"The heading has {len(names)} columns, but this row has {len(row)}.")
    try:
        return side_by_side(cells)
    except InputError as error:
        if not names or names_puzzles(names):
            raise
        raise InputError(f"{error} No column is named 'puzzle'. There are: {listed(names)}.") from None


def side_by_side(cells: Row) -> Puzzle:
    numeric = [i for i, cell in enumerate(cells) if re.fullmatch(r"\W*\d[\d.\s]*\W*", cell)]
    if len(numeric) > 1 and any(len(cells[i].split()) > 1 for i in numeric):
        raise InputError("A puzzle needs four numbers in one cell, or one number in each of four cells.")
    if len(numeric) == 4 and numeric[-1] - numeric[0] == 3:
        cells = [cells[i] for i in numeric]
    return parse_puzzle(" ".join(cells))
