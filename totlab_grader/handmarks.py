"""The table in which an instructor marks the written answers.

It is edited and never rebuilt. No row is removed or moved, and only totlab's own columns are set: never `points`,
`comment` or a column of the instructor's. So a mistake in matching rows to students cannot destroy a mark.
"""

import re
import unicodedata
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

from .download_names import MOODLE_FOLDER
from .exercises import Cell, ExerciseSet
from .submissions import Mark, Student, Who
from .tables import Row, Table, alphanumeric, as_text, csv_bytes, listed, number, plain, plain_name, save

FORMAT = "marks-2"
COLUMNS = ["student", "question", "answer", "points", "max_points"]  # and from version 2:
COLUMNS += ["comment", "totlab_flag", "totlab_key", "totlab_format"]
KEY_SHAPE = re.compile(r"(?P<student>(?:folder|canvas|moodle)-[0-9a-f]{12})-(?P<fingerprint>[0-9a-f]{8})")
CHANGED = "The answer has changed since it was marked. It was:"
OLD_CAPSTONE = "11_capstone"  # one question of 10 points, in tables from before the capstone had its own notebook


def fingerprint(text: str) -> str:
    """Of what is left of an answer after a trip through a spreadsheet."""
    gist = " ".join(unicodedata.normalize("NFC", text).lstrip("' \t\r\n").split())
    return sha256(gist.encode()).hexdigest()[:8]


def plain_question(name: str) -> str:
    """A part of the capstone is the same question whether or not its notebook has the number 17."""
    return plain(name).replace("17_capstone_", "capstone_")


