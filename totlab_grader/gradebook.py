"""The gradebook that Canvas or Moodle exported: the row and column for each total. No other byte of it changes."""

import re
import unicodedata
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from totlab.errors import InputError
from totlab.support.files import read_bytes

from .exercises import ExerciseSet
from .tables import Row, Table, alphanumeric, number, plain, plain_name

MOODLE_FOLDER = re.compile(r"(?is)(?P<name>.*?)_(?P<id>[0-9]{1,20})_assignsubmission_[a-z]+_?(?P<rest>.*)")
ASSIGNMENT = re.compile(r"(?s)(?P<name>.*?)\s*[(（](?P<id>[0-9]+)[)）]\s*")
MOODLE_COLUMNS = ["Identifier", "Grade", "Maximum Grade"]
NAMES = ["Student", "Full name", "LastName", "FirstName"]
LOGINS = ["SIS Login ID", "SIS User ID", "Email address", "ID number", "Username"]
EXPORTS = """Give Canvas's gradebook, or Moodle's grading worksheet for the assignment (not Moodle's gradebook).
A worksheet in another language cannot be read: set your Moodle to English, for the export and for the import."""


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


def latin_words(name: str) -> list[str]:
    return re.findall("[a-z]{2,}", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower())


def with_cell(text: str, delimiter: str, column: int, value: str) -> str:
    """A row's text with one cell replaced, and the quoting and spacing of the others as they were."""
    row, between = text.rstrip("\r\n\x1a"), re.escape(delimiter)
    cells = re.findall(rf'((?: *"(?:[^"]|"")*")?[^{between}]*){between}', row + delimiter)
    cells += [""] * (column + 1 - len(cells))
    cells[column] = f'"{value}"' if delimiter in value else value
    return delimiter.join(cells) + text[len(row) :]


class Gradebook(Table):
    def __init__(self, path: Path) -> None:
        super().__init__(path, read_bytes(path), ["ID", *MOODLE_COLUMNS, *NAMES, *LOGINS])
        self.kind = "moodle" if self.has("Identifier") or self.has("Maximum Grade") else "canvas"
        for name in MOODLE_COLUMNS if self.kind == "moodle" else ["ID"]:
            self.column(name, EXPORTS)
        headings = enumerate(map(ASSIGNMENT.fullmatch, self.header.cells))
        self.assignments = {place: found for place, found in headings if found and self.kind == "canvas"}
        if self.kind == "canvas" and not self.assignments:
            raise InputError(f"{path} has no assignment column, which is named like 'Sheet 1 (12345)'. {EXPORTS}")
        self.people = [row for row in self.rows if self.id_of(row)]
        self.possible = [row for row in self.rows if "pointspossible" in map(alphanumeric, row.cells)]
        self.by_id, self.by_name = defaultdict(list), defaultdict(list)
        for row in self.people + self.possible:
            if any(map(plain, row.cells[len(self.names) :])):
                raise self.error(row, "the row has more cells than the header")
            self.by_id[self.id_of(row)].append(row)
            for name in {self.id_of(row), self.name_of(row), *(self.get(row, column) for column in LOGINS)}:
                self.by_name[plain_name(name)].append(row)

    def id_of(self, row: Row) -> str:
        return plain_name(re.sub(r"^\D*", "", self.get(row, "Identifier" if self.kind == "moodle" else "ID")))

    def name_of(self, row: Row) -> str:
        return ", ".join(filter(None, (self.get(row, column).strip() for column in NAMES)))

    def label(self, row: Row) -> str:
        return f"{self.name_of(row)} ({self.id_of(row)})".strip()

    def knows(self, who: Who) -> bool:
        """Is a folder named for a row? Does a name from Canvas, which runs words together, bear out its id?"""
        if not who.id:
            return bool(self.by_name[plain_name(who.name)])
        theirs = "".join(latin_words(who.name))
        names = [latin_words(self.name_of(row)) for row in self.by_id[who.id] if self.kind == who.kind]
        return any(any(word in theirs for word in words) or not (words or theirs) for words in names)

    def rows_of(self, who: Who) -> list[Row]:
        if who.kind == self.kind == "moodle":
            return self.moodle_rows(who)
        if who.id:
            return self.by_id[plain_name(who.id)] if who.kind == self.kind else []
        if len(set(map(self.id_of, rows := self.by_name[plain_name(who.name)]))) > 1:
            names = " or ".join(map(self.label, rows))
            raise InputError(f"{who.name} could be {names}. Name the folder by an id, or leave it out with --ignore.")
        return rows

    def moodle_rows(self, who: Who) -> list[Row]:
        """A team's folder has the group's name and id, and that id may be some participant's too."""
        team = [row for row in self.people if alphanumeric(self.get(row, "Group")) == (alphanumeric(who.name) or None)]
        spellings = [sorted(alphanumeric(name)) for name in (who.name, who.name.partition("-")[2])]  # in any order
        for row in self.by_id[plain_name(who.id)]:
            is_hidden = not self.name_of(row) and (who.name.startswith("Participant") or not self.has("Group"))
            agrees = is_hidden or sorted(alphanumeric(self.name_of(row))) in filter(None, spellings)
            if (agrees and team and row not in team) or (not agrees and not team):
                advice = "Give --gradebook this assignment's worksheet (with Group, for teams), or --ignore that folder"
                raise self.error(row, f"it is {self.label(row)}, but the download has {who.label}. {advice}")
        return team or self.by_id[plain_name(who.id)]

    def require_match(self, people: list[Who]) -> None:
        owners: dict[Row, Who] = {}
        for who in people:
            for row in (row for row in self.rows_of(who) if owners.setdefault(row, who) != who):
                raise self.error(row, f"{owners[row].label} and {who.label} both fit it. Leave one out with --ignore")
        if not owners:
            advice = "Is it the export of the same assignment? An anonymous download from Canvas cannot be matched."
            raise InputError(f"No student in the download is in {self.path}. {advice}")

    def maximum_cell(self, column: int) -> str:
        rows, place = (self.people, self.column("Maximum Grade")) if self.kind == "moodle" else (self.possible, column)
        return self.get(rows[0], place).strip() if rows else ""

    def maximum(self, column: int) -> float:
        if (maximum := number(cell := self.maximum_cell(column))) is None:
            advice = "It must be graded in points, and exported in English with Points Possible or Maximum Grade"
            raise InputError(f"The assignment's maximum in {self.path} is {cell!r}, and not a number. {advice}.")
        return maximum

    def enter(self, row: Row, column: int, points: float) -> list[str]:
        """Change one cell, in memory. Return what the instructor should be told."""
        told, maximum = [], self.maximum(column)
        if self.kind == "moodle" and maximum and round(points, 2) > maximum:
            told.append(f"{self.label(row)} earned {points:g}, and gets {maximum:g}: Moodle would skip a higher grade.")
            points = maximum
        before, now = self.get(row, column).strip(), f"{round(points, 2):g}"
        if "," in self.maximum_cell(column) or (self.delimiter == ";" and "." not in self.maximum_cell(column)):
            now = now.replace(".", ",")
        if number(before) == number(now):
            return told
        if plain(self.get(row, "Grade can be changed")) == "no":
            return [f"{self.label(row)} is locked, and was left. The total is {now}."]
        if before not in ("", "-") and number(before) is None:
            return [f"{self.label(row)} is {before!r}, and was left. The total is {now}."]
        row.text = with_cell(row.text, self.delimiter, column, now)
        return told if number(before) is None else [*told, f"{self.label(row)} had {before}, and now has {now}."]

    def as_bytes(self) -> bytes:
        return "".join(row.text for row in [*self.above, self.header, *self.rows]).encode(self.encoding)


