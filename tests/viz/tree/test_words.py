import json

from helpers import Scripted, texts

from totlab import Node
from totlab.methods import propose
from totlab.tasks import crosswords, game24
from totlab.viz import draw, replay
from totlab.viz.tree.words import LONGEST, labels_of

CODE = "def f(x):\n    return x\n\nf(2) gave 2"


class Programs:
    def advance(self, state, thought):
        return thought

    def picture_label(self, node):
        return "1 of 2 tests" if node.parent else ""

    def picture_details(self, node):
        return node.thought


def test_a_task_may_give_a_nodes_label_and_details():
    root = Node("double it", Programs())
    best = root.grow(CODE)
    assert {"★ double it", "◆ 1 of 2 tests"} <= set(texts(draw(root, best)))
    assert [node["details"] for node in json.loads(replay(root, best).tree.data)["nodes"]] == ["", CODE]


class Strict:
    propose_prompt = staticmethod(game24.propose_prompt)

    def advance(self, state, thought):
        return game24.advance(state, thought) if game24.check_step(state, thought) else None


def test_an_illegal_step_that_the_task_refuses_is_counted_but_not_called_unreadable():
    root = Node((4, 5, 6, 10), Strict())
    propose(Scripted(lambda *_: "4 * 6 = 25 (left: 5 10 25)"), [root], n=1)
    shown = texts(draw(root))
    [_, illegal] = json.loads(replay(root).tree.data)["nodes"]
    assert "refused" in shown and "unreadable" not in " ".join(shown)
    assert illegal["dropped"] == illegal["kind"] == "refused"
    assert root.unreadable == 1


def test_a_board_that_no_evaluator_judged_has_no_value_and_is_still_a_step():
    root = crosswords.start(crosswords.tuning_puzzles()[0])
    best = crosswords.no_pruning(Scripted(lambda *_: "AAAAA"), root, budget=3)
    tree = json.loads(replay(root, best).tree.data)
    assert {node["value"] for node in tree["nodes"]} == {""}
    assert len(tree["frames"]) == 1 + 3 + 1 and tree["key"] == []


def test_long_thoughts_that_begin_alike_show_where_they_differ():
    start = "SELECT name\nFROM customers\nJOIN orders ON customer_id = customers.id\n"
    endings = ["", "WHERE price > 10", "WHERE price > 20", "GROUP BY name " + "HAVING COUNT(*) > 1 " * 40]
    root = Node("Who?")
    queries = [root.grow(start + ending) for ending in endings]
    queries.append(queries[1].grow(start + "WHERE price > 10\nLIMIT 1"))
    repeat = root.grow(start)
    other = root.grow("SELECT city FROM customers WHERE name = 'Customer 1' ORDER BY city")
    labels = labels_of(root.walk())
    for node, part in zip(queries, ["customers.id", "price > 10", "price > 20", "GROUP BY", "LIMIT 1"], strict=True):
        assert part in labels[node] and len(labels[node]) <= LONGEST
    assert len({labels[node] for node in queries}) == len(queries)
    assert labels[repeat] == labels[queries[0]]
    assert labels[other].startswith("SELECT city")
    assert labels[queries[2]] in " ".join(texts(draw(root, queries[2])))
    assert {node["label"] for node in json.loads(replay(root).tree.data)["nodes"]} == set(labels.values())
