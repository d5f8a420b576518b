"""What nbval cannot see: lessons on a chat model, and hygiene."""

import ast
import re

import nbformat
import pytest
from chat_server import counted, hopeless, perfect
from helpers import LESSONS, NOTEBOOKS, ROOT, broken_links
from nbclient import NotebookClient

SOLUTIONS = sorted(ROOT.glob("solutions/*.ipynb"))
EXERCISES = sorted(ROOT.glob("exercises/*.ipynb"))


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(path):
    return [cell for cell in read(path).cells if cell.cell_type == "code"]


def widgets_of(path):
    return [
        i
        for i, cell in enumerate(code_cells(path))
        if re.search(r"(?m)^(viz\.)?(live|explore\w*|replay)\(", cell.source)
    ]


def name(path):
    return str(path.relative_to(ROOT))


@pytest.mark.parametrize("path", LESSONS, ids=name)
def test_a_lesson_imports_few_names_and_no_guards(path):
    imported = set()
    for cell in code_cells(path):
        for statement in ast.walk(ast.parse(cell.source)):
            if isinstance(statement, ast.ImportFrom) and statement.module.startswith("totlab"):
                imported |= {alias.name for alias in statement.names}
    assert 0 < len(imported) <= 16
    assert not imported & {"check_returns", "checked", "children_of", "require_count"}


@pytest.mark.slow
@pytest.mark.parametrize("script", [perfect, hopeless])
@pytest.mark.parametrize("path", LESSONS[1:8], ids=name)
def test_lessons_run_on_any_chat_model_within_the_default_cap(serve, monkeypatch, path, script):
    server = serve(counted(script))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("TOTLAB_MODEL", "openai:scripted")
    notebook = NotebookClient(read(path), timeout=600).execute(cwd=path.parent)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert server.requests and any("To save time and money" in output.get("text", "") for output in outputs)
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    shown = [output for output in outputs if output.get("data", {}).get("text/plain", "").startswith("<widget")]
    assert len(shown) == len(widgets_of(path))


@pytest.mark.parametrize("path", NOTEBOOKS + SOLUTIONS, ids=name)
def test_notebooks_are_saved_run_and_clean(path):
    cells = code_cells(path)
    # nbval skips a cell that has no execution count.
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert "widgets" not in read(path).metadata
    assert not [o for cell in cells for o in cell.outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert max(len(cell.source.splitlines()) for cell in cells) <= 25
    for cell in cells:
        for data in [output.get("data", {}) for output in cell.outputs]:
            assert "application/vnd.jupyter.widget-view+json" not in data
            assert data.keys() - {"text/plain"} or not data.get("text/plain", "").startswith(("<widget", "<picture"))


@pytest.mark.parametrize(
    "path", [*NOTEBOOKS, *SOLUTIONS, *EXERCISES, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=name
)
def test_links_resolve(path):
    assert broken_links(path) == []


def test_exercises_are_the_solutions_with_the_answers_taken_out():
    assert [path.name for path in EXERCISES] == [path.name for path in SOLUTIONS] != []
    for solution, exercise in zip(SOLUTIONS, EXERCISES):
        for source, released in zip(read(solution).cells, read(exercise).cells, strict=True):
            stub = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"
            stub = stub if source.cell_type == "code" else "YOUR ANSWER HERE"
            expected = re.sub(r"(?s)( *)### BEGIN SOLUTION.*?### END SOLUTION", stub, source.source)
            expected = re.sub(r"(?s)\n *### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS", "", expected)
            assert released.source == expected, "run: make exercises"
            assert source.metadata.get("nbgrader", {}).items() <= released.metadata.get("nbgrader", {}).items()
            assert not released.get("outputs")
