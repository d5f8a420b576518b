"""A task from outside totlab gets the searches, pictures, explorer and experiments, and clear messages."""

import copy
import pickle
from functools import partial
from types import SimpleNamespace

import pytest
from helpers import move_to_both_ends

from totlab import InputError, Node, Task, methods
from totlab.experiment import compare
from totlab.methods import bfs, dfs, merged
from totlab.tasks import game24
from totlab.viz import explore


class Climb:
    DEPTH = 3

    def start(self, puzzle):
        return Node(len(puzzle), self)

    def advance(self, state, thought):
        return state + int(thought)

    def answer(self, node):
        return node.state

    def solved(self, node):
        return node.state == 7


def steps(nodes):
    return (node.grow(step) for node in nodes for step in "12")


def height(nodes):
    return tuple(node.score(node.state / 20) for node in nodes)


def test_the_smallest_task_needs_no_prompts(pocket):
    results = compare({"bfs": lambda _, root: bfs(root, steps, height, 3)}, pocket, ["a", "ab"], Climb())
    assert [str(trial) for trial in results["bfs"].trials] == ["solved: 7", "not solved: 8 (wrong)"]
    explorer = explore(bfs, pocket, "a", task=Climb(), generate=steps, evaluate=height)
    assert explorer.controls["evaluator"].options == ("your own", "random")
    assert explorer.overlay.layout.display == "none"
    assert move_to_both_ends(explorer)[0] >= {"puzzle", "evaluator", "breadth"}
    with pytest.raises(InputError, match="generate="):
        explore(bfs, pocket, "a", task=Climb())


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


@pytest.mark.parametrize(
    "method, name, who",
    [
        (methods.io, "io_prompt", "io"),
        (methods.cot, "cot_prompt", "cot"),
        (methods.cot_sc, "cot_prompt", "cot_sc"),
        (methods.stream, "stream_prompt", "stream"),
        (methods.tot, "DEPTH", "tot"),
        (methods.tot, "propose_prompt", "propose"),
        (methods.tot, "value_prompt", "value"),
        (methods.tot, "advance", "node.grow"),
        (partial(methods.tot, generator="sample"), "step_prompt", "sample"),
        (partial(methods.tot, evaluator="vote"), "vote_prompt", "vote"),
        (partial(methods.tot, evaluator="vote"), "MAX_CHOICES", "vote"),
        (partial(methods.tot, evaluator="oracle"), "alive", "oracle"),
        (methods.io, "start", "an experiment"),
        (methods.io, "solved", "checking a result"),
        (methods.io, "answer", "checking a result"),
        (lambda model, root: root.task.show(root.state), "show", "<lambda>"),
    ],
)
def test_what_a_task_lacks_is_named_with_who_needs_it(pocket, method, name, who):
    assert name in {*vars(Task), *Task.__annotations__}
    task = SimpleNamespace(**vars(game24) | {"start": lambda puzzle: Node(puzzle, task)})
    delattr(task, name)
    with pytest.raises(InputError, match=f"The task totlab.tasks.game24 has no {name}.*, which {who} needs"):
        compare({"method": method}, pocket, [(4, 5, 6, 10)], task)


def test_other_mistakes_in_a_task_are_not_disguised(pocket):
    with pytest.raises(InputError, match="io needs a task with io_prompt"):
        methods.io(pocket, Node(1))
    with pytest.raises(InputError, match="start of the task .* returned 1. It should return a root"):
        compare({"io": methods.io}, pocket, ["a"], SimpleNamespace(start=len))
    with pytest.raises(AttributeError, match="'int' object has no attribute 'upper'"):
        methods.io(pocket, Node(1, SimpleNamespace(io_prompt=lambda state: state.upper())))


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


def test_the_names_of_marks_stay_text(pocket):
    class Marked(Climb):
        def marks(self, node):
            return {"<b>high</b>": 0.5}

    html = compare({"bfs": lambda _, root: bfs(root, steps, height, 3)}, pocket, ["a"], Marked())._repr_html_()
    assert "<th>&lt;b&gt;high&lt;/b&gt;</th>" in html and "<td>50%</td>" in html
