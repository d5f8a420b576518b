"""`totlab grade`. A mark is written only when the student, the exercise and the column are certain."""

import os
import secrets
from argparse import Namespace
from math import isnan
from pathlib import Path

from totlab.cli.course import SOURCE
from totlab.errors import InputError
from totlab.support.files import write_whole

from . import reports, sandbox
from .archives import open_download
from .exercises import ExerciseSet, read_sets
from .gradebook import Gradebook, choose_columns
from .handmarks import MarksTable
from .marking import mark_class
from .students import BY_DEPTH, by_depth, split_class
from .submissions import Student, choose, collect, is_ignored, require_same_exercises, total
from .tables import save


def beside(out: Path, ending: str) -> Path:
    return out.with_name(f"{out.stem}-{ending}")


def read_seed(path: Path) -> int:
    """The seed of the checks' inputs. It is drawn once, so no student has seen them, and kept, so regrades agree."""
    text = path.read_text("utf-8-sig", "replace").strip() if path.exists() else str(1 + secrets.randbelow(10**9))
    if not text.isdecimal():
        raise InputError(f"{path} should hold one whole number. Delete it, and a new one will be drawn.")
    return int(text)


def require_place(out: Path, download: Path, gradebook: Path | None) -> None:
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"Cannot write {out}: name a file, in a folder that exists and can be written.")
    taken = gradebook in (out, beside(out, "written.csv"), beside(out, "totals.csv")) or out.stem.endswith("-written")
    if taken or out == download or download in out.parent.parents:
        raise InputError(f"{out} is in a student's folder, or would replace your own file. Name another with --out.")


def read_class(options: Namespace, key: list[ExerciseSet], book: Gradebook | None) -> tuple[list[Student], list[str]]:
    left_out = [*options.ignore, beside(options.out, "feedback").name, beside(options.out, "pages").name]
    files = [file for file in open_download(options.dir) if not is_ignored(file.path, left_out)]
    depth, names = options.student_depth, tuple(exercises.name.lower() for exercises in key)
    owned, told = (by_depth(files, depth), list[str]()) if depth else split_class(files, book, names)
    people = sorted(who for who in owned if who.label not in left_out)
    students = [collect(who, owned[who], key, options.only, left_out) for who in people]
    if len(with_work := [student for student in students if student.copies]) == 1 and not depth:
        who, copies = with_work[0].who, with_work[0].copies.values()
        folders = {copy.file.parts[:-1] for of_a_set in copies for copy in of_a_set}
        if max(len(folders), *map(len, copies)) > 1 and not who.id and not (book and book.knows(who)):
            raise InputError(f"{who.name} may hold one student's work, or a class's. {BY_DEPTH} One level down is 2.")
    return students, told


def fill(book: Gradebook, column: int, sets: list[ExerciseSet], students: list[Student]) -> list[str]:
    """Enter the totals, in memory. The cell of anyone with no work, or no certain total, stays as it is."""
    ours, graded, told = sum(exercises.points for exercises in sets), [], []
    theirs, counted = book.maximum(column) or ours, {one.column(cell) for one in sets for cell in one.cells}
    for student in students:
        points, _ = total([mark for mark in student.marks if mark.column in counted])
        handed_in = [exercises in student.work for exercises in sets]
        if not (rows := book.rows_of(student.who)):
            told.append(f"{student.who.label} was graded, but is not in the gradebook.")
        elif isnan(points) or (student.unread and not all(handed_in)):
            told.append(f"{student.who.label} was left, until all their files and hand marks can be read.")
        elif any(handed_in):
            told += [line for row in rows for line in book.enter(row, column, points * theirs / ours)]
            graded += rows
    if absent := [book.label(row) for row in book.people if row not in graded]:
        told.append(f"Left as they were, with no total: {'; '.join(absent)}.")
    scaled = "" if theirs == ours else f", scaled to the gradebook's {theirs:g}"
    heading = f"{book.header.cells[column]!r} has {', '.join(one.name for one in sets)}, out of {ours:g}{scaled}."
    return [f"In the gradebook, {heading}", *(f"  {line}" for line in told)]


