"""Training examples for the Game of 24, written by the exact solver from training puzzles only.

Each training step takes a small batch of every format. Chains and single steps aim at 24. A list of proposals is
shuffled, with up to three winning steps. About 40% of verdicts are `sure`. The loss is on the reply, and on a verdict
for each choice of a ballot. Muon trains the blocks, and Adam the embedding and head.
"""

import os
import random
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from totlab import paper
from totlab.models.pocket.checkpoint import write_checkpoint
from totlab.tasks import game24
from totlab.tasks.game24 import held_out_state, prompts
from totlab.tasks.game24.rules import State, Step, expression, solvable
from totlab.training import Run, legal_steps, winning_steps
from totlab.training.examples import Example, Group
from totlab.training.game24_steps import LARGEST
from totlab.training.supervised import train, untrained
from totlab.training.torch_setup import seeded_trainer

NAME = "pocket"
STEPS = 8000
VOCABULARY = [
    "<end>",
    *map(str, range(LARGEST + 1)),
    *["+", "-", "*", "/", "=", "(", ")", "(left:", ")\n", "Answer:", "sure", "impossible", "The best choice is"],
    *["Numbers:", "\nAnswer:", "\nSteps:", "\nNext step:", "\nPossible next steps:", "\nCan they make 24?"],
    *["Choice 1:", *(f"\nChoice {i}:" for i in range(2, prompts.MAX_CHOICES + 1)), "\nWhich choice is best?"],
]
# How a query must begin. The checkpoint carries these, so that it can refuse anything else.
QUERIES = [
    r"Numbers:( +\S+){4}\n(Answer|Steps):",
    r"Numbers:( +\S+)+\n(Next step:|Possible next steps:|Can they make 24\?)",
    rf"(Choice \d:( +\S+)+\n){{1,{prompts.MAX_CHOICES}}}Which choice is best\?",
]


def verdict(state: State) -> str:
    return "sure" if solvable(state) else "impossible"


class Game24Corpus:
    """An endless, seeded supply of examples in every format."""

    def __init__(self, puzzles: list[State], seed: int) -> None:
        self.random = random.Random(seed)
        self.puzzles = [puzzle for puzzle in puzzles if winning_steps(puzzle)]
        self.pools: dict[tuple[int, bool], list[State]] = {}  # by size and solvability
        level = puzzles
        for size in (4, 3, 2, 1):
            for alive in (True, False):
                self.pools[size, alive] = [state for state in level if solvable(state) == alive]
            distinct = dict.fromkeys(level)
            level = [step.left for state in distinct for step in legal_steps(state)]

    def batch(self) -> Iterator[Group]:
        """One training step's examples, format by format, each format with its weight in the loss."""
        mix: list[tuple[Callable[[], Example], int, float]] = [  # a format, its examples, and its weight
            (self.io, 12, 0.4),
            (self.cot, 12, 1.0),
            (self.step, 8, 0.2),
            (partial(self.propose, size=4, length=8), 4, 1.0),
            (partial(self.propose, size=3, length=6), 8, 1.4),
            (partial(self.propose, size=2, length=4), 10, 0.7),
            (self.value, 44, 0.5),
            (self.vote, 10, 0.9),
        ]
        for make_one, count, weight in mix:
            yield Group([make_one() for _ in range(count)], weight)

    def state(self, size: int, alive: bool, *, judged: bool = False) -> State:
        """A state below a training puzzle. One that is to be `judged` is never a held-out state."""
        while True:
            state = self.random.choice(self.pools[size, alive])
            if not (judged and held_out_state(state)):
                return state

    def solution(self) -> tuple[State, list[Step]]:
        puzzle = self.random.choice(self.puzzles)
        state = puzzle
        steps = []
        while len(state) > 1:
            steps.append(self.random.choice(winning_steps(state)))
            state = steps[-1].left
        return puzzle, steps

    def io(self) -> Example:
        puzzle, steps = self.solution()
        return Example(prompts.io_prompt(puzzle), f"{expression(puzzle, steps)} = 24")

    def cot(self) -> Example:
        puzzle, steps = self.solution()
        reply = "\n".join([*map(str, steps), f"Answer: {expression(puzzle, steps)} = 24"])
        return Example(prompts.cot_prompt(puzzle), reply)

    def step(self) -> Example:
        size = self.random.choice([4, 4, 3, 3, 2])
        state = self.state(size, alive=self.random.random() < 0.75)
        step = self.random.choice(winning_steps(state) or legal_steps(state))
        return Example(prompts.step_prompt(state), str(step))

    def propose(self, size: int, length: int) -> Example:
        """A shuffled list of legal steps, up to three of them winning."""
        share_alive = 0.75 if size == 4 else 0.4
        state = self.state(size, alive=self.random.random() < share_alive)
        good = winning_steps(state)
        rest = [step for step in legal_steps(state) if step not in good]
        steps = self.random.sample(good, min(3, len(good)))
        steps += self.random.sample(rest, min(length - len(steps), len(rest)))
        self.random.shuffle(steps)
        return Example(prompts.propose_prompt(state), "\n".join(map(str, steps)))

    def value(self) -> Example:
        [size] = self.random.choices([4, 3, 2, 1], [2, 66, 28, 4])
        state = self.state(size, alive=self.random.random() < 0.4, judged=True)
        return Example(prompts.value_prompt(state), verdict(state))

    def vote(self) -> Example:
        """A ballot on which at least one state is solvable.

        The winner's number alone is too faint a signal to learn from, so each choice is also judged in
        an aside as it is read. The last has none: the reply starts there.
        """
        [size] = self.random.choices([3, 2, 1], [50, 35, 15])
        count = self.random.randint(2, prompts.MAX_CHOICES)
        best = self.random.randrange(count)
        states = []
        for place in range(count):
            alive = place == best or self.random.random() < 0.1
            states.append(self.state(size, alive, judged=True))
        asides = tuple(verdict(state) for state in states[:-1])
        return Example(prompts.vote_prompt(states), f"The best choice is {best + 1}", asides)


def training_puzzles() -> list[State]:
    """Every puzzle but the test, tuning and paper's puzzles. Without the paper's data, the shipped list of them."""
    if not os.environ.get("TOTLAB_PAPER_DIR"):
        return game24.training_puzzles()
    held_out = {*paper.game24_puzzles(), *game24.held_out_puzzles(), *game24.tuning_puzzles()}
    return [puzzle for puzzle in game24.all_puzzles() if puzzle not in held_out]


def make(path: Path, steps: int, options: Namespace) -> Run:
    """Train `pocket`, and save `pocket-early` an eighth of the way through."""
    puzzles = training_puzzles()
    listing = "".join(f"{game24.show(puzzle)}\n" for puzzle in puzzles)
    path.with_name("training_puzzles.txt").write_text(listing, "utf-8")
    corpus = Game24Corpus(puzzles, options.seed)
    start = untrained(VOCABULARY, QUERIES, width=128, layers=4, seed=options.seed, steps=steps)
    with seeded_trainer(start, options.seed) as trainer:

        def batch() -> Iterator[Group]:
            if trainer.card["step"] == steps // 8:
                write_checkpoint(trainer.checkpoint(), path.with_stem("pocket-early"))
            return corpus.batch()

        return train(trainer, batch, path, steps)
