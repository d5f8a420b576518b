import random
import re
from functools import partial

import pytest
from helpers import ROOT, needs_torch

from totlab import InputError, load_model, training
from totlab.tasks import game24


def grpo(reward):
    puzzles, rng = game24.training_puzzles(), random.Random(0)
    return partial(training.grpo, puzzles=puzzles, ask=game24.step_prompt, reward=reward, rng=rng, size=2)


@pytest.mark.parametrize("rewards", [[0.1 + 0.2, 0.3, 0.3], [0.1 + 0.2 - 0.3, 0], [1e12 / 3, 1e12 * (1 / 3)], [5]])
def test_rewards_that_differ_only_by_rounding_give_no_advantage(rewards):
    assert training.advantages(rewards) == [0] * len(rewards)


def test_advantages_do_not_depend_on_the_rewards_scale():
    for scale in (1e-6, 1, 1e6):
        assert training.advantages([3 * scale, scale]) == pytest.approx([1, -1])


def test_pass_at_k_is_the_share_of_subsets_that_hold_a_rewarded_reply():
    samples, reward = {"x": ["x", "a", "b", "c"], "y": ["a"] * 4}, str.__eq__
    assert [training.pass_at(k, samples, reward) for k in (1, 2, 4)] == [[0.25, 0], [0.5, 0], [1, 0]]
    with pytest.raises(InputError, match="pass@5 needs at least 5 samples"):
        training.pass_at(5, samples, reward)
    with pytest.raises(InputError, match="The reward <lambda> returned 'yes'"):
        training.pass_at(1, samples, lambda *_: "yes")


@needs_torch
def test_reinforcement_makes_what_is_rewarded_likelier(tmp_path, pocket):
    run = training.reinforce(grpo(lambda _, reply: " + " in reply), tmp_path / "x.safetensors", 10, rate=1e-3)
    prompts = [game24.step_prompt(puzzle) for puzzle in game24.tuning_puzzles()]
    before, after = (sum(" + " in reply for [reply] in model(prompts)) for model in (pocket, load_model(run.path)))
    assert after > before + 25 and len(run.rewards) == 10


@needs_torch
@pytest.mark.parametrize(
    "reward, cause",
    [
        (lambda *_: None, "The reward <lambda> returned None"),
        (lambda reply: 1, "The reward <lambda> should take a puzzle and a reply"),
        (lambda *_: [1], "should return a finite number"),
        (lambda *_: "1", "should return a finite number"),
        (lambda *_: float("nan"), "should return a finite number"),
        (lambda *_: game24.check("1 1 1 1", ""), "all the replies got the same reward"),
    ],
)
def test_a_reward_that_cannot_teach_is_named(tmp_path, reward, cause):
    with pytest.raises(InputError, match=cause):
        training.reinforce(grpo(reward), tmp_path / "x.safetensors", 3)


@needs_torch
@pytest.mark.parametrize("weight", [0, 1e-9])
def test_a_run_whose_gradients_are_all_zero_is_stopped(tmp_path, weight):
    def step(policy):
        policy.learn(weight * policy.log_probabilities([(game24.value_prompt((1, 1)), "sure")]).sum())
        return 0

    with pytest.raises(InputError, match="Nothing was learned in 10 steps"):
        training.reinforce(step, tmp_path / "x.safetensors", 12)


@needs_torch
def test_a_base_that_was_left_out_is_named(tmp_path):
    step = partial(grpo(str.__eq__), ask=game24.stream_prompt)
    with pytest.raises(InputError, match=r"pocket \(the base= of reinforce\) was not trained for"):
        training.reinforce(step, tmp_path / "x.safetensors", 1)


@needs_torch
@pytest.mark.slow
def test_the_recipe_in_the_docs_learns_half_of_what_its_teacher_solves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = (ROOT / "docs/extending.md").read_text("utf-8").partition("## Search in one reply on your task")[2]
    code = re.search(r"(?s)```python\n(.*?)```", section)[1]
    exec(code.replace("steps=40,", "steps=2,"), names := {})  # the claim is about imitation, so reinforcement is short
    assert names["before"].accuracy >= names["taught"].accuracy / 2 > 0


@needs_torch
@pytest.mark.parametrize("fault, cause", [(KeyboardInterrupt, "Interrupted after 6"), (None, "not a finite number")])
def test_a_run_that_stops_keeps_its_last_good_checkpoint(tmp_path, pocket, fault, cause):
    prompt = game24.value_prompt((1, 1))

    def step(policy):
        [log] = policy.log_probabilities([(prompt, "impossible")])
        if not policy.updates:
            assert log.exp().item() == pytest.approx(pocket.odds(prompt)["impossible"], abs=1e-3)
        if policy.updates == 6 and fault:
            raise fault
        policy.learn(log * (float("nan") if policy.updates == 6 else 1))
        return 0

    with pytest.raises(InputError, match=f"{cause}.*The last checkpoint is"):
        training.reinforce(step, tmp_path / "x.safetensors", 20)
    assert load_model(tmp_path / "x.safetensors").checkpoint.card["step"] == 8005
