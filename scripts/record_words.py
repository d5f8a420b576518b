"""Make the recording granite-words: all that lesson 15, its explorer, its exercises and `totlab bench` ask for.

If a run is interrupted, the next takes what it had finished from the disk cache.
"""

from functools import partial
from pathlib import Path

import nbformat

from totlab import Model, compare, load_model
from totlab.models import pretrained, save_recording
from totlab.tasks import word_order
from totlab.tasks.word_order.beam import BREADTH

ROOT = Path(__file__).parents[1]
RECORDING = ROOT / "totlab/models/recordings/granite-words.json.gz"


def run_every_beam(model: Model) -> None:
    """Each setting of the explorer."""
    for breadth in range(BREADTH, 0, -1):
        beams = {}
        for evaluator in (word_order.likelihood, word_order.look_ahead):
            beams[evaluator.__name__] = partial(word_order.tot, breadth=breadth, evaluator=evaluator)
        compare(beams, model, word_order.held_out_puzzles(), word_order, at_once=1000)


def run_notebook(model: Model, folder: str) -> None:
    notebook = nbformat.read(ROOT / folder / "15_where_a_tree_pays.ipynb", as_version=4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    code = code.replace('load_model("granite-words")', "live_model")
    code = code.replace("pretrained.live_or(recording)", "live_model")
    exec(code, {"live_model": model})


if __name__ == "__main__":
    model = load_model(f"hf-int8:{pretrained.GRANITE}")
    print(compare(word_order.METHODS, model, word_order.held_out_puzzles(), word_order, at_once=1000))
    run_every_beam(model)
    run_notebook(model, "notebooks")
    run_notebook(model, "solutions")
    RECORDING.unlink(missing_ok=True)
    save_recording(model, RECORDING, "Scores and replies for the word-order puzzles of lesson 15.")
