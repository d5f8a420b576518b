"""Run All on edited copies of one lesson, in IPython: python editing.py LESSON < edits.json > outcomes.json.

The runs share their models, and so their caches. Nothing is drawn that a cell only returns.
"""

import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO

import nbformat
from IPython.core.interactiveshell import InteractiveShell

import totlab
from totlab.viz.widgets import Panel


def outcome(shell, cells, old, new):
    """How a run ends: "" at the end, else with the error."""
    holders = [cell for cell in cells if old in cell]
    assert len(holders) == 1, f"{len(holders)} cells hold {old!r}"
    shell.reset()
    for cell in cells:
        run = shell.run_cell(cell.replace(old, new), store_history=True)
        if isinstance(run.result, Panel) and run.result.error:
            return f"in a widget: {run.result.error}"
        if error := run.error_before_exec or run.error_in_exec:
            return f"{type(error).__name__}: {error}"
    return ""


if __name__ == "__main__":
    notebook = nbformat.read(sys.argv[1], as_version=4)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    edits = json.load(sys.stdin)
    totlab.load_model = cache(totlab.load_model)
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        shell = InteractiveShell.instance(cache_size=0)
        shell.display_formatter.active_types = ["text/plain"]
        outcomes = [outcome(shell, cells, old, new) for old, new in edits]
    print(json.dumps(outcomes))