def number_in(title: str) -> str | None:
    """The number in "Sheet 1" or "Exercises 01". "Week 1" and "Sheets 1-3" may be about other sets."""
    found = re.fullmatch(r"\D*\b(?:sheet|exercises?)\W*0*(\d+)\D*", plain(title).replace("_", " "))
    return found[1] if found else None


def is_named_for(title: str, exercises: ExerciseSet) -> bool:
    """By its number, or by its name, as in "01 input output" or "Capstone"."""
    if found := number_in(title):
        return exercises.is_called(found)
    has_name = alphanumeric(exercises.name) in alphanumeric(title) and len(re.findall(r"\d+", title)) <= 1
    return has_name or alphanumeric(title) == alphanumeric(exercises.name.partition("_")[2])


def choose_columns(
    book: Gradebook, begun: dict[ExerciseSet, set[Who]], named: bool, title: str, graded_before: set[str]
) -> dict[int, list[ExerciseSet]]:
    """Each column to fill, with the sets that count in it.

    `begun` has the students of each set in question. The instructor may have `named` the sets, and a column's `title`.
    """
    sets, last, everyone = list(begun), list(begun)[-1], set().union(*begun.values())
    counts = ", ".join(f"{len(students)} began {exercises.name}" for exercises, students in begun.items())
    which_sets = InputError(f"Name the exercises that count this week, with --only. Of the students, {counts}.")
    headings = {i: h for i, h in book.assignments.items() if not title or plain(title) in map(plain, h.group(0, 1, 2))}
    marked = {i for i in headings for row in book.people if number(book.get(row, i)) is not None}
    fitting = {one: [i for i, heading in headings.items() if is_named_for(heading["name"], one)] for one in sets}
    own = {exercises: places[0] for exercises, places in fitting.items() if len(places) == 1}
    if (named and len(set(own.values())) == len(sets)) or (not named and title and own and len(headings) == 1):
        return {place: [exercises] for exercises, place in own.items()}
    if not named and not title and last in own:  # the last set is this week's, unless it may be work ahead
        if len(begun[last]) < max(len(everyone) / 2, *map(len, begun.values())):
            raise which_sets
        return {i: [one] for one, i in own.items() if one == last or (begun[one] == begun[last] and i not in marked)}

    if book.kind == "canvas" and len(headings) != 1:
        choices = ", ".join(repr(heading[0]) for heading in book.assignments.values())
        raise InputError(f"Name one column of {book.path} to fill, with --column. Choose from {choices}.")
    column = book.column(title or "Grade") if book.kind == "moodle" else min(headings)
    if headings and not title and not (named and own) and (own or marked or number_in(headings[column]["name"])):
        problem = f"The only assignment in {book.path} is {headings[column][0]!r}, and the work is for {last.name}"
        raise InputError(f"{problem}. Export the gradebook again, or confirm that column with --column.")
    # Several sets share one column only if its maximum, the submissions and the earlier runs all say so.
    fits = book.maximum(column) == sum(exercises.points for exercises in sets)
    most_have_all = 2 * len(set.intersection(*begun.values())) > len(everyone)
    graded_apart = len({graded_before.isdisjoint(map(one.column, one.of("written"))) for one in sets}) > 1
    if sets[1:] and not named and (not fits or not most_have_all or graded_apart):
        raise which_sets
    return {column: sets}
