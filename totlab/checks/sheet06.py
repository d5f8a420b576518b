"""Checks for sheet 06, depth first."""

from random import Random

from ..tasks import crosswords
from ..tasks.crosswords import SLOTS
from .scripts import VALUES, ScriptedTree, search_on, some_size, some_tree, some_values
from .trials import ALIKE, TIED, Case, Function, Inputs, Trial, examine
from .values import as_builtin, ranking

BLANK = crosswords.Puzzle(list(SLOTS), ["ABCDE"] * 5)


def check_fullest(fullest: Function) -> None:
    """A board is named by the slots that were filled on the way to it, such as "h1 v2". The root's name is empty."""

    def test(trial: Trial, values: dict[str, float | None]) -> None:
        trial.given = f"boards, named by the slots filled in turn, with the values {values}"
        root = crosswords.start(BLANK)
        nodes = {"": root}
        for name, value in values.items():
            above, _, slot = name.rpartition(" ")
            if name:
                nodes[name] = nodes[above].grow(f"{slot}. AAAAA")
            nodes[name].value = value
        before = [(node, node.value) for node in root.walk()]
        got = trial.call(root)
        after = [(node, node.value) for node in root.walk()]
        trial.expect(before, after, "Your function changed the tree. Leave it as it is.", what="nodes and values")
        names = [name for name, node in nodes.items() if node is got]
        trial.require(names, "one of the nodes", got, "Return the node itself.")
        judged = [name for name in values if values[name] is not None]
        merits = {name: (nodes[name].state.letters.count("A"), values[name]) for name in judged}
        trial.expect(ranking(merits, names)[0], names[0], what="the board")

    def draw(rng: Random) -> Inputs:
        names = [""]
        for _ in range(some_size(rng)):
            names.append(f"{rng.choice(names[-3:])} {rng.choice(list(SLOTS))}".strip())
        values = some_values(rng, len(names))
        boards = {name: None if rng.random() < 0.3 else value for name, value in zip(names, values)}
        return (boards | {rng.choice(names): values[0]},)

    chosen = [
        Case(({"h1": 1.0},), "The root was never judged, so only one board is left."),
        Case(({"h1": 1.0, "h2": None, "h2 h3": 0.5},), "More letters come before a higher value. Look at every level."),
        Case(({"h1": 0.1, "h1 v1": 1.0, "h1 h2": 0.5},), "Count the letters, not the words: two that cross share one."),
        Case(({"h1": 0.5, "h2": 0.9, "h3": 0.7},), "Between equally full boards, take the higher value."),
        Case(({"h1": 0.5, "h1 h2": None},), "A board with children counts too. Leave out only those never judged."),
        Case(({"h1": 0.5, "h1 h2": 0.0},), "A board that scored 0 was judged: test with `is None`."),
        Case(({"h1": None, "h1 v1": 1.0, "h1 h2": 0.0},), "One more letter beats any value, so do not add the two."),
        Case(({"h1": 0.5, "h2": 0.5},), "Between boards that tie in both ways, either will do."),
        Case(({"h1": None, "h1 h2": 0.5, "h1 v1": 0.5},), TIED),
        Case(({"h1": None, "h1 v1": 0.5, "h1 h2": 0.5},), TIED),
        Case(({"h1": 0.9, "h1 h1": 0.5},), "A deeper board need not be fuller. Depth does not decide a tie."),
        Case(({"": 0.0, "h1": None},), "The root counts if it was judged, though it has no letters.", edge=True),
    ]
    examine(fullest, test, chosen, draw)


