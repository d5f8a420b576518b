"""For tests/checks/: take a function out of an exercise sheet, and run its check."""

import ast
import io
from contextlib import redirect_stdout
from functools import cache

import nbformat
from helpers import ROOT

from totlab import checks

NAMES = [name.removeprefix("check_") for name in checks.__all__ if name.startswith("check_")]
PASSED = "Passed.\n"


@cache
def notebooks(folder):
    """The notebooks of solutions/ or exercises/ in order, by their names without the suffix."""
    paths = sorted((ROOT / folder).glob("*.ipynb"))
    return {path.stem: nbformat.read(path, as_version=4) for path in paths}


def grade_id(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def cells_around(folder, name):
    """The source of each cell, by its grade_id, in the sheet that has this exercise."""
    for notebook in notebooks(folder).values():
        cells = {grade_id(cell): cell.source for cell in notebook.cells}
        if name in cells:
            return cells
    raise KeyError(name)


def defined(name, source, setup):
    """The function that a cell defines, after the imports of the set-up cell and none of its slow work."""
    imports = [ast.unparse(node) for node in ast.parse(setup).body if isinstance(node, ast.Import | ast.ImportFrom)]
    scope = {}
    exec("\n".join([*imports, source]), scope)
    return scope[name]


def blank(name):
    cells = cells_around("exercises", name)
    return defined(name, cells[name], cells["setup"])


def solution(name, old="", new=""):
    """The model solution, with a piece of its source replaced. `old` and `new` may be tuples, for several pieces."""
    cells = cells_around("solutions", name)
    source = cells[name]
    changes = [(old, new)] if isinstance(old, str) else zip(old, new, strict=True)
    for piece, replacement in changes:
        assert piece in source
        source = source.replace(piece, replacement)
    return defined(name, source, cells["setup"])


def report(name, function):
    """What a learner would read: the message of a check that fails, or all that is printed by one that passes."""
    check = getattr(checks, f"check_{name}")
    with redirect_stdout(io.StringIO()) as printed:
        try:
            check(function)
        except checks.CheckFailed as error:
            return str(error)
    return printed.getvalue()
