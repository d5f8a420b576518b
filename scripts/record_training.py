"""Run some of lessons 10 and 12 to 14 live, and keep their runs for readers without PyTorch.

Usage: python scripts/record_training.py 10 12 13 14. Then save those lessons and their exercises with `make notebooks`.
After a change to the code that leaves the training as it was, --same-runs records only the code's new fingerprints.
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

EXACT = {"pancake-player"}  # its games must be the very ones that the judge was trained on; the rest are halved in size
START = """
import json
from totlab.training import saved_runs

def record_fingerprints(name, made_by):
    path = saved_runs.SAVED / "fingerprints.json"
    new = {name: saved_runs.fingerprints(made_by)} if made_by else {}
    path.write_text(json.dumps(json.loads(path.read_text()) | new, indent=1, sort_keys=True) + "\\n")

saved_runs.refusal = record_fingerprints
"""
END_OF_10 = """
losses = {name: [round(loss, 3) for loss in run.losses] for name, run in runs.items()}
(saved_runs.SAVED / "fine-tuning.json").write_text(json.dumps({"losses": losses, "marks": solved}) + "\\n")
"""


def record(number: str, live: bool) -> None:
    os.environ["TOTLAB_LIVE_TRAINING"] = str(int(live))
    lesson = nbformat.read(next(Path(__file__).parent.parent.glob(f"notebooks/{number}_*.ipynb")), as_version=4)
    lesson.cells.insert(0, nbformat.v4.new_code_cell(START))
    if live and number == "10":
        lesson.cells.append(nbformat.v4.new_code_cell(END_OF_10))
    with TemporaryDirectory() as folder:
        try:
            NotebookClient(lesson, timeout=3600).execute(cwd=folder)
        finally:  # a lesson whose text needs mending has still trained its models
            for path in Path(folder).glob("checkpoints/*.safetensors") if number != "10" else []:
                card, weights = read_checkpoint(path)
                kind = np.float32 if path.stem in EXACT else np.float16
                write_checkpoint(Checkpoint(card, {k: w.astype(kind) for k, w in weights.items()}), SAVED / path.name)


if __name__ == "__main__":
    for number in filter(str.isdigit, sys.argv[1:]):
        if "--same-runs" not in sys.argv:
            record(number, live=True)
        record(number, live=False)
