"""Checks for sheet 11, your own problem."""

from itertools import product
from random import Random

from ..tree import Node
from .scripts import VALUES, some_values
from .trials import Case, Function, Inputs, Trial, examine, like
from .values import ranking


def check_worth_using(worth_using: Function) -> None:
    def reference(methods: dict[str, tuple[float, float]]) -> list[str]:
        kept = []
        for name, (tokens, accuracy) in methods.items():
            rivals = [methods[other] for other in methods if other != name]
            if not any(cost <= tokens and solved >= accuracy for cost, solved in rivals):
                kept.append(name)
        return sorted(kept, key=lambda name: methods[name])

    def draw(rng: Random) -> Inputs:
        size = rng.randint(1, 12)
        points = list(product([0, 9, 9.4, 20, 100, 1500, 10**7], VALUES))
        return (dict(zip(rng.sample("abcdefghijkl", size), rng.sample(points, size))),)

    chosen = [
        Case(({"a": (10, 0.5)},), "Return a list of names. A method is not beaten by itself."),
        Case(({"a": (10, 0.5), "b": (20, 0.4)},), "A method that costs more and solves less is not worth using."),
        Case(({"b": (20, 0.9), "a": (10, 0.5)},), "Neither beats the other. List them from the cheapest up."),
        Case(({"a": (20, 0.9), "b": (10, 0.5)},), "List them by their tokens, and not by name."),
        Case(({"a": (10, 0.5), "b": (20, 0.5)},), "Paying more for the same accuracy is not worth it."),
        Case(({"a": (10, 0.4), "b": (10, 0.5)},), "Of two that cost the same, only the better is worth using."),
        Case(({"a": (10, 0.5), "b": (10, 0.4)},), "Of two that cost the same, only the better is worth using."),
        Case(({"a": (1, 0.8), "b": (2, 0.3), "c": (3, 0.5)},), "Compare with every cheaper method, not just one."),
        Case(({"a": (1, 0.0)},), "The cheapest is on the list even if it solves nothing."),
        Case(({},), "With no methods, the list is empty.", edge=True),
    ]
    examine(worth_using, like(reference), chosen, draw)


def check_widening(widening: Function) -> None:
    def test(trial: Trial, values: list[float | None], enough: float, most: int) -> None:
        results = {2**i: value for i, value in enumerate(values)}
        trial.given = f"a search whose values by breadth are {results}, {enough=}, {most=}"
        nodes = {breadth: Node(f"the node from breadth {breadth}") for breadth in results}
        tried: list[int] = []

        def search(breadth: int) -> Node | None:
            allowed = breadth in results and breadth not in tried
            tried.append(breadth)
            trial.require(
                allowed,
                f"breadths from {list(results)}",
                tried,
                "Double the breadth each time, from 1. Try each power of two once, and none greater than `most`.",
            )
            nodes[breadth].value = results[breadth]
            return None if results[breadth] is None else nodes[breadth]

        got = trial.call(search, enough, most, optional=True)
        scored = {breadth: value for breadth, value in results.items() if value is not None}
        last = min((breadth for breadth in scored if scored[breadth] >= enough), default=most)
        needed = [breadth for breadth in results if breadth <= last]
        found = {nodes[breadth]: scored[breadth] for breadth in needed if breadth in scored}
        trial.expect(needed, tried, what="breadths tried")
        trial.expect(ranking(found, [got])[0] if found else None, got)

    def draw(rng: Random) -> Inputs:
        most = rng.choice([1, 2, 3, 4, 7, 8, 9, 16, 40, 64, 300, 1023, 1024, 5000])
        values = [None if rng.random() < 0.25 else value for value in some_values(rng, most.bit_length())]
        return values, rng.choice(VALUES), most

    chosen = [
        Case(([0.9, 1.0], 0.5, 2), "Start at breadth 1, and return the first node that is good enough, at once."),
        Case(([0.5, 1.0], 0.5, 2), "A value equal to `enough` is enough."),
        Case(([0.1, 0.2, 0.9, 1.0], 0.5, 8), "Go on until a node is good enough, and no further."),
        Case(([0.1, 0.9], 0.5, 2), "Try `most` itself, if it is a power of two."),
        Case(([0.1, 0.3, 0.2], 0.5, 4), "If nothing was good enough, return the best node, not the last or the first."),
        Case(([0.1, 0.3], 0.5, 3), "Try every power of two that is no greater than `most`."),
        Case(([0.2, 0.2], 0.5, 2), "Between nodes of equal value, either will do."),
        Case(([None, 0.0], 0.5, 2), "Go on after a search that returns None. Any node is better, even at 0."),
        Case(([0.1, None], 0.5, 2), "A later search that returns None does not replace an earlier node."),
        Case(([None, None], 0.5, 2), "If every search returns None, so do you.", edge=True),
    ]
    examine(widening, test, chosen, draw)


