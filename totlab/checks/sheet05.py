"""Checks for sheet 05, breadth first."""

from random import Random

from ..tasks import game24
from ..tasks.game24.rules import moves
from ..tree import Node
from .scripts import VALUES, ScriptedTree, search_on, siblings, some_size, some_tree, some_values
from .trials import AGAIN, ALIKE, TIED, Case, Function, Inputs, Trial, examine
from .values import as_builtin, is_row, ranking


def check_promising(promising: Function) -> None:
    def test(trial: Trial, values: list[float], breadth: int, floor: float, alike: bool = False) -> None:
        tree = ScriptedTree(siblings(values), alike=alike)
        nodes = tree.generate([tree.root])
        value_of = dict(zip(nodes, values))
        trial.given = f"{nodes=}, {values=}, {breadth=}, {floor=}"
        got = trial.call(nodes, values, breadth, floor)
        trial.require(is_row(as_builtin(got), Node), "a list of nodes", got, "Return a list of the nodes themselves.")
        ranked = ranking(value_of, theirs=as_builtin(got))[:breadth]
        trial.expect([node for node in ranked if value_of[node] >= floor] or ranked[:1], got)

    def draw(rng: Random) -> Inputs:
        return some_values(rng, some_size(rng)), some_size(rng), rng.choice(VALUES)

    chosen = [
        Case(([0.9], 1, 0.5), "A node above the floor is kept when there is room for it."),
        Case(([0.6, 0.9], 1, 0.5), "Keep the highest values, and no more than `breadth` of them."),
        Case(([0.6, 0.9], 2, 0.5), "Keep as many as `breadth`, with the best node first."),
        Case(([0.9, 0.1], 2, 0.5), "A node below the floor goes, even when there is room for it."),
        Case(([0.9, 0.5], 2, 0.5), "A value equal to the floor is good enough."),
        Case(([0.9, 0.6], 2, 0.8), "Use the `floor` that is passed in."),
        Case(([0.1, 0.3, 0.2], 2, 0.5), "When every node is below the floor, keep the best one alone.", edge=True),
        Case(([], 2, 0.5), "With no nodes there is nothing to keep.", edge=True),
        Case(([0.7, 0.2, 1.0, 0.8, 0.6], 3, 0.5), "Sort first, and cut to `breadth` afterwards."),
        Case(([0.9, 0.9], 2, 0.5), TIED),
        Case(([0.9, 0.9], 1, 0.5), "Keep no more than `breadth` nodes, even when they tie."),
        Case(([0.0, 0.0], 2, 0.5), "When every node is below the floor, keep just one of the best, even at 0."),
        Case(([0.6, 0.9], 2, 0.5, True), ALIKE),
    ]
    examine(promising, test, chosen, draw)


def check_legal_only(legal_only: Function) -> None:
    def test(trial: Trial, script: list[tuple[tuple[int, ...], list[str]]]) -> None:
        def generate(nodes: list[Node]) -> list[Node]:
            calls.append(list(nodes))
            for node in calls[-1]:
                node.grow(str(next(moves(node.state)))).dropped = "repeat"
            children[:] = [node.grow(step) for node in calls[-1] for step in steps[node]]
            return list(children)

        trial.given = (
            f"a generator that proposes, from each state, these steps: {script}. "
            "Like `merged`, it also grows one more child of each node, drops it, and does not return it"
        )
        trial.unwrap(generate)
        for hint in ("", AGAIN):
            calls: list[list[Node]] = []
            children: list[Node] = []
            steps = {below_a_root(state): proposed for state, proposed in script}
            got = trial.call(list(steps))
            if steps:
                trial.expect([list(steps)], calls, "Call the old generator once, with all the nodes at once.", "calls")
            legal = [child for child in children if game24.check_step(child.path[-2].state, child.thought)]
            trial.require(is_row(as_builtin(got), Node), "a list of nodes", got, "Return one list of the children.")
            others = set(as_builtin(got)) - set(children)
            trial.require(not others, repr(legal), got, hint or "Choose among the children that `generate` returns.")
            trial.expect(legal, got, hint)
            reasons = ["" if child in legal else "illegal" for child in children]
            trial.expect(
                reasons,
                [child.dropped or "" for child in children],
                'Set `child.dropped = "illegal"` on each illegal child, and leave the others as they are.',
                what="dropped",
            )

    def below_a_root(state: tuple[int, ...]) -> Node:
        return Node((1, *state), game24).grow(f"1 * {state[0]} = {state[0]} (left: {game24.show(state)})")

    def draw(rng: Random) -> Inputs:
        states = [tuple(sorted(rng.choices(range(1, 13), k=rng.randint(2, 4)))) for _ in range(rng.randint(1, 3))]
        script = []
        for state in states:
            step = rng.choice(list(moves(state)))
            faulty = [
                step._replace(result=step.result + 1),
                step._replace(left=(24,)),
                step._replace(a=13),
                step._replace(left=state),
            ]
            options = [step, step, next(moves(rng.choice(states))), *faulty]
            script.append((state, [str(option) for option in rng.choices(options, k=rng.randint(0, 4))]))
        return (script,)

    good = "4 + 20 = 24 (left: 24)"
    twice = "20 - 20 = 0 (left: 0 4)"
    chosen = [
        Case(([((4, 20), [good])],), "Check a step against its parent's state, and return the children that pass."),
        Case(([((4, 20), [twice, good])],), "There is only one 20, so the first step must go, and only that one."),
        Case(
            ([((4, 20), ["20 - 4 = 16 (left: 16)"])],),
            "A step can be legal and hopeless. Judging that is the evaluator's job.",
        ),
        Case(([((4, 20), [twice])],), "If no step is legal, the list is empty."),
        Case(([((4, 20), [twice, twice, good])],), "Removing items from a list while looping over it skips some."),
        Case(([((4, 20), [good, good])],), "A repeated step is still legal. Dropping it is the job of `merged`."),
        Case(([((4, 21), [good]), ((4, 20), [good])],), "Each child has its own parent: use `child.parent.state`."),
        Case(([],), "A search can pass an empty level. Then there are no children.", edge=True),
    ]
    examine(legal_only, test, chosen, draw, count=100)


