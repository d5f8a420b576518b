from functools import partial

import pytest
from toys import Climb, height, steps

from totlab import InputError, Node, compare, methods
from totlab.methods import bfs, dfs, merged
from totlab.viz import explore


@pytest.mark.parametrize("search", [bfs, partial(dfs, threshold=0)])
@pytest.mark.parametrize("wrap", [merged, partial])
@pytest.mark.parametrize("result", [None, "12", ["1", "2"], [[Node(1)]], [Node(1)], Node(1)])
def test_a_generator_of_the_wrong_shape_is_named(search, wrap, result):
    def my_moves(nodes):
        return result

    with pytest.raises(InputError, match="The generator my_moves returned .* flat list of the new children"):
        search(Climb().start("a"), wrap(my_moves), height, 3)


@pytest.mark.parametrize("search", [bfs, dfs])
@pytest.mark.parametrize("result", [None, 0.5, [], [0.5] * 3, ["sure"], [None, None], [float("nan")] * 2, {1: 1, 2: 2}])
def test_an_evaluator_of_the_wrong_shape_is_named(search, result):
    def my_judge(nodes):
        return result

    with pytest.raises(InputError, match="The evaluator my_judge returned .* one for each node"):
        search(Climb().start("a"), steps, my_judge, 3)


def test_the_explorer_names_it_even_inside_a_learners_search(pocket):
    def greedy(root, generate, evaluate, depth):
        return max(zip(evaluate(children := generate([root])), children))[1]

    assert (
        "The evaluator len returned 2" in explore(greedy, pocket, "a", task=Climb(), generate=steps, evaluate=len).error
    )


def test_plain_values_are_recorded_and_plain_code_needs_no_model():
    def search(_, root):
        return bfs(root, steps, lambda nodes: [node.state / 20 for node in nodes], 3)

    assert compare({"bfs": search}, None, ["a"], Climb())["bfs"].trials[0].best.value == 7 / 20
    with pytest.raises(InputError, match="pass its task"):
        compare({"bfs": search}, None, ["a"])


def test_a_child_that_is_grown_and_not_returned_is_marked():
    root = Climb().start("a")
    children = methods.children_of(lambda nodes: list(steps(nodes))[:1], [root])
    assert children == root.children[:1]
    assert [child.dropped for child in root.children] == ["", "filtered"]


def test_a_visible_check_that_is_also_the_grade_may_end_a_search():
    class Exact:
        def advance(self, state, thought):
            return thought

        def passes(self, node):
            return node.state == "goal"

        solved = passes

    task = Exact()
    end = bfs(Node("", task), lambda nodes: [nodes[0].grow("goal")], methods.guess, 3, done=task.passes)
    assert end.depth == 1