def check_broken_by(broken_by: Function) -> None:
    def test(trial: Trial, written: list[str], slot: str, word: str) -> None:
        trial.given = f"a board with {written}, {slot=}, {word=}"
        board = crosswords.start(BLANK).grow("\n".join(written)).state
        after = board.write(slot, word)
        finished = [other for other in SLOTS if "_" not in board.pattern(other)]
        broken = [other for other in finished if board.pattern(other) != after.pattern(other)]
        got = trial.call(board, slot, word)
        slots = as_builtin(got)
        trial.require(isinstance(slots, tuple | frozenset), "a list of slots", got, "Return a list of slots' names.")
        trial.expect(broken, sorted(slots, key=str))

    def draw(rng: Random) -> Inputs:
        words = ["".join(rng.choices("AAAB", k=5)) for _ in range(11)]
        slots = rng.sample(list(SLOTS), rng.randint(1, 10))
        return [f"{slot}. {word}" for slot, word in zip(slots, words)], rng.choice(list(SLOTS)), words[-1]

    chosen = [
        Case(([], "h1", "ABCDE"), "On an empty board nothing can break: only a finished word can."),
        Case((["v1. AXXXX"], "h1", "ABCDE"), "A word that agrees with its crossing breaks nothing."),
        Case((["v1. ZXXXX"], "h1", "ABCDE"), "A finished word is broken if one of its letters changes. Name its slot."),
        Case(
            (["h1. ZZZZZ"], "h1", "ABCDE"), "The word that is replaced is broken too, but not the unfinished columns."
        ),
        Case((["h1. ABCDE"], "h1", "ABCDE"), "Writing the same word again changes nothing."),
        Case((["h2. XXXXX", "h4. XDXXX"], "v2", "ABCDE"), "It works for a word that goes down, too."),
        Case((["v1. ZZZZZ", "v5. ZZZZZ"], "h1", "ABCDE"), "One move can break several words. List every one of them."),
    ]
    examine(broken_by, test, chosen, draw, count=150)


def check_best_child_first(search: Function) -> None:
    def test(
        trial: Trial, values: dict[str, float], depth: int, threshold: float, budget: int, alike: bool = False
    ) -> None:
        tree = ScriptedTree(values, alike=alike)
        got = search_on(tree, trial, depth=depth, threshold=threshold, budget=budget)
        theirs = [name for call in tree.grown for name in call]
        waiting: list[str] = ["r"]
        grown: list[str] = []
        while waiting and len(waiting[0]) <= depth and len(grown) < budget:
            grown.append(waiting.pop(0))
            good = {child: values[child] for child in tree.children(grown[-1]) if values[child] >= threshold}
            waiting = ranking(good, [*theirs, got]) + waiting
        trial.expect(grown, theirs, what="nodes grown")
        trial.expect(waiting[0] if waiting and len(waiting[0]) > depth else None, got)
        trial.expect([[name] for name in grown], tree.grown, "Call `generate` on one node at a time.", what="calls")
        families = [tree.children(name) for name in grown if tree.children(name)]
        trial.expect(
            families,
            [sorted(call) for call in tree.judged],
            "Judge all of a node's children in one call, and only once.",
            what="nodes judged in each call",
        )

    def draw(rng: Random) -> Inputs:
        depth = rng.randint(1, 5)
        threshold = min(rng.choices(VALUES, k=2))
        return some_tree(rng, depth + rng.randint(0, 1)), depth, threshold, some_size(rng)

    wide = {"ra": 0.6, "rb": 0.9, "raa": 0.7, "rba": 0.2}
    deep = {"ra": 0.9, "rb": 0.8, "raa": 0.6, "rab": 0.5, "rba": 1, "raba": 0.5, "rbaa": 1}
    chosen = [
        Case(({"ra": 0.9}, 1, 0.5, 9), "Grow the root, and return a good child that is at the given depth."),
        Case(({"ra": 0.6, "rb": 0.9, "rc": 0.7}, 1, 0.5, 9), "Try the child with the highest value first."),
        Case(
            ({"ra": 0.4}, 1, 0.5, 9), "Prune a child below the threshold. If nothing is left, return None.", edge=True
        ),
        Case(({"ra": 0.5}, 1, 0.5, 9), "A value equal to the threshold is good enough."),
        Case(({"ra": 0.3}, 1, 0.2, 9), "Use the `threshold` that is passed in."),
        Case(({}, 1, 0.5, 9), "A node may have no children at all.", edge=True),
        Case((wide, 2, 0.5, 9), "When a node has no good child, go back and try its next best sibling."),
        Case((wide, 2, 0.5, 2), "Grow no more than `budget` nodes in the whole search, the root included."),
        Case((wide, 2, 0.5, 3), "A finished node needs no growing, so it can be returned with no budget left."),
        Case((deep, 3, 0.5, 9), "Go back only as far as you must: rank siblings, not the whole stack."),
        Case(({"ra": 0.9, "rb": 0.9}, 2, 0.5, 9), TIED),
        Case((wide, 1, 0.5, 9), "Stop at the given depth, even if the tree goes on."),
        Case(({"ra": 0.9, "rb": 0.8, "rba": 0.9}, 2, 0.5, 2), "Growing a node counts even if it gives no children."),
        Case(({"ra": 0.0}, 1, 0.0, 9), "With a threshold of 0, a value of 0 is good enough."),
        Case((wide, 2, 0.5, 9, True), ALIKE),
    ]
    examine(search, test, chosen, draw)
