"""The whole command: its refusals, and random terms in which the true marks are known."""

import json
import os
import random
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
from classes import (
    decisions,
    hand_in,
    path_in,
    respell,
    unpacked,
)
from sample_class import table, zipped

from totlab.cli import main
from totlab_grader import grading, reports


def test_a_regrade_has_the_same_seed_and_another_class_has_its_own(run, monkeypatch):
    seeds = []
    monkeypatch.setattr(grading, "mark_class", lambda *arguments: seeds.append(arguments[-1].seed))
    hand_in(Path("class/one"), "01")
    for out in ("grades.csv", "grades.csv", "other.csv"):
        run("class", "--out", out)
    assert seeds[0] == seeds[1] != seeds[2]
    Path("grades-seed.txt").write_text("lost")
    assert "should hold one whole number" in run("class", status=2)


@pytest.mark.parametrize(
    "options, cause",
    [
        (["nowhere"], "no folder"),
        (["class", "--out", "no/such.csv"], "Cannot write"),
        (["class", "--out", "class/one/grades.csv"], "in a student's folder"),
        (["class", "--timeout", "0"], "--timeout"),
        (["class", "--memory", "0"], "--memory"),
        (["class", "--accept", "two"], "no student 'two'"),
        (["class", "--only", "03-01"], "no exercises '03-01'"),
        (["class", "--only", "42"], "no exercises '42'"),
        (["class", "--source", "class"], "test cells"),
        (["class", "--column", "Quiz"], "--column needs --gradebook"),
        (["class", "--gradebook", "grades.csv"], "would replace your own file"),
        (["class"], "one folder for each student"),
    ],
)
def test_bad_input_is_refused_before_any_code_is_run(tmp_path, monkeypatch, capsys, options, cause):
    (tmp_path / "class/one").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert main(["grade", *options]) == 2 and cause in capsys.readouterr().err


WEEKS = {1: [1, 2], 2: [3], 3: [4, 5]}  # the sets of each
SETS = range(1, 6)


POINTS = {"first": 2, "second": 3, "third": 4}


NAMES = ["Student One", "Student One", "학생 둘", "Kim 2", "O'Neill Lee", "Park 101", "=Four"]


FILE_NAMES = ["0{}_work.ipynb", "homework.ipynb", "01_work.ipynb", "20260001_hw.ipynb", "HW_1_2.IPYNB"]


BLANK = "# YOUR CODE HERE\n    raise NotImplementedError()"


WRITTEN = Path("grades-written.csv")
RESULT = Path("grades-gradebook.csv")


def cells(number, bodies, answer):
    def cell(kind, source, **marks):
        return {"cell_type": kind, "source": source, "metadata": {"nbgrader": marks} if marks else {}}

    found = [cell("markdown", f"# Exercises {number}")]
    for (name, points), body in zip(POINTS.items(), bodies):
        name = f"{name}_{number}"
        found.append(cell("code", f"def {name}():\n    {body}", grade_id=name, solution=True))
        found.append(cell("code", f"check_{name}({name})", grade_id=f"check_{name}", grade=True, points=points))
    written = cell("markdown", answer, grade_id=f"why_{number}", grade=True, solution=True, points=1)
    return [*found, cell("markdown", f"Why, in set {number}?"), written]


def saved(found):
    return json.dumps({"cells": found}).encode()


def blank(number):
    return cells(number, [BLANK] * 3, "YOUR ANSWER HERE")


class Author(NamedTuple):
    name: str
    id: int
    members: list[int]  # rows of the gradebook


class Work(NamedTuple):
    files: dict[str, bytes]
    points: dict[int, int]  # the true points for code, for each of the week's sets that was handed in
    is_doubtful: bool


