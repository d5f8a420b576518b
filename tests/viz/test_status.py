"""A status says only what the tree recorded. These searches keep a log of their own, to compare with it."""

import json
import random
from functools import partial
from math import log, sqrt

import pytest
from helpers import Scripted

from totlab import Node
from totlab.methods import bfs, checked, cot_sc, dfs, io, merged, unfold
from totlab.tasks import game24
from totlab.viz import draw, explore, painting, replay
from totlab.viz.scene import LOOKS, Scene

SEEDS = range(12)


class Words:
    """A thought adds a letter, in any order. The task refuses x, and a state may have no move at all."""

    DEPTH = 3

    def start(self, puzzle):
        return Node(puzzle, self)

    def advance(self, state, thought):
        return None if thought == "x" else "".join(sorted(state + thought))

    def answer(self, node):
        return node.state

    def solved(self, node):
        return False


def plain(nodes, letters=None):
    children = []
    for node in nodes:
        rng = random.Random(node.state)
        count = rng.choice([0, 1, 3, 4]) if node.parent else 5
        children += map(node.grow, letters or rng.choices("abcdx", k=count))
    return [child for child in children if child.is_step]


def filtered(generate):
    return lambda nodes: [child for child in generate(nodes) if child.thought != "b"]


def evaluate(nodes):
    return [node.score(random.Random(f"value {node.state}").random()) for node in nodes]


GENERATORS = {
    "plain": plain,
    "merged": merged(plain),
    "filtered": filtered(plain),
    "merged, then filtered": filtered(merged(plain)),
}


# As learners write them. Only the first calls `checked`.


def filtering_bfs(root, generate, evaluate, depth):
    generate, evaluate = checked(generate, evaluate)
    frontier = [root]
    for _ in range(depth):
        children = [child for child in generate(frontier) if child.thought != "c"]
        values = dict(zip(children, evaluate(children)))
        frontier = sorted(children, key=values.get, reverse=True)[:2]
    return frontier[0] if frontier else None


def best_first(root, generate, evaluate, depth):
    pool, finished = {root: 1}, {}
    for _ in range(5):
        if pool:
            del pool[node := max(pool, key=pool.get)]
            children = generate([node])
            (finished if node.depth + 1 == depth else pool).update(zip(children, evaluate(children)))
    return max(finished, key=finished.get, default=None)


def mcts(root, generate, evaluate, depth):
    """It also writes each mean back with `score`, so a node may be given 0 after it was expanded."""
    children, rewards, finished = {}, {root: [1.0]}, {}

    def uct(node):
        return node.value + 0.5 * sqrt(log(len(rewards[node.parent])) / len(rewards[node]))

    for _ in range(8):
        node, values = root, {}
        while children.get(node):
            node = max(children[node], key=uct)
        if node not in children and node.depth < depth:
            children[node] = generate([node])
            values = dict(zip(children[node], evaluate(children[node])))
            rewards |= {child: [reward] for child, reward in values.items()}
            finished |= values if node.depth + 1 == depth else {}
        for step in node.path:
            rewards[step].append(step.score(max(values.values(), default=finished.get(node, 0))))
    return max(finished, key=finished.get, default=None)


SEARCHES = {
    "bfs": partial(bfs, breadth=2),
    "a bfs that filters": filtering_bfs,
    "dfs": partial(dfs, threshold=0.4, budget=9),
    "best-first": best_first,
    "mcts": mcts,
}