def grade(options: Namespace) -> list[str]:
    """Grade a folder or a zip, and return what the instructor should be told. All refusals come before any writing."""
    out, source, only = options.out, options.source or SOURCE / "solutions", options.only
    require_place(out, options.dir, options.gradebook)
    table, seed = MarksTable(beside(out, "written.csv")), read_seed(beside(out, "seed.txt"))
    book = Gradebook(options.gradebook) if options.gradebook else None
    key = [table.with_capstone(exercises).without(options.ignore) for exercises in read_sets(source)]
    if unknown := [name for name in only if not any(exercises.is_called(name) for exercises in key)]:
        raise InputError(f"There are no exercises {unknown[0]!r}. Choose from {', '.join(one.name for one in key)}.")
    students, told = read_class(options, key, book)
    sets = [exercises for exercises in key if exercises.is_called(*only)]
    sets = sets or [exercises for exercises in key if any(student.has_begun(exercises) for student in students)]
    sets = sets or [one for one in key if not book and any(one in student.copies for student in students)]
    columns = {}
    if book and sets:
        book.require_match([student.who for student in students])
        begun = {one: {student.who for student in students if student.has_begun(one)} for one in sets}
        columns = choose_columns(book, begun, bool(only), options.column, set(map(table.question, table.rows)))
        sets = [exercises for counted in columns.values() for exercises in counted]
        told += [f"{one.name} is not this week's, and was left. See --only." for one in begun if one not in sets]
    for student in students:
        for exercises in sets:
            choose(student, exercises)
    require_same_exercises(students, key, options.ignore, bool(only))
    if not students or not sets:
        problem = f"{options.dir} should be a download from Canvas or Moodle, or hold one folder for each student."
        notes = [f"{student.who.label}: {note}" for student in students for note in student.unread]
        raise InputError("\n".join([f"Found no answered exercises. {problem}", *notes[:5]]))
    table.match(students)  # so that a refusal comes before the slow part

    wrapper = sandbox.bubblewrap([Path.home(), Path.cwd(), out.parent, source, options.dir])
    mark_class(students, sets, wrapper, options.timeout, seed)
    table = MarksTable(table.path)  # again, since the instructor may have been marking meanwhile
    told += [f"{student.who.label}: {note}" for student in students for note in student.unread + student.notes]
    told.append(f"Graded {len(students)} students on {', '.join(exercises.name for exercises in sets)}.")
    told += [sandbox.PROTECTED if wrapper else sandbox.UNPROTECTED, *reports.summary(students), *table.update(students)]
    told += [line for column in columns if book for line in fill(book, column, columns[column], students)]
    write_whole(beside(out, "seed.txt"), f"{seed}\n".encode())
    return told + table.save() + save_reports(out, students, book)


def save_reports(out: Path, students: list[Student], book: Gradebook | None) -> list[str]:
    totals, filled, feedback, pages = (beside(out, end) for end in ("totals.csv", "gradebook.csv", "feedback", "pages"))
    told = save(out, reports.grades_table(students)) + save(totals, reports.totals_table(students))
    write_whole(beside(out, "summary.txt"), "\n".join([*reports.summary(students), ""]).encode())
    reports.save_for_each(students, feedback, pages)
    told += [f"Written answers, to mark by hand: {beside(out, 'written.csv')}", f"Submissions, to read: {pages}"]
    told += [f"Grades for code: {out}", f"Totals, with hand marks: {totals}", f"Feedback: {feedback}"]
    if book:
        told += [*save(filled, book.as_bytes()), f"Gradebook, to import: {filled}"]
    elif filled.exists():
        told.append(f"{filled.name} is from an earlier run. To bring it up to date, give --gradebook.")
    return told
