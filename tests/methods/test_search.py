from functools import partial

import pytest

from totlab import InputError, Node
from totlab.methods import bfs, dfs, unvisited
from totlab.viz import explore


def search(tree, values, depth, wrap=lambda generate: generate, **knobs):
    """The state returned, and the states visited. In the tree, "a" has a child for each word of tree["a"]."""
    visited = []

    def generate(nodes):
        return [node.grow(child) for node in nodes for child in tree.get(node.state, "").split()]

    def evaluate(nodes):
        visited.extend(node.state for node in nodes)
        return [node.score(values.get(node.state, 1)) for node in nodes]

    best = dfs(Node("root"), wrap(generate), evaluate, depth, **knobs)
    return best and best.state, " ".join(visited)


TREE = {"root": "a b c", "a": "aa ab", "b": "ba", "c": "ca"}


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


def test_unvisited_skips_a_state_reached_again():
    diamond = {"root": "a a b", "a": "x", "b": "x y"}
    assert search(diamond, {}, 3)[1] == "a x a x b x y"
    assert search(diamond, {}, 3, unvisited)[1] == "a x b y"


def test_the_explorer_offers_both_searches_each_with_its_own_sliders(pocket):
    explorer = explore([bfs, dfs], pocket)
    assert [name for name, control in explorer.controls.items() if control.disabled] == ["threshold", "budget"]
    explorer.controls["search"].value = "dfs"
    explorer.controls["budget"].value = 2
    assert [name for name, control in explorer.controls.items() if control.disabled] == ["breadth"]
    assert not explorer.error and sum(node.value is not None for node in explorer.scene.root.walk()) == 2


def test_each_slider_starts_at_the_searchs_own_default(pocket):
    assert explore(partial(bfs, breadth=2), pocket).settings["breadth"] == 2
    settings = explore(partial(dfs, threshold=0, budget=150), pocket).settings
    assert (settings["threshold"], settings["budget"]) == (0, 150)
