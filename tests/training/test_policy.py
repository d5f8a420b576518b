import pytest
from helpers import needs_torch

from totlab import InputError, training
from totlab.tasks import crosswords, game24


@needs_torch
@pytest.mark.parametrize("limit", [{"max_tokens": 10}, {"max_tokens": 1}, {"stop": "="}])
def test_the_start_of_a_reply_is_at_least_as_probable_as_the_whole(tmp_path, limit):
    def step(policy):
        prompt = game24.cot_prompt((4, 4, 5, 8))
        [[whole]], [[start]] = (policy.model([prompt], temperature=0, **settings) for settings in ({}, limit))
        logs = policy.log_probabilities([(prompt, whole), (prompt, start), (prompt, "".join(start))])
        assert logs[2] < logs[0] < logs[1] < 0  # the last is plain text, which ends where it ends
        policy.learn(-logs[0])
        return 1

    training.reinforce(step, tmp_path / "x.safetensors", 1)


@needs_torch
def test_a_policy_learns_from_any_reply_that_it_writes(tmp_path):
    prompt, replies = game24.cot_prompt((4, 5, 6, 10)), ["(1)\nChoice 2: 4", "(1)\nSteps:"]

    def step(policy):
        [babble] = policy.model([prompt], n=20, temperature=50, max_tokens=20)
        logs = policy.log_probabilities([(prompt, reply) for reply in replies + babble])
        policy.learn(-logs.mean())
        return logs[0].item()

    before, after = training.reinforce(step, tmp_path / "x.safetensors", 2).rewards
    assert before < after < 0


@needs_torch
def test_a_reply_that_the_policy_cannot_write_is_named(tmp_path):
    def step(policy):
        return policy.log_probabilities([(crosswords.guess_prompt("A subject", "_____"), "topic")])

    with pytest.raises(InputError, match="can read 'topic', but cannot write it"):
        training.reinforce(step, tmp_path / "x.safetensors", 1, base="pocket-crosswords")
