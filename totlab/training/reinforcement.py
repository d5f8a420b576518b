"""Reinforcement learning: `advantages`, `grpo` and `pass_at` from lesson 14, and the loop around them."""

import os
import random
from collections.abc import Callable, Iterator
from math import comb, inf, isclose, isfinite
from numbers import Real
from statistics import mean, pstdev
from typing import Any

import numpy as np

from ..errors import InputError, name_of, require_count, wrong_shape
from ..support.progress import progress
from ..task import Check
from .policy import Policy
from .runs import Run, Watch, checked_path, checkpoint_of, run_and_save
from .torch_setup import seeded_trainer

Ask = Callable[[Any], str]  # the prompt for a puzzle
Reward = Callable[[Any, str], Any]  # a number for a puzzle and a reply
PATIENCE = 10  # steps at the start in which something must be learned


def advantages(rewards: list[float]) -> list[float]:
    """How far each reward is above the mean of its group, in standard deviations."""
    if isclose(min(rewards), max(rewards), abs_tol=1e-9):  # a rounding error is no difference
        return [0.0] * len(rewards)
    return [(reward - mean(rewards)) / pstdev(rewards) for reward in rewards]


def grpo(policy: Policy, puzzles: list[Any], ask: Ask, reward: Reward, rng: random.Random, size: int = 24) -> float:
    """One step: sample a group for each of `size` puzzles, and move toward the better replies of each group."""
    reward = checked_reward(reward)
    batch = rng.sample(puzzles, min(size, len(puzzles)))
    prompts = [ask(puzzle) for puzzle in batch]
    groups = policy.model(prompts, n=8, temperature=1, seed=rng.randrange(10**6))
    examples = []
    weights = []
    scores = []
    for puzzle, prompt, group in zip(batch, prompts, groups):
        rewards = [reward(puzzle, reply) for reply in group]
        scores += rewards
        if any(advantages(rewards)):
            examples += [(prompt, reply) for reply in group]
            weights += advantages(rewards)
    if examples:
        logs = policy.log_probabilities(examples)
        gain: Any = sum(weight * log for weight, log in zip(weights, logs))
        policy.learn(-gain / len(examples))
    return mean(scores)


def pass_at(k: int, samples: dict[Any, list[str]], reward: Reward) -> list[float]:
    """For each puzzle, the probability that k of its samples include one that is rewarded."""
    reward = checked_reward(reward)
    probabilities = []
    for puzzle, group in samples.items():
        if len(group) < k:
            raise InputError(f"pass@{k} needs at least {k} samples of each puzzle.")
        wrong = sum(reward(puzzle, reply) <= 0 for reply in group)
        probabilities.append(1 - comb(wrong, k) / comb(len(group), k))
    return probabilities


def reinforce(
    step: Callable[[Policy], float],
    path: str | os.PathLike[str],
    steps: int = 40,
    *,
    base: str | os.PathLike[str] = "pocket",
    rate: float = 3e-4,
    watch: Watch = lambda rewards: None,
) -> Run:
    """Call `step(policy)` again and again, on a copy of `base`. It should learn, and return its mean reward.

    Every 5 steps the checkpoint is saved, as by `fine_tune`, and `watch` is given the rewards so far.
    """
    require_count("steps", steps)
    if not callable(step) or not 0 < rate < inf:
        raise InputError("reinforce takes a function step(policy), and a rate above 0.")
    path = checked_path(path)

    def rewards(policy: Policy) -> Iterator[float]:
        for number in progress(range(1, steps + 1), "Steps"):
            reward = step(policy)
            if not isinstance(reward, Real):
                raise wrong_shape(f"The step {name_of(step)}", reward, "its mean reward")
            if number == min(steps, PATIENCE) and not policy.updates:
                raise InputError(
                    f"Nothing was learned in {number} steps: in every group, all the replies got the same "
                    "reward. Try a reward that tells them apart, easier or harder problems, or a higher temperature."
                )
            yield float(reward)

    with seeded_trainer(checkpoint_of(base), seed=0) as trainer:
        policy = Policy(trainer, rate, f"{base} (the base= of reinforce)")
        return run_and_save(trainer, rewards(policy), path, steps, every=5, watch=watch)


def checked_reward(reward: Callable[..., Any]) -> Callable[..., float]:
    """The same reward as a float. It names itself if it returns anything but a finite number, or true or false."""
    name = f"The reward {name_of(reward)}"

    def number(*arguments: object) -> float:
        try:
            result = reward(*arguments)
        except TypeError as error:
            came_from_inside = error.__traceback__ and error.__traceback__.tb_next  # and not from the call itself
            if came_from_inside:
                raise
            raise InputError(f"{name} should take a puzzle and a reply: {error}.") from None
        if isinstance(result, Check | np.bool_):
            return float(bool(result))
        if not isinstance(result, Real) or not isfinite(result):
            raise wrong_shape(name, result, "a finite number, or True or False")
        return float(result)

    return number
