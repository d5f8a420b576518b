"""Write totlab/paper/figures.json, from which lessons 06, 07 and 09 teach. It needs the paper's data."""

import json

from totlab import load_model, paper
from totlab.experiment import compare
from totlab.methods import cot, tot
from totlab.paper.counting import FIGURES

if __name__ == "__main__":
    results = compare({"cot": cot, "tot": tot}, load_model("pocket"), paper.game24_puzzles(), at_once=1000)
    pocket = {name: [int(trial.solved) for trial in result.trials] for name, result in results.items()}
    parts = []
    for part, figures in (paper.recount() | {"pocket": pocket}).items():
        lines = ",\n".join(f'  "{name}": {json.dumps(figure)}' for name, figure in figures.items())  # one line each
        parts.append(f' "{part}": {{\n{lines}\n }}')
    FIGURES.write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")
