"""The gradebook that Canvas or Moodle exported: the row and column for each total, and the file to import."""

import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

from totlab.errors import InputError
from totlab.support.files import read_bytes

from .exercises import ExerciseSet, sets_in_title
from .submissions import Student, Who
from .tables import Row, Table, alphanumeric, number, plain, plain_name

REQUIRED = {"canvas": ["ID"], "moodle": ["Identifier", "Grade", "Maximum Grade"]}  # the first has the student's id
NAMES = ["Student", "Full name", "LastName", "FirstName"]
LOGINS = ["SIS Login ID", "SIS User ID", "Email address", "ID number", "Username"]
IDENTIFYING = ["ID", *NAMES, *LOGINS, "Integration ID", "Root Account", "Section"]
EXPORTS = """Give Canvas's gradebook, or Moodle's grading worksheet for the assignment (not Moodle's gradebook).
A worksheet in another language cannot be read: set your Moodle to English, for the export and for the import."""


def latin_words(name: str) -> list[str]:
    return re.findall("[a-z]{2,}", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower())


def names_agree(in_download: Who, in_book: Who) -> bool:
    if in_download.kind == "canvas":  # which runs a name's words together, and may drop what is not Latin
        theirs = "".join(latin_words(in_download.name))
        words = latin_words(in_book.name)
        return any(word in theirs for word in words) or not (words or theirs)
    # Moodle may put the words in another order, or a group's name and a hyphen before them.
    spellings = [in_download.name, in_download.name.partition("-")[2] or in_download.name]
    return any(sorted(alphanumeric(name)) == sorted(alphanumeric(in_book.name)) for name in spellings)


