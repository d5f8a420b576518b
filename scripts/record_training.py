"""Run some of lessons 10 and 12 to 14 live, and keep their runs for readers without PyTorch.

Usage: python scripts/record_training.py 10 12 13 14. Then save those lessons and their exercises with `make notebooks`.

The saved runs of lessons 12 to 14, except `pancake-player`, have half precision, so they differ from a live run by a
few samples.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from nbclient import NotebookClient

from totlab.models.pocket.checkpoint import Checkpoint, read_checkpoint, write_checkpoint
from totlab.training.saved_runs import SAVED

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
EXACT = {"pancake-player"}  # its games must be the very ones that the judge was trained on; the rest are halved in size
SAVE_FIGURES_OF_10 = """
import json
from totlab.training.saved_runs import SAVED

rounded = {name: [round(loss, 3) for loss in curve] for name, curve in losses.items()}
(SAVED / "two-mixes.json").write_text(json.dumps({"losses": rounded, "scores": scores}) + "\\n")
"""


def record(number: str) -> None:
    """Of lesson 10 we keep only the figures, and of the others the checkpoints."""
    [path] = NOTEBOOKS.glob(f"{number}_*.ipynb")
    lesson = nbformat.read(path, as_version=4)
    if number == "10":
        lesson.cells.append(nbformat.v4.new_code_cell(SAVE_FIGURES_OF_10))
    with TemporaryDirectory() as folder:
        try:
            NotebookClient(lesson, timeout=3600).execute(cwd=folder)
        finally:  # a lesson that fails in a later cell has still trained its models
            if number != "10":
                keep_checkpoints(Path(folder) / "checkpoints")


def keep_checkpoints(folder: Path) -> None:
    for path in folder.glob("*.safetensors"):
        card, weights = read_checkpoint(path)
        precision = np.float32 if path.stem in EXACT else np.float16
        weights = {name: array.astype(precision) for name, array in weights.items()}
        write_checkpoint(Checkpoint(card, weights), SAVED / path.name)


if __name__ == "__main__":
    os.environ["TOTLAB_LIVE_TRAINING"] = "1"
    for number in sys.argv[1:]:
        record(number)
