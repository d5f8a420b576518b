"""A set of exercises, as its notebook of solutions (the key) defines it, and what a student's copy adds to it."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from totlab.errors import InputError
from totlab.support.files import read_bytes

STUB = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)\s*\Z")
ROLES = {(True, True): "written", (True, False): "test", (False, True): "solution", (False, False): "locked"}
HIDDEN = r"### BEGIN (SOLUTION|HIDDEN TESTS).*?(### END \1|\Z)"
NOT_GIVEN = re.compile(rf"(?s){HIDDEN}|# YOUR CODE HERE\s+raise NotImplementedError\(\)|\s")
LOOK = "(Not in the answer's cell. Look at the student's page.)"
PLACEHOLDER = re.compile(r"YOUR ANSWER HERE|### (BEGIN|END) SOLUTION")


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
        return NOT_GIVEN.sub("", self.source)


class ExerciseSet(NamedTuple):
    name: str
    cells: tuple[Cell, ...]

    def of(self, *roles: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.role in roles]

    @property
    def number(self) -> str:
        return self.name.partition("_")[0]

    @property
    def points(self) -> float:
        return sum(cell.points for cell in self.of("test", "written"))

    def column(self, cell: Cell) -> str:
        return f"{self.number}_{cell.id.removeprefix('check_')}"

    def is_called(self, *names: str) -> bool:
        return any(name.removesuffix(".ipynb").zfill(2) in (self.name, self.number) for name in names)

    def without(self, ids: list[str]) -> "ExerciseSet":
        return self._replace(cells=tuple(cell for cell in self.cells if cell.id not in ids))


def read_cells(data: bytes, name: str) -> Iterator[Cell]:
    """Only what grading needs is read, so a notebook that is odd in other ways still opens."""
    try:
        for cell in json.loads(data)["cells"]:
            source = "".join(cell["source"]).encode("utf-8", "replace").decode()
            marks = cell.get("metadata", {}).get("nbgrader") or {}
            role = ROLES[bool(marks.get("grade")), bool(marks.get("solution"))] if marks else ""
            points = marks["points"] if isinstance(marks.get("points"), int | float) else 0
            yield Cell(source, cell["cell_type"] == "code", str(marks.get("grade_id", "")), role, points)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is not a valid notebook ({type(error).__name__}: {error}).") from None


def read_sets(folder: Path) -> list[ExerciseSet]:
    sets = [ExerciseSet(path.stem, tuple(read_cells(read_bytes(path), path.name))) for path in folder.glob("*.ipynb")]
    columns = [exercises.column(cell) for exercises in sets for cell in exercises.of("test", "written")]
    if not columns or len(set(columns)) < len(columns):
        raise InputError(f"{folder} should hold notebooks with nbgrader's test cells, each with an id of its own.")
    return sorted(exercises for exercises in sets if exercises.points)


def versions_of(wanted: Cell, cells: tuple[Cell, ...]) -> list[Cell]:
    """The student's cells for one of the key's: by id, or by their text, since some editors drop the ids."""
    function = rf"(?m)^(def |class )?{re.escape(wanted.id)} *(?(1)[(:]|=)"
    text = re.compile(function if wanted.role == "solution" else re.escape(wanted.source.strip()))
    return [cell for cell in cells if cell.id == (wanted.id or None) or text.search(cell.source)]


def count_answered(exercises: ExerciseSet, cells: tuple[Cell, ...]) -> int:
    def is_blank(cell: Cell, solution: Cell) -> bool:
        is_as_given = cell.given == solution.given and "### BEGIN" not in cell.source
        return is_as_given or bool(STUB.search(cell.source) and not re.search(r"(?m)^\s*return\b", cell.source))

    return sum(any(not is_blank(cell, own) for cell in versions_of(own, cells)) for own in exercises.of("solution"))


def identify(cells: tuple[Cell, ...], sets: list[ExerciseSet]) -> list[ExerciseSet]:
    """The sets that a notebook may be. Its title and a whole set of exercises each rule out what was pasted in."""
    openings = {cell.opening for cell in cells if not cell.is_code}
    titled = [exercises for exercises in sets if exercises.cells[0].opening in openings]
    in_part = [one for one in titled or sets if any(versions_of(cell, cells) for cell in one.of("test", "written"))]
    functions = {one: [versions_of(cell, cells) for cell in one.of("solution")] for one in titled or sets}
    return [one for one, found in functions.items() if found and all(found)] or in_part or titled


def typed_answer(exercises: ExerciseSet, written: Cell, cells: tuple[Cell, ...]) -> str:
    """The student's text from a question down to the next. Failing that, their code there, or the question's cell."""
    question = exercises.cells[exercises.cells.index(written) - 1]
    starts = [i + 1 for i, cell in enumerate(cells) if not cell.is_code and cell.opening == question.opening]
    starts += [i for i, cell in enumerate(cells) if cell.id == written.id]
    ends = {cell.opening for cell in exercises.cells if not cell.is_code and cell.role != "written"}
    ends |= {above.opening for above, cell in pairwise(cells) if cell.role == "written" and cell.id != written.id}
    below = takewhile(lambda cell: cell.is_code or cell.opening not in ends, cells[min(starts) :] if starts else ())
    theirs = [cell for cell in below if cell.given != written.given or "### BEGIN" in cell.source]
    given = {cell.given for cell in exercises.cells}
    text = [cell.source for cell in theirs if not cell.is_code or cell.id == written.id]
    code = [cell.source for cell in theirs if not cell.id and cell.given not in given]
    added = [cell.source.replace(question.source, "") for cell in cells if question.source in cell.source]
    return PLACEHOLDER.sub("", "\n\n".join(text)).strip() or PLACEHOLDER.sub("", "\n\n".join(added + code)).strip()


def answer_text(exercises: ExerciseSet, written: Cell, cells: tuple[Cell, ...]) -> str:
    """An answer is blank only if the student has added no text or comment anywhere else, and the question is there."""
    if answer := typed_answer(exercises, written, cells):
        return answer
    given = {line.strip() for cell in exercises.cells for line in cell.source.splitlines()} | {"", "YOUR ANSWER HERE"}
    prose = [cell.source for cell in cells if not cell.is_code and cell.role != "written"]
    prose += [cell.source for cell in cells if not cell.id and cell.opening.startswith(("#", '"', "'"))]
    added = [line for text in dict.fromkeys(prose) for line in text.splitlines() if line.strip() not in given]
    is_there = any(cell.id == written.id or "YOUR ANSWER HERE" in cell.source for cell in cells)
    return "" if is_there and not added else "\n".join([LOOK, *added])