def check_pour(pour: Function) -> None:
    def outcomes(small: int, large: int) -> dict[str, tuple[int, int]]:
        down = min(small, 5 - large)
        up = min(large, 3 - small)
        return {
            "fill 3": (3, large),
            "fill 5": (small, 5),
            "empty 3": (0, large),
            "empty 5": (small, 0),
            "pour 3": (small - down, large + down),
            "pour 5": (small + up, large - up),
        }

    def test(trial: Trial, state: tuple[int, int], thought: str) -> None:
        got = trial.call(state, thought, optional=True)
        expected = outcomes(*state).get(thought.strip().lower().removesuffix("."))
        trial.expect(expected, got)
        trial.require(
            got is None or isinstance(got, tuple),
            repr(expected),
            got,
            "Return a tuple, not a list. `merged` uses states as dictionary keys, and a list cannot be one.",
        )

    def draw(rng: Random) -> Inputs:
        move = rng.choice(list(outcomes(0, 0)))
        spelling = rng.choice([move, move, move.upper(), move.title(), move.title().swapcase()])
        tidy = rng.choice(["{}", "{}.", " {} ", " {}. ", "   {}", "{}.   "])
        other = rng.choice(["re{}", "do not {}", "{}0", "{}.5", "{} now", "{} 5", "{}?", "{}!", "{},", "{}. ok"])
        other = rng.choice([other, other, '"{}"', "1. {}", "- {}", "{}\nfill 3", ".{}", "{}.0", "{} into 5"])
        state = (rng.randint(0, 3), rng.randint(0, 5))
        wording = tidy if rng.random() < 0.8 else other
        return state, wording.format(spelling)

    no_steps = {
        "This text is not one of the six thoughts: return None, and never raise.": [
            "fill 4", "fill 35", "drink 3", "fill it", "fill", "", "fill 3 and pour 3", "do not fill 3",
            "Let me think.", "3 fill", "filled 3", "fil 3", "pour 8", "empty 0", ".",
        ],
        "Allow a full stop only at the end, as `removesuffix` does.": [".fill 3", "fill .3", "fill. 3"],
        'A thought is a verb, a space, and then exactly "3" or "5". For any other text, return None.': [
            "fill3", "fill 03", "fill -3", "fill +3",
        ],
    }  # fmt: skip
    chosen = [
        Case(((0, 0), "fill 3"), "Return the litres in the 3-litre jug, and then those in the 5-litre jug."),
        Case(((1, 2), "fill 5"), "A filled jug is full, whatever it held. Leave the other jug as it is."),
        Case(((3, 2), "empty 5"), "Empty the jug that is named, and leave the other as it is."),
        Case(((3, 0), "pour 3"), "Pour from the jug that is named into the other."),
        Case(((3, 4), "pour 3"), "Stop pouring when the other jug is full. The rest stays where it was."),
        Case(((1, 5), "pour 5"), "Pouring works in both directions, and the small jug holds only 3."),
        Case(((0, 1), "pour 5"), "Stop pouring when the jug is empty."),
        Case(((3, 0), "fill 3"), "A thought that changes nothing is still a step: return the state."),
        Case(((0, 0), "  Fill 5. "), "A model may add spaces, capitals or a full stop.", edge=True),
    ]
    for hint, texts in no_steps.items():
        chosen += [Case(((0, 0), text), hint, edge=True) for text in texts]
    examine(pour, test, chosen, draw, count=600)
