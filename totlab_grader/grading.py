"""`totlab grade`. A mark is written only when the student, the exercises and the column are certain."""

import os
import secrets
from argparse import Namespace
from pathlib import Path

from totlab.cli.course import SOURCE
from totlab.errors import InputError
from totlab.support.files import write_whole

from . import reports, sandbox
from .archives import MB, open_download
from .download_names import by_depth, require_distinct, split_class
from .exercises import ExerciseSet, read_sets, sets_named
from .gradebook import Gradebook
from .handmarks import MarksTable
from .marking import mark_class
from .submissions import Student, collect, is_ignored, take_work
from .tables import save


def beside(out: Path, ending: str) -> Path:
    return out.with_name(f"{out.stem}-{ending}")


def require_place(out: Path, download: Path, gradebook: Path | None) -> None:
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"Cannot write {out}: name a file, in a folder that exists and can be written.")
    taken = gradebook in (out, beside(out, "written.csv"), beside(out, "totals.csv")) or out.stem.endswith("-written")
    if taken or out == download or download in out.parent.parents:
        raise InputError(f"{out} is in a student's folder, or would replace your own file. Name another with --out.")


def read_seed(path: Path) -> int:
    """The seed of the checks' inputs. It is drawn once, so no student has seen them, and kept, so regrades agree."""
    text = path.read_text("utf-8-sig", "replace").strip() if path.exists() else str(1 + secrets.randbelow(10**9))
    if not text.isdecimal():
        raise InputError(f"{path} should hold one whole number. Delete it, and a new one will be drawn.")
    return int(text)


def read_class(options: Namespace, key: list[ExerciseSet], book: Gradebook | None) -> list[Student]:
    left_out = [*options.ignore, beside(options.out, "feedback").name, beside(options.out, "pages").name]
    files = [file for file in open_download(options.dir) if not is_ignored(file.path, left_out)]
    set_names = tuple(exercises.name.lower() for exercises in key)
    owned = by_depth(files, options.student_depth) if options.student_depth else split_class(files, book, set_names)
    students = [collect(who, owned[who], key, left_out) for who in sorted(owned) if who.label not in left_out]
    if not options.student_depth:
        require_distinct(students, book)
    for name in set(options.accept) - {student.who.label for student in students}:
        raise InputError(f"There is no student {name!r} to --accept. Write the name as the list of decisions has it.")
    return students


def sets_to_grade(options: Namespace, key: list[ExerciseSet], students: list[Student]) -> list[ExerciseSet]:
    """Those that the instructor named. With no gradebook to fill, all that anyone has begun will do."""
    for name in options.only:
        if not sets_named(name, key):
            raise InputError(f"There are no exercises {name!r}. Choose from {', '.join(one.name for one in key)}.")
    if options.only and students:
        return sorted({exercises for name in options.only for exercises in sets_named(name, key)})
    counts = {one: sum(one in student.copies for student in students) for one in key}
    begun = [exercises for exercises in key if counts[exercises]]
    if not begun:
        unread = [f"\n{student.who.label}: {note}" for student in students for note in student.unread]
        raise InputError(
            f"Found no answered exercises. {options.dir} should be a download from Canvas or Moodle, "
            f"or hold one folder for each student.{''.join(unread[:5])}"
        )
    if not options.gradebook:
        return begun
    raise InputError(ask_for_only(options.command_line, counts, len(students)))


def ask_for_only(command: str, counts: dict[ExerciseSet, int], size: int) -> str:
    """`counts` has the number of students who have begun each of the key's sets."""
    likely = [exercises for exercises in counts if 2 * counts[exercises] > max(counts.values())]
    only = ",".join(exercises.prefix for exercises in likely)
    span = f"{likely[0].prefix}-{likely[-1].prefix}"
    if len(likely) > 1 and sets_named(span, list(counts)) == likely:
        only = span
    found = "".join(f"  {one.name}: {counts[one]} of {size} students\n" for one in counts if counts[one])
    return (
        f"--gradebook needs --only, to name the assignment's sets of exercises. The download has:\n{found}"
        f"Name them all, even one that nobody in this download has. The likely command is:\n"
        f"  {command} --only {only}"
    )


def save_reports(out: Path, students: list[Student]) -> None:
    save(out, reports.grades_table(students))
    save(beside(out, "totals.csv"), reports.totals_table(students))
    write_whole(beside(out, "summary.txt"), "\n".join([*reports.summary(students), ""]).encode())
    reports.save_for_each(students, beside(out, "feedback"), beside(out, "pages"))
    print(
        f"Written answers, to mark by hand: {beside(out, 'written.csv')}",
        f"Submissions, to read: {beside(out, 'pages')}",
        f"Grades for code: {out}",
        f"Totals, with hand marks: {beside(out, 'totals.csv')}",
        f"Feedback: {beside(out, 'feedback')}",
        "Any earlier table or feedback is kept beside the new one, as NAME-old1, NAME-old2 and so on.",
        sep="\n",
    )


def grade(options: Namespace) -> None:
    """Grade a folder or a zip. All refusals come before any writing."""
    out = options.out
    source = options.source or SOURCE / "solutions"
    require_place(out, options.dir, options.gradebook)
    table = MarksTable(beside(out, "written.csv"))
    seed = read_seed(beside(out, "seed.txt"))
    book = Gradebook(options.gradebook) if options.gradebook else None
    key = [table.with_capstone(exercises).without(options.ignore) for exercises in read_sets(source)]

    students = read_class(options, key, book)
    sets = sets_to_grade(options, key, students)
    if book:
        rows = book.match(students)
        columns = book.columns_for(sets, key, options.column)
        maximums = {column: book.maximum(column) for column in columns}
    for student in students:
        for exercises in sets:
            take_work(student, exercises)
    table.match(students)  # so that a refusal comes before the slow part

    private = [Path.home(), Path.cwd(), out.parent, source, options.dir]
    wrapper = [] if options.no_sandbox else sandbox.bubblewrap(private)
    mark_class(students, sets, sandbox.Settings(wrapper, options.timeout, options.memory * 1000 * MB, seed))
    for student in students:
        for note in student.unread + student.notes:
            print(f"{student.who.label}: {note}")
        if student.who.label in options.accept:
            student.doubts.clear()
    table = MarksTable(table.path)  # again, since the instructor may have been marking meanwhile
    table.update(students)
    print(
        f"Graded {len(students)} students on {', '.join(exercises.name for exercises in sets)}.",
        f"Protection: {'bubblewrap' if wrapper else 'no sandbox'}, and on Linux {options.memory} GB for each notebook.",
        *reports.summary(students),
        sep="\n",
    )

    write_whole(beside(out, "seed.txt"), f"{seed}\n".encode())
    table.save()
    save_reports(out, students)
    filled = beside(out, "gradebook.csv")
    if book:
        for column, counted in columns.items():
            book.fill(column, maximums[column], counted, rows)
        save(filled, book.for_import(list(columns)))
        print(f"Gradebook, to import: {filled}")
    elif filled.exists():
        print(f"{filled.name} is from an earlier run. To bring it up to date, give --gradebook.")
    doubts = [f"  {student.who.label}: {doubt}" for student in students for doubt in student.doubts]
    if doubts:
        print("These students need your decision, and have no points until then:", *doubts, sep="\n")
