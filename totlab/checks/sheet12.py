"""Checks for sheet 12, a model of your own."""

from random import Random

from .scripts import ScriptedTree, some_flags, some_size, some_tree
from .trials import AGAIN, ALIKE, Case, Function, Inputs, Trial, examine, like


def check_win_rates(win_rates: Function) -> None:
    def reference(games: list[tuple[list[object], bool]]) -> dict[object, float]:
        rates = {}
        for state in [state for states, _ in games for state in states]:
            outcomes = [won for states, won in games if state in states]
            rates[state] = sum(outcomes) / len(outcomes)
        return rates

    def draw(rng: Random) -> Inputs:
        states = rng.choice([[*"abcde"], [0, 1, 2, 3], [(1, 2, 3), (2, 1, 3), (3, 2, 1)]])
        return ([(rng.choices(states, k=rng.randint(0, 6)), won) for won in some_flags(rng, some_size(rng))],)

    chosen = [
        Case(([(["a"], True)],), "Return a dictionary from each state to a share, from 0 to 1."),
        Case(([(["a", "b"], False)],), "Every state of a game gets its outcome, lost or won."),
        Case(([(["a"], True), (["a"], False)],), "A later game must not replace an earlier one."),
        Case(([(["a"], True), (["b"], False)],), "Divide by the games through that state, not by all."),
        Case(([(["a", "b", "a"], True), (["a"], False)],), "A game counts once for a state."),
        Case(([(["a", "a"], False), (["a"], True)],), "A lost game counts once for a state, too."),
        Case(([(["a"], True), (["a"], True), (["a"], False)],), "Every game counts the same, even two that are alike."),
        Case(([],), "With no games, there are no states.", edge=True),
    ]
    examine(win_rates, like(reference), chosen, draw)


def check_calibration(calibration: Function) -> None:
    def reference(values: list[float], outcomes: list[bool], bins: int) -> list[tuple[float, float]]:
        pairs = []
        for part in range(bins):
            inside = [i for i, value in enumerate(values) if min(int(value * bins), bins - 1) == part]
            if inside:
                said = sum(values[i] for i in inside)
                won = sum(outcomes[i] for i in inside)
                pairs.append((said / len(inside), won / len(inside)))
        return pairs

    def draw(rng: Random) -> Inputs:
        size = some_size(rng)
        bins = rng.choice([1, 2, 3, 4, 5, 7, 8, 10, 25])
        # Only borders that a float holds exactly, so that every way to compute them agrees.
        borders = [i / bins for i in range(bins + 1)] if bins in (2, 4, 8) else [0.0, 1.0]
        inside = [rng.randrange(1, 1000, 2) / 1000 for _ in range(5)] + [0.4999, 0.9999]
        return rng.choices(inside + rng.choices(borders, k=4), k=size), some_flags(rng, size), bins

    chosen = [
        Case(([0.25], [True], 1), "Each pair is the mean of the values first, and the share that were won second."),
        Case(([0.1, 0.2], [True, False], 2), "Use the mean of the values, and leave out an empty part.", edge=True),
        Case(
            ([0.9, 0.1], [True, False], 2), "List the parts from the lowest up, and keep each outcome with its value."
        ),
        Case(([0.25, 0.5], [False, True], 2), "A value on a border goes in the higher part."),
        Case(([0.5, 1.0], [False, True], 2), "A value of 1 goes in the last part, and not past it.", edge=True),
        Case(([0.0, 0.2], [False, True], 4), "Both values are in the first part, which begins at 0. Round down."),
        Case(
            ([0.1, 0.2, 0.2], [False, True, True], 4), "Take the mean of all the values in a part, equal ones included."
        ),
        Case(
            ([0.45, 0.5], [False, True], 10), "0.5 is on a border. A float is not exact: 0.5 // 0.1 is 4, so multiply."
        ),
        Case(([], [], 3), "With no values, every part is empty.", edge=True),
    ]
    examine(calibration, like(reference), chosen, draw)


