"""Checks for sheet 10, training for search."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import cycle
from random import Random

from ..task import Check
from ..tree import Node
from .scripts import ScriptedTree, name_in_tree, some_flags, some_size, some_tree
from .trials import ALIKE, RANDOM, Case, Function, Inputs, Trial, examine, like
from .values import as_builtin, is_row


def check_leakage(leakage: Function) -> None:
    def reference(trained: list[tuple[int, ...]], tested: list[tuple[int, ...]]) -> float:
        seen = [sorted(state) for state in trained]
        return sum(sorted(state) in seen for state in tested) / len(tested)

    def draw(rng: Random) -> Inputs:
        numbers = rng.sample([-2, -1, 0, 1, 2, 3, 11, 12, Fraction(1, 2), Fraction(3, 2)], 3)
        states = [tuple(rng.choices(numbers, k=rng.randint(1, 5))) for _ in range(8)]
        return rng.choices(states, k=some_size(rng)), rng.choices(states, k=some_size(rng))

    chosen = [
        Case(([(1, 2)], [(3, 4)]), "Return the share of the test's states that were seen in training."),
        Case(
            ([(1, 2), (3, 4)], [(1, 2)]), "It is a share, from 0 to 1, of the test's states and not of the training's."
        ),
        Case(([(2, 1)], [(1, 2)]), "The order of the numbers in a training state makes no difference."),
        Case(([(1, 2)], [(2, 1)]), "Put the test's states in order too."),
        Case(([(1, 1, 2)], [(1, 2, 2)]), "A set forgets how often a number occurs."),
        Case(([(1, 12)], [(11, 2)]), "Compare the numbers, and not their digits or their total."),
        Case(([(1, 1, 2)], [(1, 12)]), "Keep the numbers apart, in a tuple. As text, their digits run together."),
        Case(([(1, 2)], [(1, 2), (1, 2), (3, 4)]), "A state that the test asks about twice counts twice."),
        Case(([(1, 2), (1, 2)], [(1, 2)]), "A state that was seen twice in training was still just seen."),
        Case(([], [(1, 2)]), "With no training, nothing was seen.", edge=True),
    ]
    examine(leakage, like(reference), chosen, draw)


def check_balanced(balanced: Function) -> None:
    def test(trial: Trial, examples: list[tuple[str, str]]) -> None:
        got = trial.call(examples)
        kept = as_builtin(got)
        right = is_row(kept, tuple) and all(example in examples for example in kept)
        trial.require(right, "some of the examples", got, "Return one list of (prompt, verdict) pairs, as they came.")
        given = Counter(verdict for _, verdict in examples)
        each = min(given["sure"], given["impossible"])
        wanted = f"{each} of the examples with each verdict"
        trial.require(sorted(verdict for _, verdict in kept) == ["impossible"] * each + ["sure"] * each, wanted, got)
        trial.require(
            Counter(kept) <= Counter(examples),
            wanted,
            got,
            "An example came out more often than it went in. Choose without replacement.",
        )

    def draw(rng: Random) -> Inputs:
        return (
            [
                (f"p{rng.randrange(20)}", "sure" if sure else "impossible")
                for sure in some_flags(rng, 2 * some_size(rng))
            ],
        )

    def case(letters: str, hint: str, edge: bool = False) -> Case:
        return Case(
            ([(f"p{i}", "sure" if letter == "s" else "impossible") for i, letter in enumerate(letters)],),
            hint,
            edge=edge,
        )

    chosen = [
        case("si", "With equal numbers, keep everything."),
        case("sii", "Keep as many of the common verdict as there are of the rare one.", edge=True),
        case("sssi", "Either verdict may be the more common one.", edge=True),
        case("ii", "If one verdict never occurs, nothing is left.", edge=True),
        case("ss", "If one verdict never occurs, nothing is left.", edge=True),
        case("", "With no examples, nothing is left.", edge=True),
        case("iiiiisss", "Keep every example of the rarer verdict, wherever it stands."),
        Case(
            ([("p", "sure"), ("p", "sure"), ("q", "impossible"), ("r", "impossible")],),
            "An example that is given twice may be kept twice.",
        ),
    ]
    examine(balanced, test, chosen, draw)


def check_hindsight(hindsight: Function) -> None:
    def test(
        trial: Trial, names: list[str], depth: int, winners: list[str], dropped: Sequence[str] = (), alike: bool = False
    ) -> None:
        tree = ScriptedTree(dict.fromkeys(names, 0), alike=alike)
        trial.tree = tree.root
        trial.given = f"the nodes {names} under 'r', {depth=}. These are solved: {winners}"
        if dropped:
            trial.given += f". These were dropped: {dropped}"
        by_name = tree.grow_all()
        for name in dropped:
            by_name[name].dropped = "repeat"
        nodes = list(by_name.values())
        if trial.case.hint == RANDOM:
            for node, value in zip(nodes[1:], cycle([0.0, 1.0, None, 0.1])):
                node.value = value
            trial.given += ". Some nodes also have values, which make no difference"
        labels: dict[Node, str] = {}
        for node in reversed(nodes):
            below = {labels.get(child) for child in node.children}
            if node.depth == depth:
                labels[node] = "sure" if name_in_tree(node) in winners else "impossible"
            elif "sure" in below:
                labels[node] = "sure"
            elif below == {"impossible"}:
                labels[node] = "impossible"

        def solved(node: Node) -> object:
            check = Check(name_in_tree(node) in winners, "")
            return check.ok if trial.case is chosen[0] else check

        got = trial.call(tree.root, depth, solved)
        trial.expect(nodes, list(tree.root.walk()), "Your function changed the tree. Leave it as it is.", what="nodes")
        trial.expect(labels, got)

    def draw(rng: Random) -> Inputs:
        depth = rng.randint(1, 4)
        names = list(some_tree(rng, depth + rng.randint(0, 1)))
        parents = {name[:-1] for name in names}
        dropped = [name for name in names if len(name) <= depth and name not in parents and rng.random() < 0.5]
        return names, depth, [name for name in names if rng.random() < 0.2], dropped

    chosen = [
        Case((["ra"], 1, ["ra"]), "A solved node is sure, and so is every node above it, the root included."),
        Case((["ra"], 1, ["ra"]), "`solved` may return something that is not a bool. Test it with a plain `if`."),
        Case((["ra"], 1, []), "A finished node that is not solved is impossible, and so is a parent of only such."),
        Case((["ra", "rb"], 1, ["rb"]), "One sure child is enough. Label all the children anyway."),
        Case((["ra", "rb"], 1, ["ra"]), "Do not stop at the first sure child: label the others too."),
        Case((["ra"], 2, []), "A node that was pruned was never tested, so it gets no entry."),
        Case((["ra", "raa"], 2, ["raa"]), "A label passes up through every level, so label the children first."),
        Case((["ra", "rb", "raa"], 2, []), "A node is impossible only if all of its children are, labelled or not."),
        Case((["ra", "rb", "rba"], 2, ["rba"]), "One sure child is enough, even if another has no label."),
        Case((["ra", "rb", "raa"], 2, [], ["rb"]), "A dropped child was never tested either, so it blocks impossible."),
        Case((["ra"], 2, ["ra"]), "Ask `solved` only about the nodes at the given depth."),
        Case((["ra", "raa"], 1, ["ra"]), "A node at the given depth is finished, even if it has children."),
        Case(([], 2, []), "The root alone was never tested, so the dictionary is empty.", edge=True),
        Case((["ra", "rb"], 1, ["rb"], [], True), ALIKE),
    ]
    examine(hindsight, test, chosen, draw)
