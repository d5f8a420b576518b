from functools import partial

import pytest
from toys import TASK, TREE, search, start

from totlab import InputError, Node
from totlab.methods import best_first, bfs, dfs, legal_moves, mcts, nearness, oracle
from totlab.methods.search import uct


@pytest.mark.parametrize("breadth, expected", [(1, "aa"), (2, "bb")])
def test_breadth_recovers_from_a_misleading_first_step(breadth, expected):
    values = {"a": 0.9, "b": 0.5, "aa": 0.2, "ab": 0.1, "ba": 0.3, "bb": 1.0}

    def generate(nodes):
        return [node.grow(node.state + letter) for node in nodes for letter in "ab"]

    assert bfs(Node(""), generate, lambda nodes: [values[n.state] for n in nodes], 2, breadth).state == expected


def test_bfs_follows_its_evaluator_even_against_the_solver():
    root = start()
    steps = ["10 - 4 = 6 (left: 5 6 6)", "4 * 6 = 24 (left: 5 10 24)"]
    best = bfs(root, lambda _: list(map(root.grow, steps)), lambda nodes: [0.1, 0.2], depth=1)
    assert best.thought == steps[1] and oracle(root.children) == [1, 0]


@pytest.mark.parametrize("search", [bfs, partial(dfs, threshold=0), best_first, partial(mcts, budget=30)])
def test_every_search_stops_at_a_goal_that_comes_early(search):
    run = partial(search, generate=legal_moves, evaluate=nearness, depth=TASK.DEPTH)
    assert run(TASK.start(0), done=TASK.solved).state == 5
    assert run(TASK.start(0)).depth == TASK.DEPTH


def test_bfs_sees_a_goal_that_its_evaluator_would_prune():
    def furthest(nodes):
        return [node.state / 20 for node in nodes]

    assert bfs(TASK.start(0), legal_moves, furthest, 6, breadth=1, done=TASK.solved).state == 5


@pytest.mark.parametrize("search", [best_first, mcts])
def test_a_search_with_nothing_to_finish_returns_none(search):
    assert search(TASK.start(0), lambda nodes: [], nearness, 3) is None
    assert search(TASK.start(0), legal_moves, nearness, 3, budget=2) is None
    with pytest.raises(InputError, match="budget"):
        search(TASK.start(0), legal_moves, nearness, 3, budget=0)


@pytest.mark.parametrize(
    "values, depth, knobs, expected",
    [
        ({}, 2, {}, ("aa", "a aa")),
        ({"a": 0.4}, 2, {}, ("ba", "a b ba")),
        ({"a": 0.5}, 2, {}, ("aa", "a aa")),
        ({"a": 0}, 2, {"threshold": 0}, ("aa", "a aa")),
        ({"aa": 0, "ab": 0}, 2, {}, ("ba", "a aa ab b ba")),
        ({}, 3, {}, ("aa", "a aa ab b ba c ca")),
        ({"a": 0}, 3, {}, ("ba", "a b ba c ca")),
        ({}, 3, {"budget": 4}, ("aa", "a aa ab b")),
        ({}, 2, {"budget": 1}, ("a", "a")),
        ({}, 3, {"done": lambda node: node.state == "b"}, ("b", "a aa ab b")),
    ],
)
def test_dfs_prunes_backtracks_and_falls_back_on_the_first_deepest(values, depth, knobs, expected):
    assert search(TREE, values, depth, **knobs) == expected


def test_dfs_with_nothing_to_visit_or_no_budget():
    assert search({}, {}, 3) == (None, "")
    with pytest.raises(InputError, match="budget"):
        search(TREE, {}, 3, budget=0)


def test_a_search_deeper_than_the_stack_allows():
    assert search({"root": "x", "x": "x"}, {}, 1200, budget=2000)[1].count("x") == 1200


def expansions(search_with, values, budget):
    """The states whose children a search asks for, in a tree where each state has the children "a" and "b"."""
    asked = []

    def generate(nodes):
        asked.extend(node.state for node in nodes)
        return [node.grow(node.state + letter) for node in nodes for letter in "ab"]

    def evaluate(nodes):
        return [values.get(node.state, values.get(node.state[0])) for node in nodes]

    search_with(Node(""), generate, evaluate, depth=9, budget=budget)
    return asked


def test_best_first_goes_back_to_the_best_node_anywhere():
    assert expansions(best_first, {"a": 0.9, "b": 0.6, "aa": 0.2, "ab": 0.3}, budget=3) == ["", "a", "b"]


@pytest.mark.parametrize("values, branch", [({"a": 0.9, "b": 0.1}, "a"), ({"a": 0.1, "b": 0.9}, "b")])
def test_mcts_descends_to_the_better_child(values, branch):
    asked = expansions(mcts, values, budget=5)
    assert [state[0] for state in asked[1:]] == [branch] * 4


def test_mcts_tries_a_slightly_worse_child_that_has_had_fewer_visits():
    assert expansions(mcts, {"a": 0.6, "b": 0.55}, budget=3) == ["", "a", "b"]


def test_the_bonus_of_uct():
    root = Node("")
    child = root.grow("a")
    assert uct({root: [1] * 8, child: [0.2, 0.4]}, child) == pytest.approx(0.3 + 0.5098, abs=1e-4)


@pytest.mark.parametrize("search", [partial(dfs, threshold=0), best_first, mcts])
def test_a_search_may_start_below_the_root(search):
    start = TASK.start(0).grow("1")
    assert search(start, legal_moves, nearness, 3).path[1] is start
