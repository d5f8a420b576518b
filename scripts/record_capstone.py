"""Record Granite on the capstone's starters B and C, by running the notebook's own code.

python scripts/record_capstone.py
"""

from pathlib import Path
from typing import Any

import nbformat

from totlab.models import pretrained, save_recording

ROOT = Path(__file__).parent.parent
NOTEBOOK = ROOT / "solutions/capstone.ipynb"
RECORDING = ROOT / "totlab/models/recordings/granite-capstone.json.gz"


def code_cells(starter: str, model: str) -> list[str]:
    """The notebook's code, with these choices in its first cell."""
    cells = nbformat.read(NOTEBOOK, as_version=4).cells
    _, *others = [cell.source for cell in cells if cell.cell_type == "code"]
    return [f"STARTER = {starter!r}\nMODEL = {model!r}", *others]


def run(cells: list[str]) -> dict[str, Any]:
    """Run cells in order, and return the names that they define."""
    names: dict[str, Any] = {}
    for cell in cells:
        exec(cell, names)
    return names


if __name__ == "__main__":
    models = [run(code_cells(starter, f"hf-int8:{pretrained.GRANITE}"))["model"] for starter in "BC"]
    RECORDING.unlink(missing_ok=True)
    for model in models:
        save_recording(model, RECORDING, "Starters B and C of the capstone, as they stand.")
