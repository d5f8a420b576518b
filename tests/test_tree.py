import copy
import pickle
from functools import partial

import pytest
from helpers import Scripted
from toys import start

from totlab import Node, attempt
from totlab.methods import (
    cot,
    cot_sc,
    io,
    value,
    vote,
)
from totlab.tasks import game24


def test_a_tree_records_its_history():
    root = Node("r")
    a, b = root.grow("a", "prompt", "a\nb"), root.grow("b")
    assert a.score(0.5, "judge", ["likely"]) == a.value == 0.5
    c = a.grow("c")
    assert root.history == [("grow", a), ("grow", b), ("score", a), ("grow", c)]
    assert (c.path, c.depth, list(root.walk())) == ([root, a, c], 2, [root, a, b, c])
    assert [exchange[:2] for exchange in a.exchanges] == [("prompt", ("a\nb",)), ("judge", ("likely",))]


@pytest.mark.parametrize("method, count", [(io, 1), (cot, 1), (partial(cot_sc, k=4), 4)])
def test_a_reply_with_no_step_and_no_answer_is_unreadable(method, count):
    assert attempt(method, Scripted(lambda *_: "I cannot help.\nSorry."), start()).root.unreadable == count
    for readable in ("Here:\nAnswer: 4 + 5 + 6 + 10\nBye.", "4 + 5 = 9 (left: 6 9 10)\nI give up."):
        assert attempt(method, Scripted(lambda *_, reply=readable: reply), start()).root.unreadable == 0


def test_equal_exchanges_are_each_counted():
    root = start()
    twins = [root.grow("4 + 5 = 9 (left: 6 9 10)") for _ in range(2)]
    value(Scripted(lambda *_: "hmm"), twins)
    assert root.unreadable == 6
    vote(Scripted(lambda *_: "hmm"), twins)
    assert root.unreadable == 9 == pickle.loads(pickle.dumps(root)).unreadable == copy.deepcopy(root).unreadable


def test_a_node_keeps_the_whole_reply_that_its_thought_came_from():
    end = cot(Scripted(lambda *_: "one\ntwo"), start())
    assert (end.thought, end.reply, end.prompt) == ("two", "one\ntwo", game24.cot_prompt((4, 5, 6, 10)))


def test_a_graph_has_a_node_for_each_node_even_where_states_repeat():
    root = Node("r")
    first = root.grow("a")
    root.grow("a").dropped = "repeat"
    first.grow("b").score(0.5)
    graph = root.to_networkx()
    assert list(graph.edges) == [(0, 1), (0, 2), (1, 3)]
    assert graph.nodes[3] == {"thought": "b", "state": "b", "value": 0.5, "dropped": ""}
    assert list(first.to_networkx().edges) == [(0, 1)]
