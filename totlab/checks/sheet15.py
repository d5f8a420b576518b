"""Checks for sheet 15, where a tree pays."""

from collections import Counter
from math import prod
from random import Random

from ..tasks.poems import rhyme
from .trials import Case, Function, Inputs, examine, like

WORDS = ["night", "bright", "kite", "day", "grey", "away", "sea", "free", "gold", "bowled", "cough", "though", "glow"]
Words = tuple[str, ...]


def check_recombined(recombined: Function) -> None:
    def reference(values: dict[Words, float], memory: int) -> list[Words]:
        kept = []
        for order in values:
            same_words = [other for other in values if Counter(other) == Counter(order)]
            alike = [other for other in same_words if other[::-1][:memory] == order[::-1][:memory]]
            if values[order] == max(values[other] for other in alike):
                kept.append(order)
        return sorted(kept, key=lambda order: -values[order])

    def draw(rng: Random) -> Inputs:
        length = rng.randint(1, 4)
        orders = [tuple(rng.sample(["the", "the", "old", "old", "man"], length)) for _ in range(rng.randint(0, 9))]
        values = rng.sample(range(-40, 0), len(orders))
        return dict(zip(orders, map(float, values))), rng.randint(0, 3)

    def case(values: dict[str, float], memory: int) -> Inputs:
        return {tuple(text.split()): value for text, value in values.items()}, memory

    chosen = [
        Case(case({"the old": -5.0, "the man": -3.0}, 1), "The best is first, and -3 is higher than -5."),
        Case(case({"old the man": -9.0, "the old man": -4.0}, 1), "Of orders that are alike, keep only the best."),
        Case(case({"the old man": -4.0, "the man old": -9.0}, 1), "Orders that end in different words both stay."),
        Case(case({"the man": -3.0, "old man": -5.0}, 1), "Orders that have used different words both stay."),
        Case(case({"the old man": -4.0, "old the man": -9.0}, 2), "Compare the last `memory` words, not only one."),
        Case(
            case({"the old the man": -8.0, "old the old man": -9.0}, 1),
            "A word may be used twice, and a set forgets how many times.",
        ),
        Case(
            case({"the old": -3.0, "old the": -5.0}, 0),
            "With a `memory` of 0 no last words are compared, but `order[-0:]` is the whole order.",
            edge=True,
        ),
        Case(case({}, 1), "With no orders, return an empty list.", edge=True),
    ]
    examine(recombined, like(reference), chosen, draw)


def check_keeps_scheme(keeps_scheme: Function) -> None:
    def reference(ends: list[str], scheme: str) -> bool:
        sounds = {(letter, rhyme(end)) for letter, end in zip(scheme, ends)}
        return len(sounds) == len(set(scheme[: len(ends)]))

    def draw(rng: Random) -> Inputs:
        scheme = "".join(rng.choices("ABC", k=rng.randint(1, 6)))
        return rng.sample(WORDS[: rng.choice([6, 13])], rng.randint(0, len(scheme))), scheme

    chosen = [
        Case((["night", "bright"], "AA"), "Two lines with one letter, which rhyme."),
        Case((["night", "day"], "AA"), "Two lines with one letter must rhyme."),
        Case((["night", "kite"], "AA"), "Compare sounds with `poems.rhyme`, and not spellings."),
        Case((["night", "day", "kite", "grey"], "ABAB"), "A line's partner need not be the line just before it."),
        Case((["night", "day", "kite", "sea"], "ABAB"), "Test every letter, and not only the first."),
        Case((["night", "day", "kite"], "ABAB"), "An unfinished poem passes if nothing is wrong yet.", edge=True),
        Case((["night", "kite"], "AB"), "Lines with different letters may rhyme too."),
        Case((["night", "kite", "day"], "AAA"), "A letter may be on more than two lines."),
        Case(([], "AABB"), "A poem with no lines has broken no rule.", edge=True),
    ]
    examine(keeps_scheme, like(reference), chosen, draw)


def check_restart_cost(restart_cost: Function) -> None:
    def reference(chances: list[float]) -> float:
        return sum(prod(chances[:i]) for i in range(len(chances))) / prod(chances)

    def draw(rng: Random) -> Inputs:
        return ([rng.randint(1, 20) / 20 for _ in range(rng.randint(1, 8))],)

    chosen = [
        Case(([1.0, 1.0, 1.0],), "Every line passes, so each is written once."),
        Case(([0.25],), "A line that passes one time in four takes four attempts. The bad lines count too."),
        Case(
            ([0.5, 0.5],),
            "An attempt writes 1.5 lines on average, and one attempt in four succeeds.",
            signs=[
                (8.0, "That is the cost of whole poems. Here an attempt ends at its first bad line."),
                (4.0, "A bad line loses the lines before it too, and every line of an attempt counts."),
                (1.5, "That is the cost of one attempt. How many attempts does it take?"),
            ],
        ),
        Case(([0.1, 1.0],), "The order matters: a line is written only if all the lines before it passed."),
        Case(([0.5, 0.5, 0.5],), "The third line is written only if both the first and the second passed."),
    ]
    examine(restart_cost, like(reference), chosen, draw)


def check_fresh_first(fresh_first: Function) -> None:
    def reference(promises: dict[str, float], used: Counter[str], threshold: float) -> list[str]:
        kept = [word for word in promises if promises[word] >= threshold]
        return sorted(kept, key=lambda word: (used[rhyme(word)], -promises[word]))

    def draw(rng: Random) -> Inputs:
        promises = {word: rng.randint(0, 6) / 50 for word in rng.sample(WORDS, rng.randint(0, 7))}
        earlier = rng.choices(WORDS, k=rng.randint(0, 8))
        return promises, Counter(map(rhyme, earlier)), rng.choice([0.0, 0.02, 0.06])

    some = Counter({"AY T": 3, "EY": 1})
    chosen = [
        Case(
            ({"day": 0.04, "night": 0.1}, Counter(), 0.02), "With no earlier poems, the most promising word is first."
        ),
        Case(({"day": 0.04, "cough": 0.0}, Counter(), 0.02), "Leave out a word below the threshold, however fresh."),
        Case(
            ({"day": 0.04, "sea": 0.02}, Counter(), 0.04), "Use the `threshold` given, and keep a word that equals it."
        ),
        Case(
            ({"night": 0.1, "sea": 0.03}, some, 0.02), "`used` counts rhymes, not words: look up `poems.rhyme(word)`."
        ),
        Case(({"kite": 0.1, "day": 0.03}, some, 0.02), "A rhyme that was used once comes before one used three times."),
        Case(({"sea": 0.04, "gold": 0.04, "free": 0.04}, some, 0.02), "Words that tie keep the order that they had."),
        Case(({"cough": 0.0}, some, 0.02), "If no word is left, return an empty list.", edge=True),
    ]
    examine(fresh_first, like(reference), chosen, draw)
