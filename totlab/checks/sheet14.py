"""Checks for sheet 14, reinforcement learning."""

from bisect import bisect_left
from itertools import pairwise
from math import exp, log
from random import Random

from .scripts import some_size, some_values
from .trials import Case, Function, Inputs, Trial, examine, like
from .values import as_builtin, is_row


def check_mixed_share(mixed_share: Function) -> None:
    def reference(chances: list[float], n: int) -> float:
        return sum(1 - p**n - (1 - p) ** n for p in chances) / len(chances)

    def draw(rng: Random) -> Inputs:
        return some_values(rng, some_size(rng)), some_size(rng)

    chosen = [
        Case(
            ([0.5], 2), "A group teaches nothing if it is all wrong, or if it is all right. Compute the rest exactly."
        ),
        Case(([0.5], 1), "A group of one always agrees with itself."),
        Case(([0.1], 3), "All right has the probability p ** n, and all wrong has (1 - p) ** n."),
        Case(([0.0, 1.0], 4), "Calculate it for each puzzle, and take the mean last.", edge=True),
        Case(([0.5, 0.5], 2), "Return a share of all the groups, one for each puzzle, and not their number."),
        Case(([0.0, 0.5, 1.0], 2), "A puzzle that is always or never solved gets a group too. Keep it in the mean."),
        Case(([0.5, 0.5, 0.1], 2), "Two puzzles with the same probability are still two puzzles."),
    ]
    examine(mixed_share, like(reference), chosen, draw)


def check_brief_reward(brief_reward: Function) -> None:
    def fades(limit: int) -> bool:
        """Do the rewards of long replies come too close for a float to tell apart, as with 0.5 ** length?"""
        lowest = brief_reward(True, limit, limit)
        flat_from = bisect_left(range(limit), True, key=lambda length: brief_reward(True, length, limit) <= lowest)
        return flat_from > 512 and brief_reward(True, flat_from - 1, limit) - lowest < 1e-12

    def test(trial: Trial, lengths: list[int], limit: int) -> None:
        trial.given = f"right and wrong replies of the lengths {lengths}, {limit=}"
        got = {
            "right": [trial.call(True, length, limit) for length in lengths],
            "wrong": [trial.call(False, length, limit) for length in lengths],
        }
        right, wrong = map(as_builtin, got.values())
        trial.require(is_row(right + wrong, float), "numbers", got, "Return a number.")
        trial.require(len(set(wrong)) == 1, "one reward for all wrong replies", got, "Do not pay for giving up.")
        within = all(0 <= round(reward, 9) <= 1 for reward in right + wrong)
        trial.require(within, "rewards from 0 to 1", got, "Scale the length by the limit, so that the rewards fit.")
        if not fades(limit):
            falling = all(a > b for a, b in pairwise(right))
            trial.require(falling, "falling rewards", got, "The shorter right reply gets more, even by one token.")
            trial.require(right[-1] > wrong[0], "right above wrong", got, "Even the longest right reply must win.")

    def draw(rng: Random) -> Inputs:
        limit = rng.choice([rng.randint(1, 20), rng.randint(2, 512), rng.randint(2, 4000)])
        length = rng.randrange(limit)
        return sorted({length, length + 1, rng.randint(0, limit)}), limit

    chosen = [
        Case(([1, 2], 2), ""),
        Case(([0, 1, 2], 2), "A reply may have a length of 0.", edge=True),
        Case(([0, 1, 5, 9, 10], 10), ""),
        Case(([0, 1, 256, 511, 512], 512), ""),
        Case(([0, 1, 1500, 2999, 3000], 3000), ""),
        Case(([0, 50_000, 99_999, 100_000], 100_000), ""),
    ]
    examine(brief_reward, test, chosen, draw)


def check_clipped_gain(clipped_gain: Function) -> None:
    def reference(log_now: float, log_then: float, advantage: float, epsilon: float) -> float:
        ratio = exp(log_now - log_then)
        held = min(max(ratio, 1 - epsilon), 1 + epsilon)
        return min(ratio * advantage, held * advantage)

    def draw(rng: Random) -> Inputs:
        log_then = -rng.randint(0, rng.choice([5, 90, 400])) / 10
        log_now = min(0.0, round(log_then + rng.choice([0.3, 1.5, 12]) * rng.uniform(-1, 1), 2))
        return log_now, log_then, rng.randint(-20, 20) / rng.choice([1, 10]), rng.choice([0.0, 0.1, 0.2, 0.3, 0.5, 0.9])

    chosen = [
        Case((-1.0, -1.0, 2.0, 0.2), "The two logs are equal, so the ratio is 1 and the gain is the advantage."),
        Case(
            (log(0.55), log(0.5), 1.0, 0.2), "The ratio is exp(log_now - log_then), and here it is within the limits."
        ),
        Case((log(0.8), log(0.4), 1.0, 0.2), "A good token earns nothing more past a ratio of 1 + epsilon."),
        Case((log(0.2), log(0.4), 1.0, 0.2), "Take the lower of the two products: a loss is not clipped."),
        Case(
            (log(0.2), log(0.4), -1.0, 0.2), "Clip at 1 - epsilon too. Multiply first, and take the lower afterwards."
        ),
        Case((log(0.8), log(0.4), -1.0, 0.2), "A bad token that has become more likely counts in full."),
        Case((log(0.8), log(0.4), 1.0, 0.5), "Use the `epsilon` that is passed in."),
        Case((log(0.8), log(0.4), 3.0, 0.2), "Clip the ratio, and then multiply it by the whole advantage."),
    ]
    examine(clipped_gain, like(reference), chosen, draw)