class Gradebook(Table):
    def __init__(self, path: Path) -> None:
        super().__init__(path, read_bytes(path), IDENTIFYING + REQUIRED["moodle"])
        self.kind = "moodle" if self.has("Identifier") or self.has("Maximum Grade") else "canvas"
        for name in REQUIRED[self.kind]:
            self.column(name, EXPORTS)
        headings = [
            re.fullmatch(r"(?s)(?P<title>.*?)\s*[(（](?P<id>[0-9]+)[)）]\s*", cell) for cell in self.header.cells
        ]
        self.assignments = {column: heading for column, heading in enumerate(headings) if heading}
        if self.kind == "canvas" and not self.assignments:
            raise InputError(f"{path} has no assignment column, which is named like 'Sheet 1 (12345)'. {EXPORTS}")
        self.people = {row: who for row in self.rows if (who := self.person(row)).id}
        self.points_possible = [row for row in self.rows if "pointspossible" in map(alphanumeric, row.cells)]
        for row in filter(self.overflows, [*self.people, *self.points_possible]):
            raise self.error(row, "the row has more cells than the header")
        self.index = defaultdict(list)  # rows, by each way in which a download may name them
        for row, who in self.people.items():
            self.index[self.kind, who.id].append(row)
            self.index["team", alphanumeric(self.get(row, "Group"))].append(row)
            logins = [self.get(row, column) for column in LOGINS]
            for name in set(map(plain_name, [who.id, who.name, *logins])):
                self.index["folder", name].append(row)
        self.entered: dict[tuple[Row, int], str] = {}

    def person(self, row: Row) -> Who:
        names = [self.get(row, column).strip() for column in NAMES]
        digits = re.sub(r"^\D*", "", self.get(row, REQUIRED[self.kind][0]))  # Moodle writes "Participant 123"
        return Who(", ".join(filter(None, names)), self.kind, plain_name(digits))

    def candidates(self, who: Who) -> list[Row]:
        return self.index[who.kind, plain_name(who.id or who.name)]

    def confirms(self, who: Who) -> bool:
        return any(names_agree(who, self.people[row]) for row in self.candidates(who))

    def rows_of(self, who: Who) -> list[Row]:
        rows = self.candidates(who)
        people = {self.people[row] for row in rows}
        labels = " or ".join(sorted(person.label for person in people))
        if who.kind == "folder" and len(people) > 1:
            raise InputError(f"They could be {labels}. Name the folder by an id, or leave it out with --ignore.")
        if who.kind != "moodle":
            return rows
        # A team's folder has the group's name and id, and that id may be some participant's too.
        team = self.index["team", alphanumeric(who.name)] if alphanumeric(who.name) else []
        may_be_anonymous = who.name.startswith("Participant") or not self.has("Group")
        fits = any(names_agree(who, person) if person.name else may_be_anonymous for person in people)
        if team and (not fits or set(rows) <= set(team)):
            return team
        if not team and (fits or not rows):
            return rows
        raise InputError(
            f"In the worksheet it is {labels}, but the download has {who.label}. "
            "Give --gradebook this assignment's worksheet (with Group, for teams), or rename or --ignore that folder."
        )

    def match(self, students: list[Student]) -> dict[Student, list[Row]]:
        """The rows of each student who is certain to be in them."""
        rows = {}
        for student in students:
            try:
                rows[student] = self.rows_of(student.who)
            except InputError as error:
                student.doubts.append(str(error))
        if not any(rows.values()):
            raise InputError(
                f"No student in the download is in {self.path}. Is it the export of the same assignment? "
                f"An anonymous download from Canvas cannot be matched. {' '.join(students[0].doubts)}"
            )
        claims = Counter(row for theirs in rows.values() for row in theirs)
        for student in students:
            if shared := [row for row in rows.get(student, []) if claims[row] > 1]:
                student.doubts.append(f"Another folder fits {self.people[shared[0]].label} too. --ignore one of them.")
                del rows[student]
        return rows

    def columns_for(self, sets: list[ExerciseSet], key: list[ExerciseSet], name: str) -> dict[int, list[ExerciseSet]]:
        """Each column to fill, with the sets that count in it. The instructor may have given a column's `name`."""
        if self.kind == "moodle":
            return {self.column("Grade"): sets}
        columns = {}
        for column, heading in self.assignments.items():
            counted = sets if name else sets_in_title(heading["title"], key)
            is_meant = not name or plain(name) in map(plain, [heading[0], heading["title"], heading["id"]])
            if is_meant and counted and set(counted) <= set(sets):
                columns[column] = counted
        if sorted(one for counted in columns.values() for one in counted) != sets:  # each must count exactly once
            choices = ", ".join(repr(heading[0]) for heading in self.assignments.values())
            raise InputError(f"Name one column of {self.path} to fill, with --column. Choose from {choices}.")
        return columns

    def maximum(self, column: int) -> str:
        """The most points for a column, as the export spells that number."""
        if self.kind == "moodle":
            cells = [self.get(row, "Maximum Grade") for row in self.people]
        else:
            cells = [self.get(row, column) for row in self.points_possible]
        cell = cells[0] if cells else ""
        if number(cell) is None:
            raise InputError(
                f"The assignment's maximum in {self.path} is {cell!r}, and not a number. "
                "It must be graded in points, and exported in English with Points Possible or Maximum Grade."
            )
        return cell

    def fill(self, column: int, maximum: str, sets: list[ExerciseSet], rows: dict[Student, list[Row]]) -> None:
        """Enter the totals, in memory. The cell of anyone with none of the sets, or with a doubt, stays as it is."""
        ours = sum(exercises.points for exercises in sets)
        theirs = number(maximum) or ours
        scaled = "" if theirs == ours else f", scaled to the gradebook's {theirs:g}"
        names = ", ".join(exercises.name for exercises in sets)
        print(f"In the gradebook, {self.header.cells[column]!r} has {names}, out of {ours:g}{scaled}.")
        counted = {exercises.column(cell) for exercises in sets for cell in exercises.cells}
        left = dict(self.people)
        for student in rows:
            if not rows[student]:
                print(f"  {student.who.label} was graded, but is not in the gradebook.")
            elif not student.doubts and not student.work.keys().isdisjoint(sets):
                points = sum(mark.points for mark in student.marks if mark.column in counted)
                for row in rows[student]:
                    self.enter(row, column, round(points * theirs / ours, 2), maximum)
                    del left[row]
        if left:
            print(f"  Left as they were, with no total: {'; '.join(who.label for who in left.values())}.")

    def enter(self, row: Row, column: int, points: float, maximum: str) -> None:
        label = self.people[row].label
        limit = number(maximum)
        if self.kind == "moodle" and limit and points > limit:
            print(f"  {label} earned {points:g}, and gets {limit:g}: Moodle would skip a higher grade.")
            points = limit
        before = self.get(row, column).strip()
        has_decimal_comma = "," in maximum or (self.delimiter == ";" and "." not in maximum)
        now = f"{points:g}".replace(".", "," if has_decimal_comma else ".")
        if number(before) == points:
            return
        if plain(self.get(row, "Grade can be changed")) == "no":
            print(f"  {label} is locked, and was left. The total is {now}.")
        elif before not in ("", "-") and number(before) is None:
            print(f"  {label} is {before!r}, and was left. The total is {now}.")
        else:
            self.entered[row, column] = f'"{now}"' if self.delimiter in now else now
            if number(before) is not None:
                print(f"  {label} had {before}, and now has {now}.")

    def for_import(self, filled: list[int]) -> bytes:
        """Canvas takes every cell of an import for a new mark, so it gets no assignment but those that were filled."""
        identifying = set(map(alphanumeric, IDENTIFYING))
        kept = [i for i, name in enumerate(self.names) if self.kind == "moodle" or name in identifying or i in filled]
        lines = [row.text for row in self.above]
        # The cells are cut from the row's own text, so their quoting and spacing stay as they were.
        between = re.escape(self.delimiter)
        cell = re.compile(rf'(\ufeff?(?: *"(?:[^"]|"")*")?[^{between}]*){between}')
        for row in [self.header, *self.rows]:
            text = row.text.rstrip("\r\n\x1a")
            cells = cell.findall(text + self.delimiter * len(self.names))
            new_cells = [self.entered.get((row, column), cells[column]) for column in kept]
            lines.append(self.delimiter.join(new_cells) + row.text[len(text) :] if text else row.text)
        return "".join(lines).encode(self.encoding)