def check_bfs_on_budget(search: Function) -> None:
    def test(trial: Trial, values: dict[str, float], depth: int, budget: int, alike: bool = False) -> None:
        tree = ScriptedTree(values, scores=False, alike=alike)
        got = search_on(tree, trial, depth=depth, budget=budget)
        theirs = [name for call in tree.grown for name in call] + [got]
        level = ["r"]
        grown = []
        for levels_left in range(depth, 0, -1):
            frontier = level[: budget // levels_left]
            budget -= len(frontier)
            if frontier:
                grown.append(sorted(frontier))
            children = {child: values[child] for name in frontier for child in tree.children(name)}
            level = ranking(children, theirs)
        for wanted, call in zip(grown, tree.grown):
            if len(wanted) != len(call):
                break
            trial.expect(wanted, sorted(call), "Grow the highest-valued nodes of the whole level.", "nodes grown")
        trial.expect(grown, [sorted(call) for call in tree.grown], what="nodes grown in each call")
        trial.expect(
            level[0] if level else None,
            got,
            "Return the last level's best node, or None if it has none. Go by what `evaluate` returns.",
        )

    def draw(rng: Random) -> Inputs:
        depth = rng.randint(1, 5)
        return some_tree(rng, depth + rng.randint(0, 1)), depth, depth + some_size(rng, 0)

    def full(*widths: int) -> dict[str, float]:
        """A tree with so many children to a node at each depth. Later letters score higher, the last most of all."""
        values: dict[str, float] = {}
        level = {"r": 0.0}
        for width in widths:
            letters = list(enumerate("abcdef"[:width], 1))
            level = {name + letter: round((i + level[name]) / 10, 3) for name in level for i, letter in letters}
            values |= level
        return values

    chosen = [
        Case((full(2), 1, 1), "With depth 1, grow the root, once."),
        Case((full(2, 2), 2, 2), "The root uses one of the budget, which leaves one for the second level."),
        Case((full(3, 2), 2, 3), "A level is one call to generate, and the last level may spend all that is left."),
        Case((full(3, 2, 1), 3, 5), "Share what is left among the levels still to grow."),
        Case((full(3, 2, 1), 3, 6), "Round a share down, and charge only for the nodes really grown."),
        Case((full(1, 6, 1), 3, 7), "A level with too few nodes for its share passes the rest on."),
        Case((full(2), 3, 5), "When no children come back, the search is over, and returns None.", edge=True),
        Case(({"ra": 0.5, "rb": 0.5, "raa": 0.1, "rba": 0.1}, 2, 3), TIED),
        Case(({"ra": 0.0, "raa": 0.0}, 2, 2), "There is no threshold here: a node with a value of 0 can be grown."),
        Case((full(2, 2), 1, 5), "Stop after `depth` levels, even if there is budget left and the tree goes on."),
        Case((full(4, 3, 1), 3, 8), "Round a share down with //, and not to the nearest whole number."),
        Case((full(2, 2), 2, 3, True), ALIKE),
    ]
    examine(search, test, chosen, draw)
