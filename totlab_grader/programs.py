"""Turn a student's notebook into the steps that are run: their statements, and the key's tests."""

import ast
import builtins
import re
import warnings
from functools import cache
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from .exercises import Cell, ExerciseSet


class Statement(NamedTuple):
    source: str
    binds: frozenset[str] = frozenset()
    kind: str = "other"  # or "import", "definition" or "constant"
    mentions: frozenset[str] = frozenset()


class Program(NamedTuple):
    exercises: ExerciseSet
    setup: tuple[str, ...]
    answers: tuple[str, ...]  # the only names that pass from the student's code to the tests
    runs: tuple[tuple[Statement | Cell, ...], ...]  # each has the tests, and more of the notebook than the last


def statement(node: ast.stmt) -> Statement:
    source = ast.unparse(node)
    if isinstance(node, ast.Import | ast.ImportFrom):
        return Statement(source, frozenset((one.asname or one.name).split(".")[0] for one in node.names), "import")
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return Statement(source, frozenset([node.name]), "definition")
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    binds = frozenset(name.id for name in names if isinstance(name.ctx, ast.Store))
    has_call = any(isinstance(part, ast.Call) for part in ast.walk(node))
    is_constant = isinstance(node, ast.Assign | ast.AnnAssign) and not has_call
    return Statement(source, binds, "constant" if is_constant else "other", frozenset(name.id for name in names))


@cache
def as_python(source: str) -> str:
    """Shell lines and magics become calls that do nothing, except for those which may hold an answer's code."""
    if file := re.match(r"\s*%%writefile (\S+)\n", source):
        return f"print({source[file.end() :]!r}, file=open({file[1]!r}, 'w', encoding='utf-8'), flush=True)"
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


def definitions_in(demonstration: list[Statement]) -> list[Statement]:
    """A demonstration is slow, so only its definitions run, and the constants that need nothing else of it."""
    kept = []
    unbound: set[str] = set()
    for line in demonstration:
        if line.kind == "other" or line.mentions & unbound:
            unbound |= line.binds
        else:
            kept.append(line)
    return kept


def steps_of(exercises: ExerciseSet, cells: tuple[Cell, ...]) -> list[Statement | Cell]:
    """Each test runs in its place, safe from later work, and again at the end, safe from cells out of order."""
    tests = exercises.of("test")
    unchanged = {cell.source for cell in exercises.of("locked")}
    test_with_line = {line: test for test in tests for line in statements(test) if not line.binds}
    steps: list[Statement | Cell] = []
    for cell in sorted(cells, key=lambda cell: not cell.ends_blank):  # a leftover blank must hide no answer
        lines = [] if cell.source in unchanged else statements(cell)
        to_run = definitions_in(lines) if cell.id.startswith("try_") else lines
        steps += [line for line in to_run if line not in test_with_line]
        steps += [test for test in tests if test.id == cell.id or test in map(test_with_line.get, lines)]
    return steps + [test._replace(role="last try") for test in tests]


def program(exercises: ExerciseSet, cells: tuple[Cell, ...], modules: tuple[Cell, ...] = ()) -> Program:
    setup = [cell for cell in exercises.of("locked") if cell.is_code and not cell.id.startswith("try_")]
    given = bound_by(statements(*setup))
    solved = statements(*exercises.of("solution", "written"))
    answers = bound_by(solved + statements(*exercises.of(""))) - given
    answers |= bound_by(solved, "definition", "constant", "other")

    theirs = statements(*cells)
    taken = (given - answers) | set(dir(builtins)) | bound_by(theirs, "import", "definition")
    hiding = {line for line in theirs if line.kind in ("constant", "other") and line.binds & taken}  # like `sum = 7`
    slow = {line for line in theirs if line.kind == "other"}
    steps = [*statements(*modules), *steps_of(exercises, cells)]
    runs = [tuple(step for step in steps if step not in left_out) for left_out in (hiding | slow, hiding, set())]
    distinct_runs = tuple(dict.fromkeys(runs))
    return Program(exercises, tuple(as_python(cell.source) for cell in setup), tuple(answers), distinct_runs)
