"""Add to the recording granite-poems whatever the poems' methods and exercises now ask for.

The replies that it has are kept, since the lessons of earlier releases replay them.
"""

import json
from collections import Counter
from pathlib import Path

import nbformat

from totlab import Model, compare, load_model
from totlab.models import pretrained, save_recording
from totlab.models.recording import RecordedModel
from totlab.tasks import poems

ROOT = Path(__file__).parents[1]
RECORDING = ROOT / "totlab/models/recordings/granite-poems.json"


def count_end_words(model: Model) -> None:
    """The table of `poems.promise`, from 16 poems on each tuning topic."""
    prompts = [poems.prompt_for(poems.start(topic)) for topic in poems.tuning_puzzles()]
    counts = Counter[str]()
    for replies in model(prompts, n=16, temperature=0.8, max_tokens=48):
        for reply in replies:
            ends = [poems.words(line)[-1] for line in poems.verses(reply)]
            counts.update(word for word in ends if word in poems.dictionary())
    (ROOT / "totlab/tasks/poems/end_words.json").write_text(f"{json.dumps(dict(counts.most_common()))}\n")


def run_methods(model: Model) -> None:
    for length in (4, 2, 6):
        methods = dict(poems.METHODS)
        if length != 4:
            del methods["best_of_k"]
        puzzles = [poems.Poem(topic, length) for topic in poems.held_out_puzzles()]
        print(f"{length} lines", compare(methods, model, puzzles, poems, at_once=1000), flush=True)


def run_solutions(model: Model) -> None:
    notebook = nbformat.read(ROOT / "solutions/15_where_a_tree_pays.ipynb", as_version=4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    exec(code.replace('load_model("granite-poems")', "live_model"), {"live_model": model})


if __name__ == "__main__":
    model = load_model(f"hf-int8:{pretrained.GRANITE}")
    model.known_replies.update(RecordedModel(RECORDING).recorded_replies)
    count_end_words(model)
    run_methods(model)
    run_solutions(model)
    save_recording(model, RECORDING)
