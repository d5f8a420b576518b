"""The tables of grades, the summary of the class, and each student's feedback and pages."""

import re
from collections import Counter
from collections.abc import Iterable
from html import escape
from pathlib import Path
from textwrap import indent

import nbformat
from nbconvert import HTMLExporter

from totlab.checks.feedback import NOT_DONE
from totlab.support.files import write_whole

from .submissions import Mark, Notebook, Student
from .tables import as_text, csv_bytes, plain, save

HEAD = Path(__file__).with_name("head.html").read_text("utf-8")
EXPORTER = HTMLExporter(template_name="basic")


def page(notebook: Notebook, title: str) -> bytes:
    """The notebook is in the browser's sandbox, where its figures show and nothing can run or be fetched."""
    try:
        body, resources = EXPORTER.from_notebook_node(nbformat.v4.reads(notebook.data))
        body += f"<style>{''.join(resources['inlining']['css'])}</style>"
    except Exception:  # a notebook that Jupyter would refuse can still be read
        body = "".join(f"<pre>{escape(cell.source)}</pre><hr>" for cell in notebook.cells)
    framed = escape(f"{HEAD}<p>{escape(title)}</p>{body}")
    return f'{HEAD}<title>{escape(title)}</title><iframe sandbox srcdoc="{framed}"></iframe>'.encode("utf-8", "replace")


def total(marks: Iterable[Mark]) -> float:
    return sum(mark.points for mark in marks)


def most(marks: Iterable[Mark]) -> float:
    return sum(mark.out_of for mark in marks)


def as_cells(student: Student, points: list[float]) -> list[str]:
    """The student's name and points. One who waits for a decision has none."""
    return [as_text(student.who.label), *("" if student.doubts else f"{value:g}" for value in points)]


def grades_table(students: list[Student]) -> bytes:
    rows = [["student", *map(as_text, students[0].code), "total", "max_total"]]
    for student in students:
        marks = student.code.values()
        rows.append([*as_cells(student, [*(mark.points for mark in marks), total(marks)]), f"{most(marks):g}"])
    return csv_bytes(rows)


def totals_table(students: list[Student]) -> bytes:
    rows = [["student", "code", "written", "total", "max_total", "unmarked", "late", "totlab_format"]]
    for student in students:
        points = [total(student.code.values()), total(student.written), total(student.marks)]
        unmarked = sum(mark.is_waiting for mark in student.written)
        late = "yes" if any(copy.file.late for copy in student.work.values()) else "no"
        rows.append([*as_cells(student, points), f"{most(student.marks):g}", str(unmarked), late, "totals-1"])
    return csv_bytes(rows)


def cause(mark: Mark) -> str:
    """What a failure has in common with others of its kind: the error's type, or else the hint."""
    if error := re.search(r"(?m)^Error: +(\w+)", mark.reason):
        return f"It raised {error[1]}."
    if hint := re.search(r"(?m)^Hint: +(.*)", mark.reason):
        return hint[1][:200]
    return mark.reason.replace(NOT_DONE, "Not attempted.").partition("\n")[0][:200]


def summary(students: list[Student]) -> list[str]:
    """Each exercise that anyone failed, the most failed first, with its commonest causes."""
    graded = [student for student in students if not student.doubts]
    failed = [mark for student in graded for mark in student.code.values() if mark.points < mark.out_of]
    lines = []
    for column, failures in Counter(mark.column for mark in failed).most_common():
        causes = Counter(cause(mark) for mark in failed if mark.column == column)
        lines.append(f"{column}: {failures} of {len(graded)} did not pass")
        lines += [f"{count:5}  {text}" for text, count in causes.most_common(5)]
    return lines or [f"Of {len(graded)} with a total, everyone passed every exercise."]


def feedback(student: Student) -> str:
    notes = "\n".join(student.unread + student.notes)
    if student.doubts:  # which are for the instructor, and may name another student
        return f"{student.who.label}: not graded yet. Your instructor has a decision to make.\n\n{notes}\n"
    for_code = f"{total(student.code.values()):g} of {most(student.code.values()):g}"
    in_all = f"{total(student.marks):g} of {most(student.marks):g}"
    parts = [f"{student.who.label}: {for_code} for code, and {in_all} in all.", notes]
    for mark in student.marks:
        given = "not marked yet" if mark.is_waiting else f"{mark.points:g} of {mark.out_of:g}"
        parts.append(f"{mark.column}: {given}\n{indent(mark.reason, '    ')}".strip())
    return "\n\n".join(filter(None, parts)) + "\n"


def save_for_each(students: list[Student], feedback_folder: Path, pages_folder: Path) -> None:
    """A name that is not safe for a file, or differs from another only in case, gets the student's key too."""
    feedback_folder.mkdir(exist_ok=True)
    pages_folder.mkdir(exist_ok=True)
    uses = Counter(plain(student.who.label) for student in students)
    for student in students:
        label = student.who.label
        name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", label).encode()[:150].decode(errors="ignore")
        if name != label or uses[plain(label)] > 1 or re.search(r"-old[0-9]+$|^$", label):
            name = f"{name} {student.who.key}"
        save(feedback_folder / f"{name}.txt", feedback(student).encode("utf-8", "replace"))
        for exercises, copy in student.work.items():
            write_whole(pages_folder / f"{name} {exercises.prefix}.html", page(copy, f"{label}: {copy.file.path}"))