class Term:
    def __init__(self, seed, run):
        self.random = random.Random(seed)
        self.run = run
        self.lms = ["canvas", "moodle"][seed % 2]
        self.names = self.random.sample(NAMES, 3)
        self.maximum = self.random.choice([10, 30, 100])
        self.book = {}  # the LMS's own marks, by week and row
        self.by_hand = {}  # by answer
        self.uploads = iter(range(5000, 6000))

    def happens(self, probability):
        return self.random.random() < probability

    def attempt(self, number, answer):
        right = [self.happens(0.6) for _ in POINTS]
        bodies = ["return 1" if is_right else "return 'WRONG'" for is_right in right]
        return cells(number, bodies, answer), sum(points * ok for points, ok in zip(POINTS.values(), right))

    def authors(self, week):
        """Moodle has new ids for each assignment, and a team's id may be a participant's."""
        rows = range(len(self.names))
        self.ids = [(100 if self.lms == "canvas" else 100 * week) + 1 + row for row in rows]
        self.teams = [f"Team {'AB'[row % 2]}" for row in rows] if self.lms == "moodle" and self.happens(0.3) else []
        if self.teams:
            return [Author(f"Team {'AB'[i]}", self.ids[1 - i], list(rows[i::2])) for i in (0, 1)]
        names = self.names
        if self.lms == "canvas":
            names = [re.sub(r"\W", "", re.sub(r" (?=\d)", "_", name.lower())) for name in names]
        return [Author(names[row], self.ids[row], [row]) for row in rows]

    def work(self, week, author):
        """Late, partial, doubled, blank and damaged work, and work for other weeks."""
        notebooks, points, is_doubtful = [], {}, False
        for number in SETS:
            if number not in WEEKS[week]:
                notebooks += [saved(self.attempt(number, "A stray.")[0])] * self.happens(0.2)
            elif self.happens(0.7):
                found, points[number] = self.attempt(number, f"Answer {number} {author.id}")
                if self.happens(0.2):
                    found += self.attempt(number % 5 + 1, "")[0][1:3]  # an exercise, pasted in with its check
                if self.happens(0.1):
                    found = [cell | {"metadata": {}} for cell in found]
                notebooks += [saved(found)] * self.random.choice([1, 1, 1, 2])
                if self.happens(0.15):
                    notebooks.append(saved(self.attempt(number, "Another try.")[0]))
                    is_doubtful = True
            elif self.happens(0.3):
                notebooks.append(b"{")
                is_doubtful = True
            notebooks += [saved(blank(number))] * self.happens(0.15)
        name = author.name + "_LATE" * (self.lms == "canvas" and self.happens(0.2))
        files = {}
        for i, data in enumerate(self.random.sample(notebooks, len(notebooks))):
            file = self.random.choice(FILE_NAMES).format(week).replace(".", f" v{i}.")
            if self.happens(0.2):
                file, data = f"work{i}.zip", zipped({f"my work/{file}": data})
            files[path_in(self.lms, name, author.id, file, next(self.uploads))] = data
        return Work(files, points, is_doubtful)

    def export(self, week):
        if self.lms == "canvas":
            lines = ["Student,ID,Week 1 (1),Week 2 (2),Week 3 (3)", "Points Possible," + f",{self.maximum}" * 3]
            for row, name in enumerate(self.names):
                lines.append(",".join([name, str(self.ids[row]), *(self.book.get((n, row), "") for n in WEEKS)]))
        else:
            lines = ["Identifier,Full name,Grade,Maximum Grade" + ",Group" * bool(self.teams)]
            for row, name in enumerate(self.names):
                grade = [self.book.get((week, row), ""), str(self.maximum), *self.teams[row : row + 1]]
                lines.append(",".join([f"Participant {self.ids[row]}", name, *grade]))
        Path("book.csv").write_text("\n".join(lines), "utf-8")

    def grade(self, week, works):
        """Grade some authors' work by one command. Each cell must be the true mark, or untouched and listed."""
        Path("in.zip").write_bytes(zipped({name: data for work in works.values() for name, data in work.files.items()}))
        self.export(week)
        only = f"{WEEKS[week][0]}-{WEEKS[week][-1]}"
        told = self.run("in.zip", "--gradebook=book.csv", "--source=../key", f"--only={only}", f"--column={week}")
        column = f"Week {week} ({week})" if self.lms == "canvas" else "Grade"
        rows = table(RESULT)[-len(self.names) :]
        assert self.lms == "moodle" or list(rows[0]) == ["Student", "ID", column]
        expected = [self.book.get((week, row), "") for row in range(len(self.names))]
        left = "".join(re.findall("Left as they were.*", told))
        for author in self.class_list:
            work = works.get(author.id, Work({}, {}, False))
            assert (f"({author.id}): " in decisions(told)) == work.is_doubtful
            by_hand = sum(self.by_hand.get(f"Answer {number} {author.id}", 0) for number in work.points)
            mark = (sum(work.points.values()) + by_hand) * self.maximum / (10 * len(WEEKS[week]))
            for row in author.members:
                if work.points and not work.is_doubtful:
                    expected[row] = f"{round(mark, 2):g}"
                else:
                    assert f"({self.ids[row]})" in left
        assert [row[column] for row in rows] == expected
        return expected

    def mark(self):
        """Mark by reading the answers, so that a mark in another student's row would show."""

        def fill(rows):
            for row in rows:
                if row["answer"].startswith("Answer "):
                    row["points"] = self.by_hand[row["answer"]] = self.random.choice([0.25, 0.5, 1])
            return self.random.sample(rows, len(rows))

        respell(WRITTEN, fill, self.random.choice(",;\t"))

    def play(self):
        """Yields what became of each author's work in each week."""
        for week in WEEKS:
            self.class_list = self.authors(week)
            self.book |= {(week, row): "1.23" for row in range(len(self.names)) if self.happens(0.3)}
            works = {author.id: work for author in self.class_list if (work := self.work(week, author)).files}
            if not works:
                continue
            together = self.grade(week, works)
            if self.happens(0.3):
                self.mark()
                together = self.grade(week, works)
            for author in (author for author in self.class_list if author.id in works):
                work = works[author.id]
                alone = self.grade(week, {author.id: work})
                assert all(alone[row] == together[row] for row in author.members)
                yield "doubtful" if work.is_doubtful else "graded" if work.points else "absent"
            self.book |= {(week, row): cell for row, cell in enumerate(together)}


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 200), marks=pytest.mark.slow)])
def test_over_random_terms_a_cell_is_true_or_left_and_the_same_alone_as_with_the_class(
    run, tmp_path, monkeypatch, seeds
):
    monkeypatch.setattr(reports, "save_for_each", lambda *_: None)
    unpacked(Path("key"), {f"0{number}_work.ipynb": saved(cells(number, ["return 2"] * 3, "So.")) for number in SETS})
    outcomes = Counter()
    for seed in seeds:
        (tmp_path / "term").mkdir()
        os.chdir(tmp_path / "term")
        try:
            outcomes.update(Term(seed, run).play())
        except AssertionError as error:
            raise AssertionError(f"in term {seed}") from error
        shutil.rmtree(tmp_path / "term")
    assert outcomes["graded"] > outcomes["doubtful"] > 10 and outcomes["absent"] > 3
