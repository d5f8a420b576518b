"""Whose files are whose, in a download from Canvas or Moodle, or in a folder with one entry for each student."""

import re
from collections import defaultdict
from os.path import commonprefix

from totlab.errors import InputError

from .archives import MOST_READ, File, unzip, work_in
from .gradebook import Gradebook
from .submissions import Student, Who

MOODLE_FOLDER = re.compile(r"(?is)(?P<name>.*?)_(?P<id>[0-9]{1,20})_assignsubmission_[a-z]+_?(?P<rest>.*)")
# What Canvas puts after the name in kim_LATE_101_5001_work.ipynb. As a lookahead, it finds overlapping readings too.
AFTER_NAME = re.compile(r"(?is)(?=_(?P<late>late_)?(?P<id>[1-9][0-9]*)_(?P<upload>[1-9][0-9]{0,19})_(?P<rest>.+))")
ANONYMOUS = re.compile(r"(?s)(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{5})_(?P<upload>[0-9]{1,20})_(?P<rest>.+)")
BY_DEPTH = "If each folder, zip or notebook at the top of the download is one student's, give --student-depth 1."
NOBODY = Who("")


def canvas_readings(name: str, book: Gradebook | None, set_names: tuple[str, ...]) -> dict[Who, re.Match[str]]:
    """A student's name may end in digits, and their file's start with some, so kim_2_101_5001_hw has two readings."""
    readings = {}
    for found in AFTER_NAME.finditer(name, max(name.find("_LATE_"), 0)):
        readings[Who(name[: found.start()], "canvas", found["id"])] = found
        if found["late"] or found["rest"].lower().startswith(set_names):  # nothing after either can be the id
            break
    if book and (confirmed := {who.id: who for who in readings if book.confirms(who)}):
        return {who: readings[who] for who in confirmed.values()}
    if anonymous := ANONYMOUS.fullmatch(name):
        return {Who(anonymous["name"]): anonymous}
    if book and not any(map(book.candidates, readings)):  # then no reading has a cell to fill, and any will do
        return dict(list(readings.items())[:1])
    return readings


def owner(file: File, book: Gradebook | None, set_names: tuple[str, ...]) -> tuple[Who, File]:
    """A file's student, and the file under the name that they gave it."""
    top, *inside = file.parts
    if folder := MOODLE_FOLDER.fullmatch(top):
        parts = (folder["rest"], *inside) if folder["rest"] or not inside else tuple(inside)
        return Who(folder["name"], "moodle", folder["id"]), file._replace(parts=parts)
    if inside:
        return Who(top), file._replace(parts=tuple(inside))
    readings = canvas_readings(top, book, set_names)
    if not readings:
        return (Who(top[: -len(".zip")]) if file.is_zip else NOBODY), file
    if len(readings) > 1:
        advice = "Rename it, or leave it out with --ignore" if book else "Give --gradebook, whose ids settle it"
        raise InputError(f"{file.path} could be from {' or '.join(who.label for who in readings)}. {advice}.")
    who, found = readings.popitem()
    return who, file._replace(parts=(found["rest"],), upload=int(found["upload"]), late=bool(found["late"]))


def unwrapped(files: list[File]) -> list[File]:
    """What is inside the one folder or zip that holds all the work. Nothing, if there is no such wrapper."""
    work = work_in(files)
    if len({file.parts[0] for file in work}) != 1:
        return []
    if work[0].is_zip and len(work[0].parts) == 1 and work[0].size < MOST_READ:
        return unzip(work[0])
    inside = [file for file in files if len(file.parts) > 1 and file.parts[0] == work[0].parts[0]]
    return [file._replace(parts=file.parts[1:]) for file in inside]


def by_depth(files: list[File], depth: int) -> dict[Who, list[File]]:
    """The instructor has said where the students are. Folders that are around them all are no part of a name."""
    files = [file for file in files if len(file.parts) > depth or (len(file.parts) == depth and work_in([file]))]
    shared = len(commonprefix([file.parts[: depth - 1] for file in files]))
    found = defaultdict(list)
    for file in files:
        name = "/".join(file.parts[shared:depth])
        if len(file.parts) > depth:
            found[Who(name)].append(file._replace(parts=file.parts[depth:]))
        else:  # a notebook or a zip, named for its student
            found[Who(name.rpartition(".")[0])].append(file._replace(parts=file.parts[-1:]))
    return found


def split_class(files: list[File], book: Gradebook | None, set_names: tuple[str, ...]) -> dict[Who, list[File]]:
    """Students are at the top, unless names from an LMS or the gradebook show that they are inside a wrapper."""
    level = files
    for _ in range(5):  # a zip can hold itself
        owned = [owner(file, book, set_names) for file in level]
        if any(who.id or file.upload or (book and who.name and book.candidates(who)) for who, file in owned):
            break
        level = unwrapped(level)
    found = defaultdict(list)
    for who, file in owned or [owner(file, book, set_names) for file in files]:
        found[who].append(file)
    for file in work_in(found.pop(NOBODY, [])):
        if not found:
            raise InputError(f"{file.path} is not in a student's folder, nor named by an LMS. {BY_DEPTH}")
        print(f"{file.path} is not in a student's folder, and was not graded.")
    return found


def require_distinct(students: list[Student], book: Gradebook | None) -> None:
    """Stop if what looks like one student may be several, or the other way round."""
    first_with_key: dict[str, Who] = {}
    is_alone = len([one for one in students if one.copies or not one.unread]) == 1  # a folder of other things is nobody
    for student in students:
        who = student.who
        if (first := first_with_key.setdefault(who.key, who)) != who:
            raise InputError(f"{first.label} and {who.label} have one id. Rename or --ignore one. {BY_DEPTH}")
        if who.kind == "moodle" or (book and book.candidates(who)):
            continue
        folders = {copy.file.parts[:-1] for copies in student.copies.values() for copy in copies}
        has_several = len(folders) > 1 or any(len(copies) > 1 for copies in student.copies.values())
        # A name that a student chose, such as HW_1_20260001_kim.zip, can look like Canvas's, which are in lower case.
        is_unlike_canvas = who.kind == "canvas" and who.name != who.name.lower()
        if has_several and (is_alone or is_unlike_canvas):
            raise InputError(
                f"{who.label} may hold one student's work, or a class's. Give a --gradebook that has that student. "
                f"{BY_DEPTH} One level down is 2."
            )
