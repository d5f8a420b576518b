"""A set of exercises, as its notebook of solutions (the key) defines it, and the names that it goes by."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from totlab.errors import InputError

from .tables import plain

ROLES = {  # by nbgrader's `grade` and `solution`
    (True, True): "written",
    (True, False): "test",
    (False, True): "solution",
    (False, False): "locked",
}
BLANK_CODE = r"# YOUR CODE HERE\s+raise NotImplementedError\(\)"
NUMBERS = r"(?P<first>\d{1,9})(?: ?[-–] ?(?P<last>\d{1,9}))?"  # 05, or 01-03


class Cell(NamedTuple):
    source: str
    is_code: bool
    id: str = ""  # nbgrader's
    role: str = ""  # one of ROLES, or empty for a cell that nbgrader does not know
    points: float = 0

    @property
    def opening(self) -> str:
        return self.source.strip().partition("\n")[0]

    @property
    def given(self) -> str:
        """What the key's cell has in common with a student's untouched copy of it."""
        return re.sub(rf"(?s)### BEGIN (SOLUTION|HIDDEN TESTS).*?(### END \1|\Z)|{BLANK_CODE}|\s", "", self.source)

    @property
    def ends_blank(self) -> bool:
        return bool(re.search(rf"({BLANK_CODE}|\AYOUR ANSWER HERE)\s*\Z", self.source))


class ExerciseSet(NamedTuple):
    name: str
    cells: tuple[Cell, ...]

    def of(self, *roles: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.role in roles]

    @property
    def prefix(self) -> str:
        """The 05 of 05_breadth_first. A set with no number, such as capstone, has its first word."""
        return self.name.partition("_")[0]

    @property
    def points(self) -> float:
        return sum(cell.points for cell in self.of("test", "written"))

    def column(self, cell: Cell) -> str:
        """Such as 05_promising. The capstone's ids begin with its name already."""
        return f"{self.prefix}_{cell.id.removeprefix('check_')}".replace("capstone_capstone_", "capstone_")

    def without(self, ids: list[str]) -> "ExerciseSet":
        return self._replace(cells=tuple(cell for cell in self.cells if cell.id not in ids))


def read_cell(cell: dict[str, Any]) -> Cell:
    source = "".join(cell["source"]).encode("utf-8", "replace").decode()
    marks = cell.get("metadata", {}).get("nbgrader") or {}
    role = ROLES[bool(marks.get("grade")), bool(marks.get("solution"))] if marks else ""
    points = marks["points"] if isinstance(marks.get("points"), int | float) else 0
    return Cell(source, cell["cell_type"] == "code", str(marks.get("grade_id", "")), role, points)


def read_cells(data: bytes, name: str) -> tuple[Cell, ...]:
    try:  # only what grading needs is read, so a notebook that is odd in other ways still opens
        return tuple(map(read_cell, json.loads(data)["cells"]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is not a valid notebook ({type(error).__name__}: {error}).") from None


def read_sets(folder: Path) -> list[ExerciseSet]:
    sets = [ExerciseSet(path.stem, read_cells(path.read_bytes(), path.name)) for path in folder.glob("*.ipynb")]
    columns = [exercises.column(cell) for exercises in sets for cell in exercises.of("test", "written")]
    if not columns or len(set(columns)) < len(columns):
        raise InputError(f"{folder} should hold notebooks with nbgrader's test cells, each with an id of its own.")
    return sorted(exercises for exercises in sets if exercises.points)


def spaced(name: str) -> str:
    return plain(name.replace("_", " "))


def sets_named(text: str, key: list[ExerciseSet]) -> list[ExerciseSet]:
    """The sets meant by 5, 01-03, capstone or 05_breadth_first.ipynb. Both ends of a range must exist."""
    if span := re.fullmatch(NUMBERS, text.strip()):
        first = int(span["first"])
        last = int(span["last"] or first)
        numbers = {one: int(one.prefix) for one in key if one.prefix.isdecimal()}
        has_both_ends = {first, last} <= set(numbers.values())
        return [one for one in numbers if has_both_ends and first <= numbers[one] <= last]
    name = spaced(text.removesuffix(".ipynb"))
    return [one for one in key if name in map(spaced, [one.name, one.prefix, re.sub(r"^\d+_", "", one.name)])]


def sets_in_title(title: str, key: list[ExerciseSet]) -> list[ExerciseSet]:
    """The sets of an assignment called Sheet 1, Exercises 01-03 or Capstone. Week 1 names none."""
    numbered = re.fullmatch(rf"\D*\b(?:sheet|exercise)s?\W*({NUMBERS})\D*", spaced(title))
    return sets_named(numbered[1] if numbered else title, key)