class MarksTable(Table):
    def __init__(self, path: Path) -> None:
        super().__init__(path, path.read_bytes() if path.exists() else csv_bytes([COLUMNS]), COLUMNS)
        for name in ("student", "question", "points"):
            self.column(name)
        for row in self.rows:
            self.require_sound(row)
        width = max(len(row.cells) for row in [self.header, *self.rows])
        self.header.cells += [""] * (width - len(self.names)) + [name for name in COLUMNS if not self.has(name)]
        self.names = list(map(alphanumeric, self.header.cells))

    def require_sound(self, row: Row) -> None:
        version = plain(self.get(row, "totlab_format"))
        if version.startswith("marks-") and version != FORMAT:
            raise self.error(row, f"its format is {version}, and this totlab knows {FORMAT}. Upgrade totlab")
        if self.key(row):
            if self.mark(row) and not self.question(row):
                raise self.error(row, "it has a mark and no question")
        elif any(KEY_SHAPE.fullmatch(plain(cell)) for cell in row.cells):
            raise self.error(row, "its cells have shifted, so they are not under their own headings")
        elif self.mark(row) and self.overflows(row):
            raise self.error(row, "it has more cells than the header. Name the last column, or quote a mark like 0,5")
        elif self.mark(row) and self.question(row) and plain(self.get(row, "totlab_key")) not in ("", "totlab_key"):
            raise self.error(row, "its totlab_key is damaged. Empty that cell, and the row will be matched by name")

    def mark(self, row: Row) -> str:
        return plain(self.get(row, "points")).replace(",", ".")

    def question(self, row: Row) -> str:
        return plain_question(self.get(row, "question"))

    def key(self, row: Row) -> re.Match[str] | None:
        return KEY_SHAPE.fullmatch(plain(self.get(row, "totlab_key")))

    def describe(self, rows: list[Row]) -> str:
        return listed([f"{self.get(row, 'student')} on {self.get(row, 'question')}" for row in rows])

    def holds(self, row: Row, answer: str) -> bool:
        """Is this the answer that the row was written with? A spreadsheet may have cut a long one."""
        if key := self.key(row):
            return key["fingerprint"] == fingerprint(answer)
        return fingerprint(self.get(row, "answer").lstrip("'")[:10_000]) == fingerprint(answer.lstrip("'")[:10_000])

    def with_capstone(self, exercises: ExerciseSet) -> ExerciseSet:
        """A term that marked the capstone in exercises 11 still has it there."""
        report = Cell("Capstone report", False, "capstone", "written", 10)
        if not any(self.mark(row) and self.question(row) == exercises.column(report) for row in self.rows):
            return exercises
        cells = (*exercises.without(["capstone"]).cells, Cell("Capstone question", False), report)
        return exercises._replace(cells=cells)

    def match(self, students: list[Student]) -> dict[tuple[Who, str], Row]:
        """The row for each student and question. Of two rows, the one with a mark counts."""
        by_key = {student.who.key: student.who for student in students}
        by_name = defaultdict(list)
        for student in students:
            for name in {plain_name(student.who.label), plain_name(student.who.name)}:
                by_name[name].append(student)
        questions = {OLD_CAPSTONE, *(plain_question(mark.column) for mark in students[0].written)}
        wanted = [row for row in self.rows if self.question(row) in questions]
        rows: dict[tuple[Who, str], Row] = {}
        for row in sorted(wanted, key=lambda row: not self.mark(row)):
            if who := self.owner(row, by_key, by_name[plain_name(self.get(row, "student"))]):
                first = rows.setdefault((who, self.question(row)), row)
                if self.mark(row) not in ("", self.mark(first)):
                    raise self.error(row, f"line {first.line} has another mark for {self.describe([first])}. Keep one")
        return rows

    def owner(self, row: Row, by_key: dict[str, Who], namesakes: list[Student]) -> Who | None:
        """A row's student: by its key, or by its name if it has no key."""
        name = self.get(row, "student")
        if key := self.key(row):
            who = by_key.get(key["student"])
            if who and namesakes and who not in [student.who for student in namesakes]:
                advice = "Were only some columns sorted? If the name is right, empty the row's totlab_key"
                raise self.error(row, f"it has the key of {who.label}. {advice}")
            return who
        if folder := MOODLE_FOLDER.fullmatch(name):  # as version 1 has it
            return by_key.get(Who("", "moodle", folder["id"]).key)
        # Names such as 123 and 00123 look the same once saved, so the answer is asked first, then the exact name.
        authors = [one for one in namesakes if any(self.holds(row, mark.answer or "") for mark in one.written)]
        people = [student.who for student in authors or namesakes]
        people = [who for who in people if as_text(who.label) == name] or people
        if len(people) > 1 and self.mark(row):
            raise self.error(row, f"it could be for {listed([who.label for who in people])}. Write one of those")
        return people[0] if len(people) == 1 else None

    def refresh(self, row: Row, who: Who, mark: Mark) -> None:
        """Set totlab's own columns. With nothing handed in, the row keeps the answer that it has."""
        key = self.key(row)
        seen = key["fingerprint"] if key else fingerprint(self.get(row, "answer"))
        if mark.answer is not None:
            flag = self.get(row, "totlab_flag")
            if self.mark(row) and not self.holds(row, mark.answer) and CHANGED not in flag:
                self.set(row, "totlab_flag", as_text(f"{flag} {CHANGED} {self.get(row, 'answer')}".strip()))
            self.set(row, "answer", mark.answer)
            seen = fingerprint(mark.answer)
        self.set(row, "student", who.label)
        self.set(row, "question", mark.column)
        self.set(row, "max_points", f"{mark.out_of:g}")
        self.set(row, "totlab_key", f"{who.key}-{seen}")
        self.set(row, "totlab_format", FORMAT)

    def read(self, row: Row, student: Student, mark: Mark) -> None:
        points = number(self.mark(row) or "0")
        mark.points = points or 0
        mark.reason = self.get(row, "comment").strip()
        mark.is_waiting = bool(mark.answer) and not self.mark(row)
        given = f"{self.describe([row])} has the mark {self.get(row, 'points')!r}"
        if points is None or points > 2 * mark.out_of:  # no bonus but a slip: 5 for 0.5, or 1/2 saved as a date
            student.doubts.append(
                f"{given}, which is not a number from 0 to {mark.out_of:g}. Correct {self.path.name}."
            )
        elif points > mark.out_of:
            print(f"{given}, which is over {mark.out_of:g}. It counts as a bonus.")

    def update(self, students: list[Student]) -> None:
        """Bring the answers into the table, in memory, and the marks out."""
        rows = self.match(students)
        for student in students:
            for mark in student.written:
                row = rows.setdefault((student.who, plain_question(mark.column)), Row([]))
                if not row.cells:
                    self.rows.append(row)
                self.refresh(row, student.who, mark)
                self.read(row, student, mark)
            self.carry_capstone(student, rows)
        questions = {question for _, question in rows}
        used = set(rows.values())
        marked = [row for row in self.rows if self.mark(row) and self.question(row) in questions]
        if flagged := [row for row in marked if row in used and plain(self.get(row, "totlab_flag"))]:
            print(f"These marks count, but read their totlab_flag, and then empty it: {self.describe(flagged)}.")
        if unused := [row for row in marked if row not in used]:
            print(f"These marks are kept, but match no answer in this run: {self.describe(unused)}.")
        waiting = sum(mark.is_waiting for student in students for mark in student.written)
        if waiting:
            print(f"Written answers with no mark yet, which count as 0 for now: {waiting}.")
        for book in map(self.path.with_suffix, (".xlsx", ".xls", ".ods", ".numbers")):
            if book.exists():
                print(f"Marks in {book.name} are not read. Save it as {self.path.name}.")

    def carry_capstone(self, student: Student, rows: dict[tuple[Who, str], Row]) -> None:
        """A mark for the capstone as one question is its total, until one of its parts is marked."""
        earlier = rows.get((student.who, OLD_CAPSTONE), Row([]))
        parts = [mark for mark in student.written if plain_question(mark.column).startswith("capstone_")]
        has_new_marks = any(self.mark(rows[student.who, plain_question(part.column)]) for part in parts)
        if parts and self.mark(earlier) and not has_new_marks:
            whole = Mark(parts[0].column, 10)
            others = [mark for mark in student.written if mark not in parts and mark.column != OLD_CAPSTONE]
            student.written = [*others, whole]
            self.read(earlier, student, whole)
            print(f"{self.describe([earlier])} counts as the whole capstone.")

    def save(self) -> None:
        for row in self.rows:
            for name in ("student", "question", "answer"):  # some spreadsheets drop the apostrophe
                self.set(row, name, as_text(self.get(row, name)))
        rows = [row.cells for row in [*self.above, self.header, *self.rows]]
        # Every mark that a run has seen stays in a numbered copy, whatever is saved over this table later.
        save(self.path, csv_bytes(rows, self.delimiter), always_copy=any(map(self.mark, self.rows)))
