import re

import pytest

from totlab.tasks import game24
from totlab.tasks.game24 import prompts


@pytest.mark.parametrize("name", ["IO", "COT", "STEP", "PROPOSE", "VALUE"])
def test_the_prompts_examples_are_true_and_leak_no_test_puzzle(name):
    examples = getattr(prompts, name).strip().split("\n\n")[1:]
    assert examples
    for example in examples:
        first, *rest = example.splitlines()
        state = tuple(map(int, first.split()[1:]))
        assert len(state) < 4 or state in game24.training_puzzles()
        if "Answer:" in example:
            assert game24.check(state, example)
        if name == "VALUE":
            assert game24.solvable(state) == (rest[-1] != "impossible")
        for step in re.findall(r"\d.*\(left.*", example):
            assert game24.check_step(state, step)
            state = game24.advance(state, step) if name == "COT" else state