def check_weakest_link(weakest_link: Function) -> None:
    def test(
        trial: Trial, above: dict[str, float | None], own: dict[str, float], scores: bool, alike: bool = False
    ) -> None:
        trial.given = f"nodes to which the old evaluator gives {own}, in a tree that already holds {above}"
        old = ScriptedTree(own, scores)
        trial.unwrap(old.evaluate)
        known = {name: value for name, value in (above | own).items() if value is not None}
        expected = []
        for end in own:
            expected.append(min(known[name] for name in known if end.startswith(name)))
        for hint in ("", AGAIN):
            tree = ScriptedTree(dict.fromkeys(above | own, 0), alike=alike).grow_all()
            for name, value in above.items():
                tree[name].value = value
            nodes = [tree[name] for name in own]
            old.judged.clear()
            trial.expect(expected, trial.call(nodes), hint)
            record = "Record each new value with `node.score`."
            trial.expect(expected, [node.value for node in nodes], record, what="values in the nodes")
            unscored = [node for node in nodes if ("score", node) not in node.history]
            trial.expect([], unscored, record, what="nodes never scored")
            kept = {name: value for name, value in above.items() if name not in own}
            trial.expect(
                kept,
                {name: tree[name].value for name in kept},
                "Leave the values of the nodes above as they are.",
                what="values above",
            )
            trial.expect(
                [sorted(own)] if own else [],
                [sorted(call) for call in old.judged],
                "Call the old evaluator once, with all the nodes.",
                what="calls",
            )

    def draw(rng: Random) -> Inputs:
        values = {"r": 0.3, "ra": 1.0} | some_tree(rng, rng.randint(1, 4))
        inner = {name[:-1] for name in values}
        ends = [name for name in values if name not in inner]
        rng.shuffle(ends)
        above = {name: None if rng.random() < 0.3 else values[name] for name in values if name in inner}
        return above, {name: values[name] for name in ends}, rng.random() < 0.5

    chosen = [
        Case(({"r": None}, {"ra": 0.6}, True), "The root has no value, so the node keeps its own.", edge=True),
        Case(({"ra": 0.9}, {"raa": 0.6}, True), "Take the lowest value on the path. The node's own value counts too."),
        Case(({"ra": 0.3}, {"raa": 0.6}, True), "Take the lowest value on the path, not the product or the mean."),
        Case(({"ra": 0.0}, {"raa": 0.6}, True), "A value of 0 is a value: test with `is None`."),
        Case(({"ra": 0.2, "raa": 0.9}, {"raaa": 0.6}, True), "Look at all the nodes above, not only the parent."),
        Case(({"ra": 0.4, "raa": None}, {"raaa": 0.6}, True), "Skip a node with no value, and go on up."),
        Case(({"r": 0.2}, {"ra": 0.6}, True), "If the root has a value, that counts too."),
        Case(({"ra": 0.5}, {"raa": 0.1, "rab": 0.7}, True), "Return one value for each node, from its own path alone."),
        Case(({"ra": 0.2, "rb": 0.5}, {"raa": 0.7, "rba": 0.7}, True), "The nodes may have different parents."),
        Case(
            ({"ra": 0.9}, {"raa": 0.6}, False),
            "Take a node's own value from what the old evaluator returns. Not every evaluator stores it in the node.",
            edge=True,
        ),
        Case(({"ra": 0.1}, {"ra": 0.6}, False), "A node's own earlier value does not count. Only those above it do."),
        Case(({}, {"r": 0.6}, True), "The root has no nodes above it, and keeps its own value.", edge=True),
        Case(({"ra": 0.2, "rb": 0.9}, {"raa": 0.7, "rba": 0.6}, True, True), ALIKE),
        Case(({}, {}, True), "A search can pass an empty level. Then there are no values.", edge=True),
    ]
    examine(weakest_link, test, chosen, draw, count=150)
