"""Imports point one way, and `import totlab` loads only the core and what is beneath it."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

from helpers import ROOT

LAYERS = [  # each may import only from its own row and those above
    "errors thinking support",
    "tree task",
    "models parsing",
    "experiment results methods",
    "tasks",
    "checks viz training paper",
    "cli __init__ __main__",
]
LAYER_OF = {name: number for number, row in enumerate(LAYERS) for name in row.split()}
BACK_ENDS = {"pocket", "chat", "pretrained"}


def imports():
    """Each file of the package, and each name within totlab that it imports, both split at the dots."""
    for path in ROOT.glob("totlab/**/*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                names = [f"{module}.{alias.name}".split(".") for alias in node.names]
                yield from ((parts[1:], name[1:]) for name in names if name[0] == "totlab")


def test_imports_point_one_way():
    upward = {(file[0], name[0]) for file, name in imports() if LAYER_OF[name[0]] > LAYER_OF[file[0]]}
    assert upward == {("experiment", "tasks")}  # the default task, imported when it is needed


def test_a_back_end_borrows_nothing_from_a_sibling():
    pairs = {(file[1], name[1]) for file, name in imports() if file[0] == name[0] == "models"}
    assert [pair for pair in pairs if len(set(pair) & BACK_ENDS) == 2] == []


def test_importing_totlab_loads_no_back_end_task_or_plotting_code():
    loaded = subprocess.check_output([sys.executable, "-c", "import sys, totlab; print(*sys.modules)"], text=True)
    unwanted = ["totlab.tasks", "totlab.viz", "numpy", "matplotlib", "openai", "torch", "sqlite3"]
    unwanted += [f"totlab.models.{name}" for name in BACK_ENDS]
    assert "totlab.tree" in loaded.split()
    assert set(unwanted) & set(loaded.split()) == set()
