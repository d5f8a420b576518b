"""Give the points for a class's code, by having the sandbox run each notebook's program."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from time import monotonic
from urllib.parse import unquote

from totlab.errors import InputError
from totlab.support.progress import progress

from . import sandbox
from .answers import is_answered
from .exercises import Cell, ExerciseSet
from .programs import Program, Statement, as_python, program
from .submissions import Mark, Student

SETUP_SECONDS = 120
MOST_TIMEOUTS = 20  # a notebook is given up after the time of this many

Replies = list[tuple[float | None, str]]


def run_steps(code: Program, steps: list[Statement | Cell], settings: sandbox.Settings, deadline: float) -> Replies:
    """The points and the reason for each step. They end early, with no points, at one that hangs or kills Python."""
    calls: list[list[object]] = [[SETUP_SECONDS, "set_up", settings.memory, *code.setup]]
    for step in steps:
        if isinstance(step, Cell):
            calls.append([settings.timeout, "test", as_python(step.source), code.answers, step.points, settings.seed])
        else:
            calls.append([settings.timeout, "statement", step.source])
    output = sandbox.run(calls, settings.wrapper, SETUP_SECONDS + deadline - monotonic())
    lines = re.findall(r"(?m)^(\d+\.\d+) (\S*?)\r?$", output)  # points, and a reason that is quoted as in a URL
    replies: Replies = [(float(points), unquote(reason)) for points, reason in lines]
    has_hung = "Timeout (" in output or monotonic() > deadline
    replies.append((None, f"It did not finish within {settings.timeout} s." if has_hung else "It killed Python."))
    if error := replies[0][1]:
        raise InputError(f"Nobody was graded, since the set-up of {code.exercises.name} failed: {error}")
    return replies[1:]


def mark(code: Program, settings: sandbox.Settings) -> tuple[list[Mark], dict[str, str]]:
    """The marks, and each statement's error. More of the notebook is run for as long as a test fails."""
    tests = code.exercises.of("test")
    marks = {test.id: Mark(code.exercises.column(test), test.points, "Time ran out.") for test in tests}
    errors = {}
    fatal = set()  # the steps that hung or killed Python. The run starts again without them
    runs = list(code.runs)
    deadline = monotonic() + MOST_TIMEOUTS * settings.timeout + SETUP_SECONDS
    while runs and monotonic() < deadline and any(mark.points < mark.out_of for mark in marks.values()):
        passed = {step for step in runs[0] if isinstance(step, Cell) and marks[step.id].points == step.points}
        steps = [step for step in runs[0] if step not in fatal and step not in passed]
        for step, (points, reason) in zip(steps, run_steps(code, steps, settings, deadline)):
            if points is None:
                fatal.add(step)
            if isinstance(step, Statement):
                errors[step.source] = reason
            elif (points or 0) >= marks[step.id].points:
                marks[step.id].points = points or 0
                marks[step.id].reason = reason
        if fatal.isdisjoint(steps):
            runs.pop(0)
    return list(marks.values()), {source: error for source, error in errors.items() if error}


def record(student: Student, name: str, marks: list[Mark], errors: dict[str, str]) -> None:
    student.code |= {mark.column: mark for mark in marks}
    for source, error in list(errors.items())[:10]:
        student.notes.append(f"In {name}, the code that begins {source.strip()[:40]!r} failed: {error[:200]}")
    failures = [mark.reason for mark in marks if mark.points < mark.out_of]
    missing = re.search(r"No module named '([\w.]+)'", "\n".join([*failures, *errors.values()]))
    if failures and missing:
        student.doubts.append(
            f"{name} failed a test, and imports {missing[1]}, which the grader lacks. Install it, or put the student's "
            "own file of that name beside the notebook. --accept counts the failure."
        )


def mark_class(students: list[Student], sets: list[ExerciseSet], settings: sandbox.Settings) -> None:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    submit = cache(lambda code: pool.submit(mark, code, settings))  # so the same code is run only once
    try:
        # The key is marked first, since a test that it fails would cost everyone.
        solved = [one for one in sets if all(is_answered(cell, one.cells) for cell in one.of("solution"))]
        keys = [submit(program(exercises, exercises.cells)) for exercises in solved]
        jobs = [
            (student, exercises, submit(program(exercises, copy.cells, copy.modules)))
            for student in students
            for exercises, copy in student.work.items()
        ]
        for result in chain.from_iterable(job.result()[0] for job in keys):
            if result.points != result.out_of:
                raise InputError(
                    f"Nobody was graded, since the solution itself gets {result.points:g} of {result.out_of:g} for "
                    f"{result.column}. {result.reason}\nCorrect the test, or raise --timeout or --memory. "
                    "If it ends in a number that is not its points, add a ';'."
                )
        for student, exercises, job in progress(jobs, "Notebooks"):
            record(student, exercises.name, *job.result())
    finally:
        pool.shutdown(cancel_futures=True)
