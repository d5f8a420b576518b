"""The table in which an instructor marks the written answers.

It is edited and never rebuilt. No row is removed or moved, and only totlab's own columns are set: never `points`,
`comment` or a column of the instructor's. So a mistake in matching rows to students cannot destroy a mark.
"""

import re
import unicodedata
from collections import defaultdict
from hashlib import sha256
from math import isnan, nan
from pathlib import Path

from totlab.support.files import read_bytes

from .exercises import Cell, ExerciseSet
from .gradebook import MOODLE_FOLDER, Who
from .submissions import Mark, Student
from .tables import Row, Table, alphanumeric, as_text, csv_bytes, listed, number, plain, plain_name, save

FORMAT = "marks-2"  # version 1 has only the first five columns
FLAG, KEY, VERSION = "totlab_flag", "totlab_key", "totlab_format"
COLUMNS = ["student", "question", "answer", "points", "max_points", "comment", FLAG, KEY, VERSION]
KEY_SHAPE = re.compile(r"(?P<student>(?:folder|canvas|moodle)-[0-9a-f]{12})-(?P<fingerprint>[0-9a-f]{8})")
CHANGED = "The answer has changed since it was marked. It was:"
CAPSTONE = "11_capstone"  # the one question, of 10 points, that has since become exercises 17


def fingerprint(text: str) -> str:
    """Of what is left of an answer after a trip through a spreadsheet."""
    gist = " ".join(unicodedata.normalize("NFC", text).lstrip("' \t\r\n").split())
    return sha256(gist.encode()).hexdigest()[:8]


