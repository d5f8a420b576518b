"""Training examples for `pocket-stream`: the course's own `dfs` on `pocket`, written out.

A search has one list of proposals and three verdicts per state, and a budget of 40. The shipped model had fifteen
searches on each solvable training puzzle, each kept if the checker passed its answer.
"""

import random
from argparse import Namespace
from collections import defaultdict
from functools import partial
from pathlib import Path

from totlab import Model, Node, compare, load_model
from totlab.methods import dfs, propose, unvisited, value
from totlab.tasks import game24
from totlab.training import Run, fine_tune, search_examples

NAME = "pocket-stream"
STEPS = 4000
TOKENS = 2000  # read in each step
LONGEST = 40  # steps in a search


def search(model: Model, root: Node, seed: int) -> Node | None:
    generate = partial(propose, model, n=1, seed=seed)
    evaluate = partial(value, model, seed=seed)
    return dfs(root, unvisited(generate), evaluate, game24.DEPTH, budget=LONGEST)


def searches(puzzles: list[game24.State], seed: int) -> list[tuple[str, str]]:
    """One search of each puzzle, kept if the checker passes its answer."""
    results = compare({"dfs": partial(search, seed=seed)}, load_model("pocket"), puzzles, at_once=1000)
    examples = search_examples(trial.best for trial in results["dfs"].trials)
    return [(prompt, f"{reply} = 24") for prompt, reply in examples]


def make(path: Path, steps: int, options: Namespace) -> Run:
    """Every puzzle is drawn equally often, or the easy ones, on which more searches win, would crowd out the rest."""
    rng = random.Random(options.seed)
    puzzles = list(filter(game24.solvable, game24.training_puzzles()))  # this only saves searches that must fail
    puzzles = rng.sample(puzzles, min(len(puzzles), steps))
    replies = defaultdict(list)
    rounds = 1 + steps // 270  # 15 for the shipped model, and fewer for a short run
    for _ in range(rounds):
        for prompt, reply in searches(puzzles, rng.randrange(10**6)):
            replies[prompt].append(reply)
    prompts = list(replies)

    def example() -> tuple[str, str]:
        prompt = rng.choice(prompts)
        return prompt, rng.choice(replies[prompt])

    return fine_tune([example], path, steps, base="pocket", tokens=TOKENS, rate=0.4)
