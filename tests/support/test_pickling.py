import copy
import pickle

import pytest
from toys import Climb, steps

from totlab import methods
from totlab.tasks import game24


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_tree_can_be_copied_and_grows_on_apart(pocket, clone):
    best = methods.tot(pocket, root := game24.start("4 5 6 10"), breadth=2, evaluator="vote")
    twin = clone(best)
    assert twin.task is game24 and game24.answer(twin) == game24.answer(best)
    assert list(map(repr, twin.path[0].walk())) == list(map(repr, root.walk()))
    assert ("expand", twin.parent) in twin.history
    assert [node.exchanges for node in twin.path] == [node.exchanges for node in best.path]
    twin.grow("more")
    assert twin.path[0].history[-1][1].parent is twin and len(twin.history) == len(root.history) + 1
    assert copy.copy(best.parent).children == best.parent.children
    end = Climb().start("a")
    for _ in range(1500):
        end = end.grow("1")
    assert clone(end).depth == 1500 and clone(end.path[0]).children[0].state == 2


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_learners_own_links_between_nodes_are_copied(clone):
    root = Climb().start("a")
    first, second = steps([root])
    first.rival = second.grow("1")
    root.favourite = first
    twin = clone(root)
    assert twin.favourite is twin.children[0]
    assert twin.favourite.rival is twin.children[1].children[0]
    assert [node.state for node in twin.walk()] == [1, 2, 3, 4]
