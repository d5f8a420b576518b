"""`totlab grade`: mark a class's exercises."""

import re
import shlex
from argparse import Namespace
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from ..errors import InputError, require_count

DEFAULTS = {"timeout": 30, "memory": 2}


def path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def comma_list(text: str) -> list[str]:
    return text.split(",")


def add_to(commands: Any) -> None:
    parser = commands.add_parser("grade")
    parser.set_defaults(**DEFAULTS)
    add = parser.add_argument
    add("dir", type=path, help="a download from Canvas or Moodle, or one folder for each student")
    add("--only", type=comma_list, action="extend", default=[], metavar="SETS", help="such as 05, 01-03 or 17,capstone")
    add("--gradebook", type=path, metavar="FILE", help="the LMS's export; a copy gets the totals. Needs --only")
    add("--column", metavar="NAME", help="the Canvas assignment to fill, by title or id")
    add("--ignore", action="append", default=[], metavar="NAME", help="leave out a file, student or exercise")
    add("--accept", action="append", default=[], metavar="STUDENT", help="grade a listed student's work as it stands")
    add("--student-depth", type=int, choices=range(1, 10), metavar="N", help="each entry N levels down is a student")
    add("--source", type=path, metavar="DIR", help="your own solutions (default: the course's)")
    add("--out", type=path, default="grades.csv", metavar="FILE", help="default: grades.csv")
    add("--timeout", type=int, metavar="S", help="seconds for one statement or test (default: %(default)s)")
    add("--memory", type=int, metavar="GB", help="for one notebook, on Linux (default: %(default)s)")
    add("--no-sandbox", action="store_true", help="run students' code without bubblewrap, with your files in reach")


def command_line(options: Namespace) -> str:
    """The command as it could be typed again, without its --only."""
    defaults = DEFAULTS | {"out": path("grades.csv")}
    words = ["totlab", "grade", str(options.dir)]
    for name in ("gradebook", "column", "student_depth", "source", "out", "timeout", "memory"):
        value = getattr(options, name)
        if value != defaults.get(name):
            words.append(f"--{name.replace('_', '-')}={value}")
    words += [f"--ignore={name}" for name in options.ignore]
    words += [f"--accept={name}" for name in options.accept]
    if options.no_sandbox:
        words.append("--no-sandbox")
    return shlex.join(words)


def run(options: Namespace) -> None:
    from totlab_grader.grading import grade

    require_count("--timeout", options.timeout)
    require_count("--memory", options.memory)
    if options.column and not options.gradebook:
        raise InputError("--column needs --gradebook.")
    options.command_line = command_line(options)
    with redirect_stdout(StringIO()) as report:  # so that a closed pipe cannot stop the run between two files
        grade(options)
    print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", report.getvalue()), end="")  # a terminal would obey them
