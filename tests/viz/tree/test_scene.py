import json

import pytest

from totlab import InputError, Node
from totlab.tasks import crosswords, poems
from totlab.viz import draw, draw_crossword, explore, replay, save_page
from totlab.viz.tree.page import data_of, page_of


class Lines:
    DEPTH = 1
    THOUGHTS_ARE_LINES = True

    def start(self, puzzle):
        return Node(puzzle, self)

    def advance(self, state, thought):
        return thought

    def answer(self, node):
        return node.state

    def solved(self, node):
        return True


class Square(Lines):
    THOUGHTS_ARE_LINES = False

    def picture_grid(self, node):
        return {"letters": node.state, "written": [0], "wrong": [1], "doubts": {}, "clues": {"v2": "a clue"}}


@pytest.mark.parametrize("task", [Lines(), Square()])
def test_every_way_to_show_a_tree_asks_the_task(task, pocket, tmp_path):
    def search(root, generate, evaluate, depth):
        return generate([root])[0]

    viewer = explore(search, pocket, "ABCD", task=task, generate=lambda nodes: [nodes[0].grow(s * 4) for s in "XY"])
    root, best = viewer.scene.root, viewer.scene.best
    data = viewer.tree.data
    assert json.loads(data)["stairs"]
    assert bool(json.loads(data)["nodes"][1]["board"]) == isinstance(task, Square)
    assert data_of(draw(root, best).scene) == replay(root, best).tree.data == data
    assert save_page(tmp_path / "tree.html", root, best).read_text("utf-8") == page_of(data)


def test_only_the_overlay_gives_away_a_wrong_letter():
    root = crosswords.start(crosswords.tuning_puzzles()[0])
    best = root.grow("h1. ZZZZZ")
    assert draw(root, best).scene.grid(best)["wrong"] == []
    assert draw(root, best, overlay=True).scene.grid(best)["wrong"] == [0, 1, 2, 3, 4]


def test_draw_crossword_needs_a_grid_and_one_of_its_steps():
    with pytest.raises(InputError, match="root of a crossword"):
        draw_crossword(poems.start("the sea"))
    with pytest.raises(InputError, match="steps 0 to 0, and no step 1"):
        draw_crossword(crosswords.start(crosswords.tuning_puzzles()[0]), step=1)
