"""Helpers for the tests of grading. scripts/sample_class.py has those that the benchmark uses too."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from sample_class import course_set, notebook, table


def grade(folder, *options, status=0, **env):
    """The real command, which runs the students' code. It uses the sandbox where bubblewrap is installed."""
    env = os.environ | env
    command = [sys.executable, "-m", "totlab", "grade", *options]
    if not shutil.which("bwrap", path=env["PATH"]):
        command.append("--no-sandbox")
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def hand_in(folder, number, source="solutions", name=None, extra="", **changes):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / (name or f"{course_set(number).name}.ipynb")).write_bytes(notebook(number, source, extra, **changes))


def unpacked(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def respell(path, change=None, delimiter=",", encoding="utf-8-sig", **style):
    """Open a table, let `change` edit its rows or return new ones, and save it as a spreadsheet would."""
    first = path.read_bytes().partition(b"\n")[0]
    rows = table(path, max(",;\t", key=lambda mark: first.count(mark.encode())))
    rows = (change and change(rows)) or rows
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), delimiter=delimiter, **style)
    writer.writeheader()
    writer.writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding, "replace"))


def pretend_to_run(calls, *_):
    """Stands in for the process that runs code: an exercise passes unless it is blank, or has the word WRONG in it."""
    right, lines = {}, []
    for _, function, source, *arguments in calls:
        if function == "statement" and (defined := re.match(r"(?:def|class) (\w+)", source)):
            right[defined[1]] = not re.search("NotImplementedError|WRONG", source)
        if function == "test":
            points = arguments[1] * right.get(re.search(r"check_(\w+)", source)[1], True)
            lines.append(f"{points:f} Pretended.")
        else:
            lines.append("0.0 ")
    return "\n".join(lines)


def wrong(name):
    return {name: f"def {name}(*_):\n    return 'WRONG'"}


def path_in(lms, name, number, file, upload=1):
    return f"{name}_{number}_{upload}_{file}" if lms == "canvas" else f"{name}_{number}_assignsubmission_file/{file}"


NAME = "01_input_output.ipynb"


def says(answer):
    return notebook("01", explain_seed=answer)


def answers():
    return {row["student"]: row["answer"] for row in table(Path("grades-written.csv"))}


def totals():
    return {row["student"]: row["total"] for row in table(Path("grades.csv"))}


def decisions(told):
    """The end of a run's report, which lists who needs a decision."""
    return told.partition("need your decision")[2]


def solution(name):
    [cell] = [cell for cell in course_set("01").cells if cell.id == name]
    return cell.source
