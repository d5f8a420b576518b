"""Find a student's work for each set of exercises, whatever they called it. Nothing here writes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from totlab.errors import InputError

from .answers import Cells, count_answers, identify, stray_text, typed_answer, versions_of
from .archives import MB, MOST_READ, File, unzip, work_in
from .exercises import Cell, ExerciseSet, read_cells
from .tables import listed

MOST_TEXT = 1_000_000  # characters in a notebook's cells, without their outputs
MOST_FILES = 1000
OTHER_KEY = "Give --source the solutions that the class was given, or leave that exercise out with --ignore."


class Who(NamedTuple):
    name: str
    kind: str = "folder"  # or "canvas" or "moodle"
    id: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name

    @property
    def key(self) -> str:
        """What the student is known by from run to run. No spreadsheet takes it for a number or a date."""
        return f"{self.kind}-{sha256((self.id or self.name).encode()).hexdigest()[:12]}"


class Notebook(NamedTuple):
    file: File
    data: bytes
    cells: Cells
    modules: Cells = ()  # a %%writefile cell for each .py file that was handed in beside it
    answered: int = 0  # exercises, of the set that it is


@dataclass(eq=False)
class Mark:
    column: str
    out_of: float
    reason: str = ""  # a test's verdict, or the marker's comment
    points: float = 0
    answer: str | None = None  # to a written question, if the notebook was handed in
    is_waiting: bool = False  # for the marker


@dataclass(eq=False)
class Student:
    who: Who
    copies: dict[ExerciseSet, list[Notebook]] = field(default_factory=dict)  # those with an answer
    unread: list[str] = field(default_factory=list)  # why each file that may hold work could not be used
    work: dict[ExerciseSet, Notebook] = field(default_factory=dict)  # the copy that is graded
    code: dict[str, Mark] = field(default_factory=dict)  # by column
    written: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # what the instructor must decide before they get any points

    @property
    def marks(self) -> list[Mark]:
        return [*self.code.values(), *self.written]


def read_notebook(file: File, modules: list[File], known: set[str]) -> Notebook:
    data = file.read()
    cells = read_cells(data, file.path)
    if sum(len(cell.source) + 1 for cell in cells) > MOST_TEXT:
        raise InputError(f"{file.path} has more than the limit of {MOST_TEXT:,} characters in its cells.")
    graded = [cell for cell in cells if cell.role in ("test", "written") and not cell.ends_blank]
    if unknown := [cell.id for cell in graded if cell.id not in known]:
        raise InputError(f"The key lacks the exercise {listed(unknown)}, of {file.path}. {OTHER_KEY}")
    sources = [f"%%writefile {module.parts[-1]}\n{module.read().decode('utf-8-sig', 'replace')}" for module in modules]
    return Notebook(file, data, cells, tuple(Cell(source, is_code=True) for source in sources))


def read_notebooks(files: list[File], known: set[str], unread: list[str]) -> Iterator[Notebook]:
    """The notebooks among a student's files and in their zips. `known` has the id of each of the key's exercises."""
    waiting = work_in(files)
    room = MOST_READ
    for _ in range(MOST_FILES):
        if not waiting:
            return
        file = min(waiting, key=lambda file: file.size)  # so that a huge file cannot crowd out the others
        waiting.remove(file)
        beside = [other for other in files if other.parts[:-1] == file.parts[:-1]]
        modules = [other for other in beside if re.fullmatch(r"\w+\.py", other.parts[-1])]
        size = sum(one.size for one in [file, *modules])
        try:
            if size > room:
                raise InputError(f"{file.path} was not read: it is past the limit of {MOST_READ // MB} MB a student.")
            room -= size
            if file.is_zip:
                inside = [member._replace(parts=file.parts + member.parts) for member in unzip(file)]
                files = files + inside
                waiting += work_in(inside)[:MOST_FILES]
            else:
                yield read_notebook(file, modules, known)
        except (InputError, OSError) as error:
            unread.append(str(error))
    if waiting:
        unread.append(f"Only {MOST_FILES:,} notebooks and zips were read, which is the limit.")


def is_ignored(path: str, names: list[str]) -> bool:
    return any(f"/{name.strip('/')}/" in f"/{path}/" for name in names)


def collect(who: Who, files: list[File], key: list[ExerciseSet], ignore: list[str]) -> Student:
    student = Student(who)
    paths = [file.path for file in files if file.parts[-1]]
    known = {cell.id for exercises in key for cell in exercises.cells}.union(ignore)
    has_exercises = False
    for notebook in read_notebooks(files, known, student.unread):
        is_from_clone = notebook.file.parts[-2:-1] == ("solutions",) and b"### BEGIN SOLUTION" in notebook.data
        if is_from_clone or is_ignored(f"{who.label}/{notebook.file.path}", ignore):
            continue
        for exercises in identify(notebook.cells, key):
            has_exercises = True
            if answered := count_answers(exercises, notebook.cells):
                student.copies.setdefault(exercises, []).append(notebook._replace(answered=answered))
    if paths and not has_exercises and not student.unread:
        student.unread.append(f"No exercise was found in {listed(paths)}. Only notebooks and zips are read.")
    return student


def replaces(copy: Notebook, other: Notebook) -> bool:
    """A copy replaces one that is the same, one that is older and no fuller, and one to which it only adds answers."""
    if (copy.cells, copy.modules) == (other.cells, other.modules):
        return True
    # Only a second upload of one name to Canvas, which adds -1 to it, proves an order. Files with different names may
    # be from one upload, and a file's time changes whenever it is copied or opened.
    names = {re.sub(r"-[1-9]\d*(?=\.\w+$)", "", one.file.parts[0]) for one in (copy, other)}
    if copy.file.upload > other.file.upload and len(names) == 1:
        return copy.answered >= other.answered
    changed = set(other.cells + other.modules) - set(copy.cells + copy.modules)
    return copy.answered > other.answered and all(cell.ends_blank for cell in changed)


def choose_copy(student: Student, exercises: ExerciseSet) -> Notebook:
    """Settle which copy is graded, and note what is unusual about it."""
    copies = student.copies[exercises]
    rivals = {copy: [other for other in copies if not replaces(copy, other)] for copy in copies}
    best = min(copies, key=lambda copy: len(rivals[copy]))
    path = best.file.path
    if rivals[best]:
        names = " and ".join(repr(f"{student.who.label}/{copy.file.path}") for copy in [best, *rivals[best]])
        student.doubts.append(
            f"{names} differ, and nothing shows which is newer. Leave one out with --ignore, or --accept the first."
        )
    elif others := [copy.file.path for copy in copies if copy is not best]:
        student.notes.append(f"{path} was graded as {exercises.name}, and not {listed(others)}.")
    if set(exercises.of("solution") or exercises.of("written")) <= set(best.cells):
        student.notes.append(f"{path} is a copy of the solutions.")
    if best.file.late:
        student.notes.append(f"{path} was late. No points were taken off for that.")
    has_ids = any(cell.id for cell in best.cells)  # without them, an edited cell looks like a missing one
    for above, wanted in pairwise(exercises.cells):
        if has_ids and wanted.points and not versions_of(wanted, best.cells) + versions_of(above, best.cells):
            student.doubts.append(f"{path} lacks the exercise {wanted.id}. {OTHER_KEY} --accept gives it 0.")
        elif wanted.role == "test" and not any(cell.given == wanted.given for cell in best.cells):
            student.notes.append(f"The test cell {wanted.id} was edited or removed, so the original was run.")
    return best


def take_work(student: Student, exercises: ExerciseSet) -> None:
    """Give the student a mark of 0 for each of a set's exercises, and take their written answers."""
    if exercises in student.copies:
        student.work[exercises] = choose_copy(student, exercises)
    elif student.unread:
        student.doubts.append(f"{exercises.name} could not be found. {student.unread[0]} --accept gives it 0.")
    else:
        student.notes.append(f"{exercises.name} is blank, or was not handed in.")
    for cell in exercises.of("test"):
        student.code[exercises.column(cell)] = Mark(exercises.column(cell), cell.points, "No notebook to grade.")
    for cell in exercises.of("written"):
        mark = Mark(exercises.column(cell), cell.points)
        if copy := student.work.get(exercises):
            mark.answer = typed_answer(exercises, cell, copy.cells) or stray_text(exercises, cell, copy.cells)
        student.written.append(mark)
