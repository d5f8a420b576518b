from types import SimpleNamespace

import numpy as np

from totlab.models.prompts import MARK
from totlab.tasks import gsm8k
from totlab.tasks.gsm8k.verifier import beam, fit, hidden_state, vote


def test_the_vote():
    assert vote(["", "", "7", "5", "5"], [1] * 5) == 3
    assert vote(["7", "5", "5"], [0.9, 0.4, 0.4]) == 0
    assert vote(["", "7", "5", "5", "7"], [1] * 5) == 1


def test_a_verifier_finds_a_direction_that_carries_over():
    states = np.random.default_rng(0).normal(size=(100, 8, 20)) * np.arange(1, 21) + 5
    right = states[..., 0] > 5
    assert ((fit(states[:80], right[:80], 1)(states[80:]) > 0.5) == right[80:]).mean() > 0.9


def test_the_beam_goes_on_from_its_best_steps_and_votes_among_those_that_ended():
    class Scripted:
        def __call__(self, prompts, n, **_):
            steps = [prompt.partition(MARK)[2] for prompt in prompts]
            first = ["step 1", "step 3", "step 2", "Perhaps 1.", "step 3", ""]
            return [[f"The answer is {step[5]}"] * n if step else first for step in steps]

        def trace(self, prompt, reply):
            return SimpleNamespace(states=np.array([int(gsm8k.read_answer(reply)) / 10]))

    root = gsm8k.start("Which?")
    assert gsm8k.answer(beam(Scripted(), root, float, float, k=5)) == "3"
    assert [(child.thought, len(child.children)) for child in root.children if child.children] == [
        ("step 2.", 2),
        ("step 3.", 2),
    ]


def test_the_verifier_reads_the_last_eight_tokens():
    model = SimpleNamespace(trace=lambda prompt, reply: SimpleNamespace(states=np.arange(20.0)[:, None]))
    assert hidden_state(model, "prompt", "reply").tolist() == [15.5]