class MarksTable(Table):
    def __init__(self, path: Path) -> None:
        super().__init__(path, read_bytes(path) if path.exists() else csv_bytes([COLUMNS]), COLUMNS)
        for name in ("student", "question", "points"):
            self.column(name)
        for row in self.rows:
            self.require_sound(row)
        width = max(len(row.cells) for row in [self.header, *self.rows])
        self.header.cells += [""] * (width - len(self.names)) + [name for name in COLUMNS if not self.has(name)]
        self.names = list(map(alphanumeric, self.header.cells))

    def require_sound(self, row: Row) -> None:
        version = plain(self.get(row, VERSION))
        if version.startswith("marks-") and version != FORMAT:
            raise self.error(row, f"its format is {version}, and this totlab knows {FORMAT}. Upgrade totlab")
        if self.key(row):
            if self.mark(row) and not self.question(row):
                raise self.error(row, "it has a mark and no question")
        elif any(KEY_SHAPE.fullmatch(plain(cell)) for cell in row.cells):
            raise self.error(row, "its cells have shifted, so they are not under their own headings")
        elif self.mark(row) and any(map(plain, row.cells[len(self.names) :])):
            raise self.error(row, "it has more cells than the header. Name the last column, or quote a mark like 0,5")
        elif self.mark(row) and self.question(row) and plain(self.get(row, KEY)) not in ("", KEY):
            raise self.error(row, f"its {KEY} is damaged. Empty that cell, and the row will be matched by name")

    def mark(self, row: Row) -> str:
        return plain(self.get(row, "points"))

    def question(self, row: Row) -> str:
        return plain(self.get(row, "question"))

    def key(self, row: Row) -> re.Match[str] | None:
        return KEY_SHAPE.fullmatch(plain(self.get(row, KEY)))

    def describe(self, rows: list[Row]) -> str:
        return listed([f"{self.get(row, 'student')} on {self.get(row, 'question')}" for row in rows])

    def holds(self, row: Row, answer: str) -> bool:
        """Is this the answer that the row was written with? A spreadsheet may have cut a long one."""
        if key := self.key(row):
            return key["fingerprint"] == fingerprint(answer)
        return fingerprint(self.get(row, "answer").lstrip("'")[:10_000]) == fingerprint(answer.lstrip("'")[:10_000])

    def with_capstone(self, exercises: ExerciseSet) -> ExerciseSet:
        """A term that marked the capstone in exercises 11 still has it there."""
        cells = (Cell("Capstone question", False), Cell("Capstone report", False, "capstone", "written", 10))
        if not any(self.mark(row) and self.question(row) == exercises.column(cells[1]) for row in self.rows):
            return exercises
        return exercises._replace(cells=exercises.without(["capstone"]).cells + cells)

    def match(self, students: list[Student]) -> dict[tuple[Who, str], Row]:
        """The row for each student and question: by its key, or by the student's name in a row with no key."""
        by_key, by_name = {student.who.key: student.who for student in students}, defaultdict(list)
        for student in students:
            for name in {plain_name(student.who.label), plain_name(student.who.name)}:
                by_name[name].append(student)
        questions = {CAPSTONE, *(plain(mark.column) for mark in students[0].written)}
        rows: dict[tuple[Who, str], Row] = {}
        for row in (row for row in self.rows if self.question(row) in questions):
            namesakes = by_name[plain_name(self.get(row, "student"))]
            if key := self.key(row):
                who = by_key.get(key["student"])
                if who and namesakes and who not in (student.who for student in namesakes):
                    advice = f"Were only some columns sorted? If the name is right, empty the row's {KEY}"
                    raise self.error(row, f"it has the key of {who.label}. {advice}")
            elif folder := MOODLE_FOLDER.fullmatch(self.get(row, "student")):  # as version 1 has it
                who = by_key.get(Who("", "moodle", folder["id"]).key)
            else:
                who = self.one_of(row, namesakes)
            if who and (first := rows.setdefault((who, self.question(row)), row)) is not row and self.mark(row):
                if self.mark(first) and self.mark(first).replace(",", ".") != self.mark(row).replace(",", "."):
                    raise self.error(row, f"line {first.line} has another mark for {self.describe([first])}. Keep one")
                rows[who, self.question(row)] = first if self.mark(first) else row
        return rows

    def one_of(self, row: Row, namesakes: list[Student]) -> Who | None:
        """Names such as 123 and 00123 look the same once saved, so the answer is asked first, then the exact name."""
        fitting = [one for one in namesakes if any(self.holds(row, mark.answer or "") for mark in one.written)]
        people = [student.who for student in fitting or namesakes]
        people = [who for who in people if as_text(who.label) == self.get(row, "student")] or people
        if len(people) > 1 and self.mark(row):
            raise self.error(row, f"it could be for {listed([who.label for who in people])}. Write one of those")
        return people[0] if len(people) == 1 else None

    def refresh(self, row: Row, who: Who, mark: Mark) -> None:
        """Set totlab's own columns. With nothing handed in, the row keeps the answer that it has."""
        key, flag = self.key(row), self.get(row, FLAG)
        seen = key["fingerprint"] if key else fingerprint(self.get(row, "answer"))
        if mark.answer is not None:
            if self.mark(row) and not self.holds(row, mark.answer) and CHANGED not in flag:
                self.set(row, FLAG, as_text(f"{flag} {CHANGED} {self.get(row, 'answer')}".strip()))
            self.set(row, "answer", mark.answer)
            seen = fingerprint(mark.answer)
        ours = {"student": who.label, "question": mark.column, "max_points": f"{mark.out_of:g}", VERSION: FORMAT}
        for name, value in (ours | {KEY: f"{who.key}-{seen}"}).items():
            self.set(row, name, value)

    def read(self, row: Row, mark: Mark) -> list[str]:
        """Past twice the points, it is no bonus but a slip: 5 for 0.5, or 1/2 saved as a date."""
        points, mark.reason = number(self.mark(row) or "0"), self.get(row, "comment").strip()
        mark.points = nan if points is None or points > 2 * mark.out_of else points
        mark.is_waiting = isnan(mark.points) or bool(mark.answer and not self.mark(row))
        given = f"{self.describe([row])} has the mark {self.get(row, 'points')!r}"
        if isnan(mark.points):
            return [f"{given}, which is not a number from 0 to {mark.out_of:g}. They get no total for now."]
        return [f"{given}, which is over {mark.out_of:g}. It counts as a bonus."] if mark.points > mark.out_of else []

    def update(self, students: list[Student]) -> list[str]:
        """Bring the answers into the table, in memory, and the marks out. Return what the instructor should be told."""
        rows, told = self.match(students), []
        for student in students:
            for mark in student.written:
                if (row := rows.setdefault((student.who, plain(mark.column)), Row([]))).line == 0:
                    self.rows.append(row)
                self.refresh(row, student.who, mark)
                told += self.read(row, mark)
            parts = [mark for mark in student.written if mark.column.startswith("17_capstone")]
            earlier = rows.get((student.who, CAPSTONE), Row([]))
            if parts and self.mark(earlier) and not any(self.mark(rows[student.who, part.column]) for part in parts):
                student.written = [mark for mark in student.written if mark not in parts and mark.column != CAPSTONE]
                student.written.append(whole := Mark(parts[0].column, 10))
                told += [f"{self.describe([earlier])} counts as exercises 17.", *self.read(earlier, whole)]
        questions, used = {question for _, question in rows}, set(rows.values())
        marked = [row for row in self.rows if self.mark(row) and self.question(row) in questions]
        if flagged := [row for row in marked if row in used and plain(self.get(row, FLAG))]:
            told.append(f"These marks count, but read their {FLAG}, and then empty it: {self.describe(flagged)}.")
        if unused := [row for row in marked if row not in used]:
            told.append(f"These marks are kept, but match no answer in this run: {self.describe(unused)}.")
        if waiting := sum(mark.is_waiting for student in students for mark in student.written):
            told.append(f"Written answers with no mark yet, which count as 0 for now: {waiting}.")
        books = filter(Path.exists, map(self.path.with_suffix, (".xlsx", ".xls", ".ods", ".numbers")))
        return told + [f"Marks in {book.name} are not read. Save it as {self.path.name}." for book in books]

    def save(self) -> list[str]:
        """Every mark that a run has seen stays in a numbered copy, whatever is saved over this table later."""
        for row in self.rows:
            for name in ("student", "question", "answer"):  # some spreadsheets drop the apostrophe
                self.set(row, name, as_text(self.get(row, name)))
        rows = [row.cells for row in [*self.above, self.header, *self.rows]]
        return save(self.path, csv_bytes(rows, self.delimiter), always_copy=any(map(self.mark, self.rows)))
