"""What the docs name exists: Python names, files and make targets."""

import re
from pkgutil import resolve_name

import pytest
from helpers import ROOT, Scripted

from totlab import compare

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODULES = {"totlab": "totlab", "training": "totlab.training", "game24": "totlab.tasks.game24"}


def names_in(page):
    """The full names in a page's dotted names, its imports, and the first column of each table "In `totlab...`"."""
    for module, rest in re.findall(rf"`({'|'.join(MODULES)})((?:\.\w+)+)", page):
        yield MODULES[module] + rest
    for module, names in re.findall(r"(?m)^from (totlab[\w.]*) import (.*)", page):
        yield from (f"{module}.{name}" for name in names.split(", "))
    for module, rows in re.findall(r"(?m)^\| In `(totlab[\w.]*)` .*\n((?:\|.*\n)+)", page):
        for column in re.findall(r"(?m)^\|(.*?) \|", rows):
            yield from (f"{module}.{name}" for name in re.findall(r"`(\w+)[^`]*`", column))


def test_the_reference_is_read():
    names = set(names_in((ROOT / "docs/reference.md").read_text("utf-8")))
    assert {"totlab.load_model", "totlab.InputError", "totlab.methods.dfs", "totlab.viz.watching"} <= names


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_python_names_exist(path):
    for name in names_in(path.read_text("utf-8")):
        resolve_name(name)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_files_and_make_targets_exist(path):
    page = path.read_text("utf-8")
    files = re.findall(r"\b(?:scripts|tests|totlab|totlab_grader)/[\w/*]+\.py", page)
    assert [file for file in files if not list(ROOT.glob(file))] == []
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"))
    assert set(re.findall(r"(?m)(?:`|^)make ([a-z-]+)(?=`|$| ARGS|  )", page)) <= set(targets)


def test_the_example_of_a_task_runs_with_a_model_and_without(capsys):
    example = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"))[1]
    names = {}
    exec(example, names)
    assert capsys.readouterr().out.startswith("[<(1, 22)>")
    for model in (None, Scripted(lambda _, sample: ["add", "double", "Nonsense."][sample])):
        results = compare({"tree": names["tree"]}, model, [11, 22, 38], names["task"])
        assert [trial.best.state for trial in results["tree"].trials] == [(11, 11), (22, 22), (38, 38)]
