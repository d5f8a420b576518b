"""Checks that a lesson's text agrees with its results. They are in claims/, where no learner meets them.

In claims/lessonNN.py and one_page.py, `after("text")` names the one code cell that holds the text. The statements that
follow run in the lesson's kernel, just after that cell. The message of each `assert` quotes the lesson.
"""

import ast
import json
import re
from pathlib import Path


def claims_of(path, folder=None):
    """The code to run after each code cell, by that cell's number."""
    folder = folder or Path(__file__).with_name("claims")
    file = folder / (f"lesson{path.name[:2]}.py" if path.name[:2].isdecimal() else f"{path.stem}.py")
    if path.parent.name != "notebooks" or not file.exists():
        return {}
    cells = json.loads(path.read_text("utf-8"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    text = "\n".join("".join(cell["source"]) for cell in cells)
    claims = {}
    for marker, block in re.findall(r"(?ms)^after\(([^\n]*)\)$(.*?)(?=^after\(|\Z)", file.read_text("utf-8")):
        found = [number for number, source in enumerate(code) if ast.literal_eval(marker) in source]
        quotes = [one.msg.value for one in ast.parse(block).body if isinstance(one, ast.Assert)]
        missing = [quote for quote in quotes if quote not in text]
        stale = ""
        if len(found) != 1:
            stale = f"{file.name}: {len(found)} cells of the lesson hold {marker}"
        elif missing:
            stale = f"{file.name} quotes what the lesson no longer says: {missing}"
        if stale:
            block = f"raise AssertionError({stale!r})"
        number = found[0] if found else 0
        claims[number] = f"{claims.get(number, '')}\n{block}"
    return claims


def check(block, names):
    """Run a block on a copy of the lesson's names. A claim that fails gives its sentence, and the values in it."""
    names = dict(names)
    for statement in ast.parse(block).body:
        if not isinstance(statement, ast.Assert):
            exec(ast.unparse(statement), names)
        elif not eval(ast.unparse(statement.test), names):
            lines = [f'The lesson says "{statement.msg.value}", but this is false: {ast.unparse(statement.test)}']
            raise AssertionError("\n  ".join([*lines, *values_in(statement.test, names)]))


def values_in(test, names):
    match test:
        case ast.BoolOp(values=parts) | ast.Call(func=ast.Name(id="all" | "any"), args=parts):
            pass
        case ast.Compare():
            parts = [test.left, *test.comparators]
        case ast.UnaryOp(op=ast.Not()):
            parts = [test.operand]
        case ast.GeneratorExp():
            return values_in(test.generators[0].iter, names)
        case ast.Constant():
            return []
        case _:
            value = eval(ast.unparse(test), names)
            if hasattr(value, "__next__"):
                value = list(value)
            return [f"{ast.unparse(test)} is {value!r:.300}"]
    return [line for part in parts for line in values_in(part, names)]
