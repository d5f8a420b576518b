"""Every twin has a check, and a check fails when the two copies differ. The checks themselves run with the lessons."""

import ast
from functools import partial
from types import SimpleNamespace

import nbformat
import pytest
from helpers import LESSONS, ROOT
from twinning import check

from totlab import Node


def functions_in(source):
    return [statement for statement in ast.parse(source).body if isinstance(statement, ast.FunctionDef)]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name)
def test_every_twin_has_a_check(path):
    built = set()
    for cell in nbformat.read(path, as_version=4).cells:
        if "twin" in cell.metadata.get("tags", []):
            built |= {function.name for function in functions_in(cell.source)}
    file = ROOT / f"tests/twins/lesson{path.name[:2]}.py"
    checked = set()
    for function in functions_in(file.read_text("utf-8") if file.exists() else ""):
        if function.decorator_list:
            checked |= {parameter.arg for parameter in function.args.args}
    assert checked == built


def search(chosen=0, other="b", value=0.5):
    root = Node("")
    root.grow("a")
    root.grow(other).score(value)
    return root.children[chosen]


def check_against_search(function, folder, result="[search()]"):
    file = folder / "lesson99.py"
    file.write_text(f"@twin(library)\ndef run(search):\n    return {result}")
    check(str(file), {"search": function, "library": SimpleNamespace(search=search)})


def test_only_a_real_difference_fails(tmp_path):
    check_against_search(lambda: search(value=0.5 + 1e-12), tmp_path)
    with pytest.raises(AssertionError, match=r"value at root.1\] is 0.6 in the lesson, and 0.5 in totlab"):
        check_against_search(lambda: search(value=0.6), tmp_path)


@pytest.mark.parametrize(
    "function, result, message",
    [
        (partial(search, chosen=1), "[search()]", "chosen.* is 'root.1' in the lesson"),
        (partial(search, other="c"), "{search(): 1}", "thought at root.1.* is 'c' in the lesson"),
        (lambda: None, "search()", "is 'missing' in the lesson"),
        (partial(search), "None", "nothing to compare"),
        (search, "search()", "does not build it"),
    ],
)
def test_a_check_can_fail(tmp_path, function, result, message):
    with pytest.raises(AssertionError, match=message):
        check_against_search(function, tmp_path, result)
