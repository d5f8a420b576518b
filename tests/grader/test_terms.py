"""Random terms, in which the true marks are known. Every run writes only those, or stops and names an option."""

import json
import os
import random
import re
import shutil
from argparse import ArgumentParser
from collections import Counter
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import pytest
from classes import path_in, respell, table, unpacked, without_kernels, zipped  # noqa: F401

from totlab import InputError
from totlab.cli.grade import add_to
from totlab_grader import reports
from totlab_grader.grading import grade

WEEKS = (1, 2, 3)
PARSER = add_to(ArgumentParser().add_subparsers())
POINTS = {"first": 2, "second": 3, "third": 4}
NAMES = ["Student One", "Student One", "학생 둘", "Kim 2", "O'Neill Lee", "Park 101", "=Four"]
FILE_NAMES = ["0{}_work.ipynb", "homework.ipynb", "01_work.ipynb", "20260001_hw.ipynb", "HW_1_2.IPYNB"]
BLANK = "# YOUR CODE HERE\n    raise NotImplementedError()"
WRITTEN, RESULT = Path("grades-written.csv"), Path("grades-gradebook.csv")


def cells(week, bodies, answer):
    def cell(kind, source, **marks):
        return {"cell_type": kind, "source": source, "metadata": {"nbgrader": marks} if marks else {}}

    found = [cell("markdown", f"# Exercises {week}")]
    for (name, points), body in zip(POINTS.items(), bodies):
        name = f"{name}_{week}"
        found.append(cell("code", f"def {name}():\n    {body}", grade_id=name, solution=True))
        found.append(cell("code", f"check_{name}({name})", grade_id=f"check_{name}", grade=True, points=points))
    written = cell("markdown", answer, grade_id=f"why_{week}", grade=True, solution=True, points=1)
    return [*found, cell("markdown", f"Why, in week {week}?"), written]


def saved(found):
    return json.dumps({"cells": found}).encode()


def blank(week):
    return cells(week, [BLANK] * 3, "YOUR ANSWER HERE")


class Author(NamedTuple):
    name: str
    id: int
    members: list[int]  # rows of the gradebook


