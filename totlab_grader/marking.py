"""Give the points for a class's code: turn each notebook into steps, and have the sandbox run them."""

import ast
import builtins
import os
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from time import monotonic
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from totlab.errors import InputError
from totlab.support.progress import progress

from . import sandbox
from .exercises import STUB, Cell, ExerciseSet, count_answered
from .submissions import Mark, Student

SETUP_SECONDS = 120
MOST_TIMEOUTS = 20  # a notebook is given up after the time of this many


class Statement(NamedTuple):
    source: str
    binds: frozenset[str] = frozenset()
    kind: str = "other"  # or "import", "definition" or "constant"


class Program(NamedTuple):
    exercises: ExerciseSet
    setup: tuple[str, ...]
    answers: tuple[str, ...]  # the only names that pass from the student's code to the tests
    runs: tuple[tuple[Statement | Cell, ...], ...]  # each has the tests, and more of the notebook than the last


def statement(node: ast.stmt) -> Statement:
    source, parts = ast.unparse(node), list(ast.walk(node))
    if isinstance(node, ast.Import | ast.ImportFrom):
        return Statement(source, frozenset((one.asname or one.name).split(".")[0] for one in node.names), "import")
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return Statement(source, frozenset([node.name]), "definition")
    binds = frozenset(part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))
    is_constant = isinstance(node, ast.Assign | ast.AnnAssign) and not any(isinstance(one, ast.Call) for one in parts)
    return Statement(source, binds, "constant" if is_constant else "other")


@cache
def as_python(source: str) -> str:
    """Shell lines and magics become calls that do nothing, except for those which may hold an answer's code."""
    if file := re.match(r"\s*%%writefile (\S+)\n", source):
        return f"print({source[file.end() :]!r}, file=open({file[1]!r}, 'w'), flush=True)"
    return TransformerManager().transform_cell(re.sub(r"(?m)^ *%%(time|capture)\b.*|(?<!\S)%time ", "", source))


@cache
def statements(*cells: Cell) -> list[Statement]:
    """Cells are run a statement at a time, so that one which fails or hangs does not take the others with it."""
    found: list[Statement] = []
    for source in (cell.source for cell in cells if cell.is_code):
        try:
            with warnings.catch_warnings(action="ignore"):
                found += map(statement, ast.parse(as_python(source)).body)
        except Exception:  # running it will say what is wrong
            found.append(Statement(source))
    return found


def bound_by(lines: list[Statement], *kinds: str) -> set[str]:
    return {name for line in lines if not kinds or line.kind in kinds for name in line.binds}


def program(exercises: ExerciseSet, cells: tuple[Cell, ...]) -> Program:
    """Each test runs in its place, safe from later work, and again at the end, safe from cells out of order."""
    tests, unchanged = exercises.of("test"), {cell.source for cell in exercises.of("locked")}
    checking = {line: test for test in tests for line in statements(test) if not line.binds}
    steps: list[Statement | Cell] = []
    for cell in sorted(cells, key=lambda cell: not STUB.search(cell.source)):  # a leftover blank must hide no answer
        lines = [] if cell.source in unchanged else statements(cell)
        is_demonstration = cell.id.startswith("try_")  # which an older copy may word differently
        steps += [line for line in lines if line not in checking and not (is_demonstration and line.kind == "other")]
        steps += [test for test in tests if test.id == cell.id or test in map(checking.get, lines)]
    steps += [test._replace(role="last try") for test in tests]

    setup = [cell for cell in exercises.of("locked") if cell.is_code and not cell.id.startswith("try_")]
    given, solved = bound_by(statements(*setup)), statements(*exercises.of("solution", "written"))
    answers = bound_by(solved + statements(*exercises.of(""))) - given
    answers |= bound_by(solved, "definition", "constant", "other")
    taken = (given - answers) | set(dir(builtins)) | bound_by(statements(*cells), "import", "definition")
    slow = {line for line in statements(*cells) if line.kind == "other"}
    hiding = {line for line in statements(*cells) if line.kind in ("constant", "other") and line.binds & taken}
    runs = dict.fromkeys(tuple(step for step in steps if step not in skip) for skip in (hiding | slow, hiding, set()))
    return Program(exercises, tuple(as_python(cell.source) for cell in setup), tuple(answers), tuple(runs))


def mark(code: Program, wrapper: list[str], timeout: int, seed: int) -> tuple[list[Mark], list[str]]:
    """Run more of the notebook for as long as a test fails. After a hang or a crash, start again without it."""
    exercises, runs, notes, fatal = code.exercises, list(code.runs), [], set()
    marks = {test.id: Mark(exercises.column(test), test.points, "Time ran out.") for test in exercises.of("test")}
    deadline = monotonic() + SETUP_SECONDS + MOST_TIMEOUTS * timeout
    while runs and monotonic() < deadline and any(mark.points < mark.out_of for mark in marks.values()):
        with sandbox.start(wrapper) as ask:
            if error := ask(SETUP_SECONDS, "set_up", *code.setup)[1]:
                raise InputError(f"Nobody was graded, since the set-up of {exercises.name} failed: {error}")
            for step in (step for step in runs[0] if step not in fatal and monotonic() < deadline):
                if not isinstance(step, Cell):
                    points, reason = ask(timeout, "statement", step.source)
                    where = f"In {exercises.name}, the code that begins {step.source.strip()[:40]!r}"
                    notes += [f"{where} failed: {reason[:200]}"] if reason else []
                elif (best := marks[step.id]).points == step.points:
                    continue
                else:
                    points, reason = ask(timeout, "test", as_python(step.source), code.answers, step.points, seed)
                    if (points or 0) >= best.points:
                        best.points, best.reason = points or 0, reason
                if points is None:
                    fatal.add(step)
                    break
            else:
                runs.pop(0)
    return list(marks.values()), list(dict.fromkeys(notes))[:10]


def mark_class(students: list[Student], sets: list[ExerciseSet], wrapper: list[str], timeout: int, seed: int) -> None:
    """The key is marked first, since a test that it fails would cost everyone. The same code is run only once."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    job = cache(lambda code: pool.submit(mark, code, wrapper, timeout, seed))
    try:
        solved = [one for one in sets if count_answered(one, one.cells) == len(one.of("solution"))]
        keys = [job(program(exercises, exercises.cells)) for exercises in solved]
        jobs = [(one, job(program(which, copy.cells))) for one in students for which, copy in one.work.items()]
        for lost in (mark for key in keys for mark in key.result()[0] if mark.points != mark.out_of):
            problem = f"the solution itself gets {lost.points:g} of {lost.out_of:g} for {lost.column}. {lost.reason}"
            advice = "Correct the test, or raise --timeout. If it ends in a number that is not its points, add a ';'."
            raise InputError(f"Nobody was graded, since {problem}\n{advice}")
        for student, result in progress(jobs, "Notebooks"):
            marks, notes = result.result()
            student.code |= {mark.column: mark for mark in marks}
            student.notes += notes
    finally:
        pool.shutdown(cancel_futures=True)
