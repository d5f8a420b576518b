"""What a student's notebook adds to the key: which set it is, and where its answers are."""

import re
from itertools import pairwise, takewhile

from .exercises import Cell, ExerciseSet

Cells = tuple[Cell, ...]


def versions_of(wanted: Cell, cells: Cells) -> list[Cell]:
    """The student's cells for one of the key's: by id, or by their text, since some editors drop the ids."""
    name = re.escape(wanted.id)
    definition = rf"(?m)^((def|class) {name} *[(:]|{name} *=)"
    text = re.compile(definition if wanted.role == "solution" else re.escape(wanted.source.strip()))
    return [cell for cell in cells if (cell.id and cell.id == wanted.id) or text.search(cell.source)]


def is_untouched(cell: Cell, in_key: Cell) -> bool:
    return cell.given == in_key.given and "### BEGIN" not in cell.source


def is_answered(solution: Cell, cells: Cells) -> bool:
    edited = [cell for cell in versions_of(solution, cells) if not is_untouched(cell, solution)]
    return any(not cell.ends_blank or re.search(r"(?m)^\s*return\b", cell.source) for cell in edited)


def count_answers(exercises: ExerciseSet, cells: Cells) -> int:
    code = sum(is_answered(solution, cells) for solution in exercises.of("solution"))
    return code + sum(typed_answer(exercises, written, cells) != "" for written in exercises.of("written"))


def identify(cells: Cells, key: list[ExerciseSet]) -> list[ExerciseSet]:
    """The sets that a notebook holds. Its title rules out what was pasted in, and so does a whole set."""
    openings = {cell.opening for cell in cells if not cell.is_code}
    if titled := [one for one in key if one.cells[0].opening in openings]:
        key = titled
    whole = [one for one in key if all(versions_of(cell, cells) for cell in one.of("solution"))]
    in_part = [one for one in key if any(versions_of(cell, cells) for cell in one.of("test", "written"))]
    return [one for one in whole if one.of("solution")] or in_part or titled


def joined(texts: list[str]) -> str:
    return re.sub(r"YOUR ANSWER HERE|### (BEGIN|END) SOLUTION", "", "\n\n".join(texts)).strip()


def typed_answer(exercises: ExerciseSet, written: Cell, cells: Cells) -> str:
    """The student's text from a question down to the next. Failing that, their code there, or the question's cell."""
    question = exercises.cells[exercises.cells.index(written) - 1]
    starts = [i + 1 for i, cell in enumerate(cells) if not cell.is_code and cell.opening == question.opening]
    starts += [i for i, cell in enumerate(cells) if cell.id == written.id]
    ends = {cell.opening for cell in exercises.cells if not cell.is_code and cell.role != "written"}
    ends |= {above.opening for above, cell in pairwise(cells) if cell.role == "written" and cell.id != written.id}
    start = min(starts, default=len(cells))
    below = takewhile(lambda cell: cell.is_code or cell.opening not in ends, cells[start:])
    theirs = [cell for cell in below if not is_untouched(cell, written)]
    if text := joined([cell.source for cell in theirs if not cell.is_code or cell.id == written.id]):
        return text
    given = {cell.given for cell in exercises.cells}
    code = [cell.source for cell in theirs if not cell.id and cell.given not in given]
    in_question = [cell.source.replace(question.source, "") for cell in cells if question.source in cell.source]
    return joined(in_question + code)


def stray_text(exercises: ExerciseSet, written: Cell, cells: Cells) -> str:
    """For a question with no typed answer: any text or comment that the student has added somewhere else."""
    given = {line.strip() for cell in exercises.cells for line in cell.source.splitlines()} | {"", "YOUR ANSWER HERE"}
    prose = [cell.source for cell in cells if not cell.is_code and cell.role != "written"]
    comments = [cell.source for cell in cells if not cell.id and cell.opening.startswith(("#", '"', "'"))]
    lines = "\n".join(dict.fromkeys(prose + comments)).splitlines()
    added = [line for line in lines if line.strip() not in given]
    has_its_cell = any(cell.id == written.id or "YOUR ANSWER HERE" in cell.source for cell in cells)
    if has_its_cell and not added:
        return ""
    return "\n".join(["(Not in the answer's cell. Look at the student's page.)", *added])
