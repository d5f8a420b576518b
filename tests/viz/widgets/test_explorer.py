import json
import re

import pytest
from helpers import Scripted, move_to_both_ends

from totlab import InputError, Node
from totlab.methods import bfs
from totlab.viz import explore, replay


@pytest.fixture
def explorer(pocket):
    return explore(bfs, pocket)


def test_a_new_replay_shows_what_has_grown_since_the_last():
    root = Node("r")
    before = replay(root).tree.data
    root.grow("a")
    assert replay(root).tree.data != before


def test_every_explorer_control_works_at_both_ends(explorer):
    changed, controls = move_to_both_ends(explorer)
    assert changed == controls and len(controls) == 7


def test_the_explorer_runs_the_learners_search_once_for_each_setting(pocket):
    breadths = []

    def search(root, generate, evaluate, depth, breadth):
        breadths.append(breadth)
        return bfs(root, generate, evaluate, depth, breadth)

    viewer = explore(search, pocket)
    for breadth in (2, 5, 2):
        viewer.controls["breadth"].value = breadth
    assert breadths == [5, 2]
    assert "tokens on pocket" in viewer.message.value and "Possible next steps:" in viewer.tree.data


def test_each_search_starts_at_its_own_defaults_and_runs_once(pocket):
    runs = []

    def small(root, generate, evaluate, depth, budget=11):
        runs.append(budget)

    def large(root, generate, evaluate, depth, threshold=0.3, budget=150):
        runs.append((threshold, budget))

    viewer = explore([small, large], pocket)
    viewer.controls["search"].value = "large"
    viewer.controls["search"].value = "small"
    assert runs == [11, (0.3, 150)] and viewer.settings["budget"] == 11


class Count:
    """Count up to a target. A puzzle is a tuple, and is not a state."""

    DEPTH = 2

    def __init__(self, target):
        self.target = target

    def start(self, puzzle):
        return Node(sum(puzzle), self)

    def show(self, state):
        return f"{state:d} so far"

    def advance(self, state, thought):
        return state + int(thought)

    def answer(self, node):
        return ""

    def solved(self, node):
        return node.state == self.target


def test_the_explorer_takes_a_tasks_own_puzzle_and_arguments(pocket):
    def add_one(nodes):
        return [node.grow("1") for node in nodes]

    parts = {"generate": add_one, "evaluate": lambda nodes: [1] * len(nodes)}
    viewer = explore(bfs, pocket, (1, 2), task=Count, target=(5, 0, 9), **parts)
    assert "Solved" in viewer.message.value and json.loads(viewer.tree.data)["nodes"][1]["value"] == "1.00"
    assert [name for name, control in viewer.controls.items() if control.disabled] == ["generator", "samples", "seed"]
    viewer.controls["target"].value = 9
    assert "Not solved: it ends at 5 so far" in viewer.message.value
    viewer.controls["puzzle"].value = "(3, 4)"
    assert "Solved" in viewer.message.value
    with pytest.raises(InputError, match="no argument bredth"):
        explore(bfs, pocket, bredth=3)


@pytest.mark.parametrize(
    "puzzle, cause", [("4 5 6", "four numbers"), ("4 5 <b> 6", "&lt;b&gt;"), ("1 2 3 999", "no token")]
)
def test_a_bad_puzzle_is_explained_and_can_be_put_right(explorer, puzzle, cause):
    explorer.controls["puzzle"].value = puzzle
    assert cause in explorer.message.value and not explorer.tree.data
    explorer.controls["puzzle"].value = "1 1 1 1"
    assert "Not solved" in explorer.message.value and explorer.tree.data and not explorer.error


@pytest.mark.parametrize(
    "error, message",
    [
        (KeyError("oops"), r"KeyError: 'oops' \(in search, line \d+: raise error\)"),
        (KeyboardInterrupt(), "Interrupted."),
    ],
)
def test_a_broken_search_leaves_its_tree(pocket, error, message):
    def search(root, generate, evaluate, depth, breadth):
        generate([root])
        raise error

    viewer = explore(search, pocket)
    assert re.fullmatch(message, viewer.error) and viewer.tree.data


def test_the_learners_own_merged_is_used(pocket):
    def repeats(viewer):
        return [node for node in viewer.scene.root.walk() if node.dropped == "repeat"]

    assert repeats(explore(bfs, pocket))
    assert not repeats(explore(bfs, pocket, merge=lambda generate: generate))


def test_a_search_that_returns_the_wrong_thing_is_named(pocket):
    def my_search(root, generate, evaluate, depth):
        return [root]

    assert explore(my_search, pocket).error.startswith("my_search must return one Node")


def test_other_mistakes_show_in_the_widget(pocket):
    assert "one Node or None, not a list" in explore(lambda root, *_, breadth: [root], pocket).error
    assert "Unknown model" in explore(bfs, "magic").error
    assert "unreadable or refused: 3" in explore(bfs, Scripted(lambda *_: "eh?")).message.value
