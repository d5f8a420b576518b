"""Reinforcement learning: `advantages`, `grpo` and `pass_at` from lesson 14, and what they need around them."""

import os
import random
from collections.abc import Callable, Iterator, Sequence
from math import comb, inf, isclose, isfinite
from numbers import Real
from statistics import mean, pstdev
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError, name_of, require_count, wrong_shape
from ..models import PocketModel
from ..models.replies import Reply
from ..support.progress import progress
from ..task import Check
from ..thinking import is_cut_off
from .examples import Example, label
from .runs import Run, Watch, checked_path, checkpoint_of, run_and_save, training

if TYPE_CHECKING:
    from torch import Tensor

    from .trainer import Trainer

Ask = Callable[[Any], str]  # the prompt for a puzzle
Reward = Callable[[Any, str], Any]  # a number for a puzzle and a reply
PATIENCE = 10  # steps at the start in which something must be learned


class Stopped(str):
    """A reply that one of the `stop` strings ended."""


class PolicyModel(PocketModel):
    def _reply(self, tokens: list[int], prompt_tokens: int, most: int, stops: tuple[str, ...]) -> Reply:
        reply = super()._reply(tokens, prompt_tokens, most, stops)
        return reply._replace(text=Stopped(reply.text)) if reply.completion_tokens < len(tokens) else reply


class Policy:
    """A pocket model in training. `model` samples from its weights as they are now."""

    def __init__(self, trainer: "Trainer", rate: float, name: str) -> None:
        from torch.optim import Adam

        self._trainer, self._adam = trainer, Adam(trainer.network.parameters(), rate)
        self.model = PolicyModel(trainer.checkpoint(), name)
        self.updates = 0

    def log_probabilities(self, examples: Sequence[tuple[str, str]]) -> "Tensor":
        """For each (prompt, reply), the log of the reply's probability, as a number that PyTorch can differentiate."""
        if not examples:
            raise InputError("log_probabilities needs at least one (prompt, reply).")
        tokenizer = self._trainer.tokenizer
        labelled = []
        for prompt, reply in examples:
            chose_to_end = not (is_cut_off(reply) or isinstance(reply, Stopped))
            labelled.append(label(Example(prompt, reply), tokenizer, ends=chose_to_end))
        last = max(position.target for positions in labelled for position in positions)
        if last >= self._trainer.network.head.out_features:
            raise InputError(f"The policy can read {tokenizer.vocabulary[last]!r}, but cannot write it in a reply.")
        return -self._trainer.losses(labelled)

    def learn(self, loss: "Tensor") -> None:
        """Take one step of Adam to lower a loss."""
        if not getattr(loss, "requires_grad", False) or loss.numel() != 1:
            raise InputError("learn takes one number, worked out from policy.log_probabilities(examples).")
        if self._trainer.find_gradient(loss) < 1e-6:  # nothing but rounding, which Adam would make into a full step
            return
        self._adam.step()
        self._trainer.card["step"] += 1
        self.model = PolicyModel(self._trainer.checkpoint(), self.model.name)
        self.updates += 1


def checked_reward(reward: Callable[..., Any]) -> Callable[..., float]:
    """The same reward as a float. It names itself if it returns anything but a finite number, or true or false."""

    def number(*arguments: object) -> float:
        try:
            result = reward(*arguments)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:  # from within the reward, not from its call
                raise
            raise InputError(f"The reward {name_of(reward)} should take a puzzle and a reply: {error}.") from None
        if isinstance(result, Check | np.bool_):
            return float(bool(result))
        if not isinstance(result, Real) or not isfinite(result):
            raise wrong_shape(f"The reward {name_of(reward)}", result, "a finite number, or True or False")
        return float(result)

    return number


def advantages(rewards: list[float]) -> list[float]:
    """How far each reward is above the mean of its group, in standard deviations."""
    if isclose(min(rewards), max(rewards), abs_tol=1e-9):  # a rounding error is no difference
        return [0.0] * len(rewards)
    return [(reward - mean(rewards)) / pstdev(rewards) for reward in rewards]


def grpo(policy: Policy, puzzles: list[Any], ask: Ask, reward: Reward, rng: random.Random, size: int = 24) -> float:
    """One step: sample a group for each of `size` puzzles, and move toward the better replies of each group."""
    batch, reward = rng.sample(puzzles, min(size, len(puzzles))), checked_reward(reward)
    groups = policy.model([ask(puzzle) for puzzle in batch], n=8, temperature=1, seed=rng.randrange(10**6))
    examples, weights, scores = [], [], []
    for puzzle, group in zip(batch, groups):
        rewards = [reward(puzzle, reply) for reply in group]
        scores += rewards
        if any(advantages(rewards)):
            examples += [(ask(puzzle), reply) for reply in group]
            weights += advantages(rewards)
    if examples:
        logs = policy.log_probabilities(examples)
        policy.learn(-sum(weight * log for weight, log in zip(weights, logs)) / len(examples))  # type: ignore[arg-type]
    return mean(scores)


def pass_at(k: int, samples: dict[Any, list[str]], reward: Reward) -> list[float]:
    """For each puzzle, the probability that k of its samples include one that is rewarded."""
    if any(len(group) < k for group in samples.values()):
        raise InputError(f"pass@{k} needs at least {k} samples of each puzzle.")
    reward = checked_reward(reward)
    wrong = [(sum(reward(puzzle, reply) <= 0 for reply in group), len(group)) for puzzle, group in samples.items()]
    return [1 - comb(count, k) / comb(n, k) for count, n in wrong]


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
            if not isinstance(reward := step(policy), Real):
                raise wrong_shape(f"The step {name_of(step)}", reward, "its mean reward")
            if number == min(steps, PATIENCE) and not policy.updates:
                raise InputError(
                    f"Nothing was learned in {number} steps: in every group, all the replies got the same "
                    "reward. Try a reward that tells them apart, easier or harder problems, or a higher temperature."
                )
            yield float(reward)

    with training(checkpoint_of(base), seed=0) as trainer:
        policy = Policy(trainer, rate, f"{base} (the base= of reinforce)")
        return run_and_save(trainer, rewards(policy), path, steps, 5, watch)