class Term:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lms = ["canvas", "moodle"][seed % 2]
        self.names = self.random.sample(NAMES, self.random.randint(3, 5))
        self.maximum = self.random.choice([10, 10, 100])
        self.book = {}  # the LMS's own marks, by week and row
        self.uploads = iter(range(5000, 6000))

    def happens(self, probability):
        return self.random.random() < probability

    def attempt(self, week, answer):
        right = [self.happens(0.6) for _ in POINTS]
        bodies = ["return 1" if is_right else "return 'WRONG'" for is_right in right]
        return cells(week, bodies, answer), sum(points * is_right for points, is_right in zip(POINTS.values(), right))

    def authors(self, week):
        """Moodle has new ids for each assignment, and a team's id may be a participant's."""
        rows = range(len(self.names))
        self.ids = [(100 if self.lms == "canvas" else 100 * week) + 1 + row for row in rows]
        self.teams = [f"Team {'AB'[row % 2]}" for row in rows] if self.lms == "moodle" and self.happens(0.3) else []
        if self.teams:
            return [Author(f"Team {'AB'[i]}", self.ids[1 - i], list(rows[i::2])) for i in (0, 1)]
        spell = (lambda name: re.sub(r"\W", "", re.sub(r" (?=\d)", "_", name.lower()))) if self.lms == "canvas" else str
        return [Author(spell(self.names[row]), self.ids[row], [row]) for row in rows]

    def work(self, week, author):
        """An author's files, oldest first, and their true points for code. `unusual` gets what may stop a run."""
        found, points = self.attempt(week, f"Answer {week} {author.id}")
        other = self.random.choice([number for number in WEEKS if number != week])
        if self.happens(0.2):
            found += self.attempt(other, "")[0][1:3]  # an exercise, pasted in with its check
        if self.happens(0.1):
            found = [cell | {"metadata": {}} for cell in found]
        files = [saved(found)]
        if self.happens(0.15):
            files.insert(0, saved(cells(week, ["return 'WRONG'", BLANK, BLANK], "A draft.")))
        if self.happens(0.1):  # as complete as the last, and told from it only by Canvas's file ids
            files.insert(0, saved(self.attempt(week, "An earlier try.")[0]))
            self.unusual |= {"repeat"} if self.lms == "moodle" else set()
        files += files[-1:] * self.happens(0.1)
        if self.has_work and self.happens(0.2):
            files, points = self.random.choice([[], [saved(blank(week))], [b"{"]]), None
        self.has_work = True
        files += [saved(blank(number)) for number in WEEKS if self.happens(0.15)]
        if self.happens(0.2 if other < week else 0.05):
            files.append(saved(self.attempt(other, "A stray.")[0]))
            self.unusual |= {"stray"} if self.lms == "moodle" or other > week or points is None else set()
        return files, points

    def download(self, week):
        self.unusual, self.has_work, self.points, self.drafts, download = set(), False, {}, [], {}
        for author in self.authors(week):
            files, points = self.work(week, author)
            self.points |= {row: (author, points) for row in author.members if points is not None}
            name = author.name + "_LATE" * (self.lms == "canvas" and self.happens(0.2))
            for i, data in enumerate(files):
                file = self.random.choice(FILE_NAMES).format(week)
                if self.happens(0.2):
                    file, data = "work.zip", zipped({f"my work/{file}": data})
                file = file if self.lms == "canvas" else f"try{i}/{file}"
                download[path_in(self.lms, name, author.id, file, next(self.uploads))] = data
                self.drafts += [f"{name} ({author.id})/try{i}"] if self.is_earlier_try(data) else []
        Path("in.zip").write_bytes(zipped(download))

    def is_earlier_try(self, data):
        if data.startswith(b"PK"):
            with ZipFile(BytesIO(data)) as archive:
                data = archive.read(archive.namelist()[0])
        return b"An earlier try." in data

    def export(self, week):
        if self.lms == "canvas":
            lines = ["Student,ID,Sheet 1 (1),Sheet 2 (2),Sheet 3 (3)", "Points Possible," + f",{self.maximum}" * 3]
            for row, name in enumerate(self.names):
                lines.append(",".join([name, str(self.ids[row]), *(self.book.get((n, row), "") for n in WEEKS)]))
        else:
            lines = ["Identifier,Full name,Grade,Maximum Grade" + ",Group" * bool(self.teams)]
            for row, name in enumerate(self.names):
                grade = [self.book.get((week, row), ""), str(self.maximum), *self.teams[row : row + 1]]
                lines.append(",".join([f"Participant {self.ids[row]}", name, *grade]))
        Path("book.csv").write_text("\n".join(lines), "utf-8")

    def grade(self, week, by_hand):
        """Run the weekly command, and if it stops, run it as it says. Then check every cell, and import them."""
        self.export(week)
        RESULT.unlink(missing_ok=True)
        command = ["in.zip", "--gradebook", "book.csv", "--source", "../key"]
        try:
            grade(PARSER.parse_args(command))
            stopped = False
        except InputError as error:
            stopped = True
            assert self.unusual and not RESULT.exists() and re.search("with --(only|ignore)", str(error)), error
            grade(PARSER.parse_args([*command, f"--only={week}", *(f"--ignore={draft}" for draft in self.drafts)]))
        for row, (author, points) in self.points.items():
            self.book[week, row] = f"{(points + by_hand.get(author.id, 0)) * self.maximum / 10:g}"
        self.export(week)
        assert table(RESULT) == table(Path("book.csv"))
        return "stopped" if stopped else "graded"

    def mark(self, week):
        """Mark by reading the answers, so that a mark in another student's row would show."""
        by_hand = {}

        def fill(rows):
            for row in rows:
                if row["answer"].startswith(f"Answer {week} "):
                    row["points"] = by_hand[int(row["answer"].split()[2])] = self.random.choice([0.25, 0.5, 1])
            return self.random.sample(rows, len(rows))

        respell(WRITTEN, fill, self.random.choice(",;\t"))
        return by_hand

    def play(self):
        for week in WEEKS:
            self.download(week)
            yield self.grade(week, {})
            if self.happens(0.25):
                yield self.grade(week, self.mark(week))


@pytest.mark.parametrize("seeds", [range(100), pytest.param(range(100, 400), marks=pytest.mark.slow)])
def test_every_run_writes_the_true_marks_or_stops_and_ordinary_weeks_never_stop(run, tmp_path, monkeypatch, seeds):
    monkeypatch.setattr(reports, "save_for_each", lambda *_: None)
    unpacked(Path("key"), {f"0{week}_work.ipynb": saved(cells(week, ["return 2"] * 3, "Because.")) for week in WEEKS})
    outcomes = Counter()
    for seed in seeds:
        (tmp_path / "term").mkdir()
        os.chdir(tmp_path / "term")
        try:
            outcomes.update(Term(seed).play())
        except AssertionError as error:
            raise AssertionError(f"in term {seed}") from error
        shutil.rmtree(tmp_path / "term")
    assert outcomes["graded"] > outcomes["stopped"] > 20
