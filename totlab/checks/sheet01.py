"""Checks for sheet 01, input output."""

import re
from collections import Counter
from math import comb
from random import Random

from .trials import Case, Function, Inputs, Trial, examine, like


def check_mismatch(mismatch: Function) -> None:
    def reference(puzzle: tuple[int, ...], reply: str) -> tuple[list[int], list[int]]:
        given = Counter(puzzle)
        used = Counter(int(word) for word in re.findall(r"\d+", reply.split("=")[0]))
        return sorted((given - used).elements()), sorted((used - given).elements())

    def draw(rng: Random) -> Inputs:
        numbers = rng.sample([*range(14), 24, 100, 1000], 4)
        used = rng.choices([0, *numbers], k=rng.randint(1, 6))
        words = [rng.choice(["{}", "{}", "({})"]).format(number) for number in used]
        expression = rng.choice([" + ", "-", " - ", "*", " / ", "/", " × "]).join(words)
        ending = rng.choice(["", " = 24", "=24", " = 7", " = 4 * 6 = 24", " =", ".", " = 24\nSo 4 * 6"])
        puzzle = tuple(rng.choices(numbers, k=rng.randint(1, 6)))
        return puzzle, rng.choice(["", "", " ", "Answer: "]) + expression + ending

    chosen = [
        Case(
            ((1, 2), "1 + 2"),
            "Compare the numbers as ints, and return two empty lists when they agree.",
            signs=[(([2], []), "The last number was lost. A reply may have no =, and then `find` gives -1.")],
        ),
        Case(((1, 2), "1 + 3"), "The missing numbers come first, and the extra ones second, as ints."),
        Case(((1, 2), "1 + 2 = 3"), "What follows the = is a claim, and not part of the expression."),
        Case(((1, 2), "1 + 2 = 2 + 1 = 3"), "Look only at the text before the first =."),
        Case(((2, 10), "2 + 10"), "A number may have several digits."),
        Case(((2, 10), "(10-2)"), "A number may touch a bracket or a sign. A minus sign is not part of it."),
        Case(((4, 4), "4 + 5"), "There are two 4s, and a set or an `in` test forgets that. Count them."),
        Case(((1, 4), "4 * 4 * 4"), "A number that is used too often is extra once for each use."),
        Case(((10, 9), "12 + 3"), "Sort both lists, as numbers."),
        Case(((1, 2), "= 1 + 2"), "Nothing stands before this =, so the expression has no numbers.", edge=True),
        Case(((1, 2), ""), "A reply with no numbers leaves out all of the puzzle's.", edge=True),
    ]
    examine(mismatch, like(reference), chosen, draw)


def check_reheat(reheat: Function) -> None:
    def test(trial: Trial, odds: dict[str, float], temperature: float) -> None:
        if temperature == 0:
            weights = {token: float(p == max(odds.values())) for token, p in odds.items()}
        else:
            weights = {token: p ** (1 / temperature) for token, p in odds.items()}
        got = trial.call(odds, temperature)
        trial.expect({token: weight / sum(weights.values()) for token, weight in weights.items()}, got)
        trial.require(got is not odds, "a new dictionary", got, "Return a new dictionary, not the one you were given.")

    def draw(rng: Random) -> Inputs:
        tokens = rng.sample(["4", "10", "(", "+", " ", "", "a", "A", "z", "\n", "24", "sure"], rng.randint(1, 12))
        temperature = rng.choice([0, 0.0, 0.01, 0.05, 0.3, 0.7, 1, 1.5, 2, 10, 100])
        sizes = [*range(1, 11), 100, 1000, 1001]
        counts = rng.choices(sizes, k=len(tokens)) if temperature else rng.sample(sizes, len(tokens))
        return {token: count / sum(counts) for token, count in zip(tokens, counts)}, temperature

    uneven = {"a": 0.2, "b": 0.8}
    chosen = [
        Case((uneven, 1), "At temperature 1 the probabilities stay as they are."),
        Case(({"a": 0.5, "b": 0.5}, 0.5), "The new probabilities must add up to 1."),
        Case(
            (uneven, 0.5),
            "Raise each probability to the power 1 / temperature, and then divide by the total.",
            signs=[({"a": round(1 / 17, n), "b": round(16 / 17, n)}, "Do not round.") for n in range(2, 9)],
        ),
        Case((uneven, 2), "The same rule holds above 1, where it brings the probabilities closer together."),
        Case(({"a": 0.499, "b": 0.501}, 0.01), "The same rule holds at every temperature above 0, however low."),
        Case((uneven, 0), "Temperature 0 is a case of its own: the top token gets 1, and each other 0.", edge=True),
        Case(
            ({"a": 0.3, "b": 0.45, "c": 0.25}, 0),
            "The most likely token gets 1, wherever it stands, even below 0.5.",
            signs=[
                (
                    {"a": 0, "b": 0, "c": 1},
                    "The most likely token has the highest probability. "
                    "With no `key`, `max` compares the tokens' names.",
                )
            ],
        ),
    ]
    examine(reheat, test, chosen, draw)


def check_sign_test(sign_test: Function) -> None:
    def reference(first: list[bool], second: list[bool]) -> float:
        tosses = [a for a, b in zip(first, second) if a != b]
        n = len(tosses)
        lead = abs(tosses.count(True) - tosses.count(False))
        return sum(comb(n, i) for i in range(n + 1) if abs(2 * i - n) >= lead) / 2**n

    def draw(rng: Random) -> Inputs:
        size = rng.randint(1, 10)
        return tuple([rng.random() < skill for _ in range(size)] for skill in (rng.random(), rng.random()))

    chosen = [
        Case(
            ([True] * 2, [False] * 2),
            "Two tosses have four outcomes, and two of them are as uneven as 2 to 0.",
            signs=[(0.25, "Either method might have won both, so count both tails of the distribution.")],
        ),
        Case(([False] * 2, [True] * 2), "The order of the two methods makes no difference."),
        Case(
            ([True] + [False], [False] + [True]), "Count this split and all that are more uneven, but each only once."
        ),
        Case(
            ([True] * 3 + [False], [False] * 2 + [True] + [False]),
            "A puzzle that both solve, or neither, is no toss of the coin.",
        ),
        Case(
            ([True] + [False], [True] + [False]), "With no tosses there is no evidence, and the result is 1.", edge=True
        ),
        Case(([], []), "With no puzzles there are no tosses, and the result is 1.", edge=True),
        Case(([True] * 4 + [False], [False] * 4 + [True]), "Count this split and also every more uneven one."),
        Case(([True] * 14, [False] * 14), "A p-value can be very small. Count exactly, and do not round."),
    ]
    examine(sign_test, like(reference), chosen, draw)