class Log:
    """Runs a search, and notes which nodes it expanded, when, and which children it was given."""

    def __init__(self, search):
        self.search, self.expanded, self.given = search, {}, set()

    def __call__(self, root, generate, evaluate, depth):
        def noted(nodes):
            self.expanded |= dict.fromkeys(nodes, len(root.history))
            self.given.update(children := generate(nodes))
            return children

        self.root = root
        self.best = self.search(root, noted, evaluate, depth)
        return self.best

    def allows(self, node, time):
        """The statuses that are true of a node at a time, the most telling first."""
        if time > len(self.root.history) and self.best and node in self.best.path:
            return ["answer" if node is self.best else "chosen"]
        if not node.is_step:
            return ["refused", "leaf"]
        if node.parent and node not in self.given:
            return ["repeat"] if node.dropped == "repeat" else ["dropped", "leaf"]
        if time <= self.expanded.get(node, time):
            return ["leaf"]
        if any(child in self.given or child.dropped == "repeat" for child in node.children):
            return ["kept"]
        return ["dead end", "kept" if node.children else "leaf"]

    def check(self, data, recorded):
        """No status contradicts the log. If every call was recorded, none is vaguer than the log either."""
        tree = json.loads(data)
        born = {self.root: 0} | {node: t for t, (event, node) in enumerate(self.root.history, 1) if event == "grow"}
        by_birth = {time: node for node, time in born.items()}
        assert len(tree["nodes"]) == len(born)
        for about in tree["nodes"]:
            node = by_birth[about["story"][0][0]]
            for time in [frame["time"] for frame in tree["frames"] if frame["time"] >= born[node]]:
                status = [status for since, status in about["story"] if since <= time][-1]
                waits = node.children and time < born[node.children[0]]
                assert status in (["leaf"] if waits else []) + self.allows(node, time), (node, time)
            assert not recorded or status == self.allows(node, time)[0], node


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("search", SEARCHES)
def test_no_status_contradicts_the_searchs_own_log(search, generator, monkeypatch):
    monkeypatch.setattr(painting, "paint", lambda scene: scene)  # painting is slow, and is tested below
    recorded = search not in ("best-first", "mcts") or generator == "merged"
    stuck = 0
    for seed in SEEDS:
        log, parts = Log(SEARCHES[search]), {"generate": GENERATORS[generator], "evaluate": evaluate}
        best = log(root := Words().start(str(seed)), *parts.values(), 3)
        log.check(replay(root, best).tree.data, recorded)
        scene = draw(root, best)
        assert all(scene.status(node) in log.allows(node, scene.end)[: 1 if recorded else 2] for node in root.walk())
        stuck += sum(not node.children for node in log.expanded)

        viewer = explore(log := Log(SEARCHES[search]), Scripted(None), str(seed), task=Words(), **parts)
        log.check(viewer.tree.data, recorded=True)
    assert stuck, "no search met a state with no move"


def having(status, root, best):
    scene = Scene(root, best, False, None, ())
    return {node for node in root.walk() if scene.status(node) == status}


def test_the_picture_of_a_bfs_that_filters_has_a_sign_for_each_status():
    log = Log(filtering_bfs)
    best = log(root := Words().start("1"), plain, evaluate, 3)
    figure = draw(root, best)
    texts, scene = [text.get_text() for text in figure.axes[0].texts], figure.scene
    signs = [LOOKS[log.allows(item, scene.end)[0]]["sign"] for item in scene.graph if isinstance(item, Node)]
    assert [text[0] for text in texts[: texts.index(scene.title)] if text[1:2] == " " and text[0] != "+"] == signs
    assert {"●", "○"} <= set(signs)


def test_a_step_that_an_outer_generator_gives_back_is_not_dropped():
    inner, _ = checked(filtered(partial(plain, letters="b")), evaluate)
    root = Words().start("")
    bfs(root, lambda nodes: inner(nodes) or nodes[0].children, evaluate, 1)
    assert (having("kept", root, None), having("leaf", root, None)) == ({root}, set(root.children))


def test_a_generator_that_fails_makes_no_dead_end():
    root = Words().start("")
    with pytest.raises(ZeroDivisionError):
        bfs(root, lambda nodes: 1 / 0, evaluate, 1)
    assert having("leaf", root, None) == {root}


def test_the_ends_of_chains():
    step = "10 - 4 = 6 (left: 5 6 6)"
    replies = [f"{step}\nAnswer: (10 - 4) * 5 - 6 = 24", f"{step}\nAnswer: 4 + 5 + 6 + 10 = 24", step, "I give up."]
    root = game24.start("4 5 6 10")
    best = cot_sc(Scripted(lambda _, i: replies[i]), root, k=4)
    assert having("answer", root, best) == {best}
    assert {node.thought for node in having("leaf", root, best)} == {step, "Answer: 4 + 5 + 6 + 10 = 24"}
    assert {node.thought for node in having("refused", root, best)} == {"I give up."}


@pytest.mark.parametrize("reply, status", [("4 + 5 + 6 + 10 = 24", "answer"), ("No idea.", "chosen")])
def test_what_a_search_returns_is_an_answer_only_if_it_gives_one(reply, status):
    best = io(Scripted(lambda *_: reply), root := game24.start("4 5 6 10"))
    assert best in having(status, root, best)


def test_a_written_search_shows_where_it_went_on():
    end = unfold(root := Node(""), "", "a\nb\nback\nback\nc\nAnswer")
    states = [{node.state for node in having(status, root, end)} for status in ("kept", "leaf", "answer")]
    assert states == [{"a"}, {"b"}, {"Answer"}]


def test_repeats_and_refused_moves_never_push_a_step_into_the_fold():
    root = Words().start("")
    best = bfs(root, filtered(merged(partial(plain, letters="xxxxxbaacde"))), lambda nodes: [0] * len(nodes), 1)
    scene = Scene(root, best, False, None, ())
    labels = ["◆ a", "○ c", "○ d", "○ e", "+ 1 filtered, 5 refused, 1 repeated"]
    assert [scene.label(item) for item in scene.graph[root]] == labels
