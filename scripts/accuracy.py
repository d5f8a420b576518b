"""Print the accuracy tables of docs/results.md: `totlab bench`, as the mean of seeds 0, 1 and 2.

The paper's puzzles are included when TOTLAB_PAPER_DIR names a copy of its repository.
Arguments, such as `--model pocket-early`, are passed on for the Game of 24.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any


def bench(options: list[str]) -> dict[str, Any]:
    command = [sys.executable, "-m", "totlab", "bench", "--json", *options]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def percent(results: list[dict[str, Any]], key: str) -> str:
    scores = [100 * result[key] for result in results]
    return f"{key} {mean(scores):.1f} ({', '.join(f'{score:g}' for score in scores)})"


if __name__ == "__main__":
    methods = "--methods=io,cot,cot_sc,tot_b1,tot_b5,stream,best_of_k"
    sets = {"course": ["game24", methods, *sys.argv[1:]]}
    crossword_methods = "--methods=io,cot,tot,no_prune,no_backtrack,overwrite,tot_b1"
    for share in (0, 0.2, 0.4, 0.6):
        sets[f"crosswords --hide {share}"] = ["crosswords", crossword_methods, f"--hide={share}"]
    if folder := os.environ.get("TOTLAB_PAPER_DIR"):
        sets["paper"] = [*sets["course"], "--puzzles", str(Path(folder, "src/tot/data/24/24.csv")), "--rows=901-1000"]
    for name, options in sets.items():
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = list(pool.map(bench, [[*options, f"--seed={seed}"] for seed in range(3)]))
        for method in runs[0]:
            results = [run[method] for run in runs]
            shares = [percent(results, key) for key in ("letters", "accuracy", "games") if key in results[0]]
            tokens = mean(result["tokens"] for result in results)
            seen = results[0].get("trained_on", 0)
            print(name, method, *shares, f"{tokens:,.0f} tokens", f"trained on {seen}", sep=" | ")
