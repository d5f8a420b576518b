"""A status says only what the tree recorded. These searches keep a log of their own, to compare with it."""

import json
import random
from functools import partial

import pytest
from helpers import Scripted

from totlab import Node
from totlab.methods import best_first, bfs, checked, cot_sc, dfs, io, legal_moves, mcts, merged, propose, sample, unfold
from totlab.tasks import game24, poems
from totlab.viz import draw, explore, replay
from totlab.viz.tree.scene import scene_of
from totlab.viz.tree.status import LOOKS

SEEDS = range(6)


class Words:
    """A thought adds a letter, in any order. The task refuses x, and a state may have no move at all."""

    DEPTH = 3

    def start(self, puzzle):
        return Node(puzzle, self)

    def advance(self, state, thought):
        return None if thought in ("x", "") else "".join(sorted(state + thought))

    def moves(self, state):
        rng = random.Random(state)
        count = rng.choice([0, 1, 3, 4]) if state.strip("0123456789") else 5
        return rng.choices("abcdx", k=count)

    def propose_prompt(self, state):
        return state

    step_prompt = propose_prompt

    def answer(self, node):
        return node.state

    def solved(self, node):
        return False


def plain(nodes, letters=None):
    children = []
    for node in nodes:
        children += map(node.grow, letters or node.task.moves(node.state))
    return [child for child in children if child.is_step]


def filtered(generate):
    return lambda nodes: [child for child in generate(nodes) if child.thought != "b"]


def evaluate(nodes):
    return [node.score(random.Random(f"value {node.state}").random()) for node in nodes]


SPELLER = Scripted(lambda state, i: "\n".join(Words().moves(state)[i:]))
LIBRARY = {
    "propose": partial(propose, SPELLER, n=1),
    "sample": partial(sample, SPELLER),
    "legal_moves": partial(legal_moves, moves=lambda state: [move for move in Words().moves(state) if move != "x"]),
}
GENERATORS = LIBRARY | {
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


def plain_bfs(root, generate, evaluate, depth, breadth=2):
    frontier = [root]
    for _ in range(depth):
        children = generate(frontier)
        values = dict(zip(children, evaluate(children)))
        frontier = sorted(children, key=values.get, reverse=True)[:breadth]
    return frontier[0] if frontier else None


SEARCHES = {
    "bfs": partial(bfs, breadth=2),
    "a bfs that filters": filtering_bfs,
    "dfs": partial(dfs, threshold=0.4, budget=9),
    "a plain bfs": plain_bfs,
    "best-first": partial(best_first, budget=5),
    "mcts": partial(mcts, budget=8),
}


class Log:
    """Runs a search, and notes which nodes it expanded, when, and which children it was given."""

    def __init__(self, search):
        self.search = search
        self.expanded = {}
        self.given = set()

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
            return ["returned" if node is self.best else "chosen"]
        if not node.is_step:
            return ["refused", "leaf"]
        if node.parent and node not in self.given:
            return ["repeat"] if node.dropped == "repeat" else ["dropped", "leaf"]
        if time <= self.expanded.get(node, time):
            return ["leaf"]
        if any(child in self.given or child.dropped == "repeat" for child in node.children):
            return ["explored"]
        return ["dead end", "explored" if node.children else "leaf"]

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
def test_no_status_contradicts_the_searchs_own_log(search, generator):
    recorded = search != "a plain bfs" or generator in ("merged", *LIBRARY)
    stuck = 0
    for seed in SEEDS:
        log, parts = Log(SEARCHES[search]), {"generate": GENERATORS[generator], "evaluate": evaluate}
        best = log(root := Words().start(str(seed)), *parts.values(), 3)
        log.check(replay(root, best).tree.data, recorded)
        scene = scene_of(root, best)
        assert all(scene.status(node) in log.allows(node, scene.end)[: 1 if recorded else 2] for node in root.walk())
        stuck += sum(not log.given.intersection(node.children) for node in log.expanded)

        viewer = explore(log := Log(SEARCHES[search]), Scripted(None), str(seed), task=Words(), **parts)
        log.check(viewer.tree.data, recorded=True)
    assert stuck, "no search met a state with no move"


def having(status, root, best):
    scene = scene_of(root, best)
    return {node for node in root.walk() if scene.status(node) == status}


def test_the_picture_of_a_bfs_that_filters_has_a_sign_for_each_status():
    log = Log(filtering_bfs)
    best = log(root := Words().start("1"), plain, evaluate, 3)
    figure = draw(root, best)
    texts = [text.get_text() for text in figure.axes[0].texts]
    scene = figure.scene
    signs = [LOOKS[log.allows(item, scene.end)[0]]["sign"] for item in scene.graph if isinstance(item, Node)]
    assert [text[0] for text in texts[: texts.index(scene.title)] if text[1:2] == " " and text[0] != "+"] == signs
    assert {"●", "○"} <= set(signs)


def test_a_step_that_an_outer_generator_gives_back_is_not_dropped():
    inner, _ = checked(filtered(partial(plain, letters="b")), evaluate)
    root = Words().start("")
    bfs(root, lambda nodes: inner(nodes) or nodes[0].children, evaluate, 1)
    assert (having("explored", root, None), having("leaf", root, None)) == ({root}, set(root.children))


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
    assert having("returned", root, best) == {best}
    assert {node.thought for node in having("leaf", root, best)} == {step, "Answer: 4 + 5 + 6 + 10 = 24"}
    assert {node.thought for node in having("refused", root, best)} == {"I give up."}


@pytest.mark.parametrize("reply", ["4 + 5 + 6 + 10 = 24", "No idea."])
def test_what_a_search_returns_is_only_said_to_be_returned(reply):
    best = io(Scripted(lambda *_: reply), root := game24.start("4 5 6 10"))
    assert having("returned", root, best) == {best}


def test_an_unfinished_poem_is_no_answer_and_a_line_given_up_is_not_kept():
    root = poems.start("the sea")
    given_up = root.grow("The boats are rocking in the harbor,")
    given_up.grow("The gulls are flying wild and free.")
    unfinished = root.grow("The boats are rocking on the sea,")
    scene = scene_of(root, unfinished)
    assert [scene.status(given_up), scene.status(unfinished)] == ["explored", "returned"]
    assert not {"kept", "answer"} & set(" ".join(scene.key()).split())


def test_a_written_search_shows_where_it_went_on():
    end = unfold(root := Node(""), "", "a\nb\nback\nback\nc\nAnswer")
    states = [{node.state for node in having(status, root, end)} for status in ("explored", "leaf", "returned")]
    assert states == [{"a"}, {"b"}, {"Answer"}]


def test_repeats_and_refused_moves_never_push_a_step_into_the_fold():
    root = Words().start("")
    best = bfs(root, filtered(merged(partial(plain, letters="xxxxxbaacde"))), lambda nodes: [0] * len(nodes), 1)
    scene = scene_of(root, best)
    labels = ["◆ a", "○ c", "○ d", "○ e", "+ 1 filtered, 5 refused, 1 repeated"]
    assert [scene.label(item) for item in scene.graph[root]] == labels
