import re

import pytest
from helpers import Scripted, texts

from totlab import InputError, Node
from totlab.methods import cot
from totlab.tasks import game24
from totlab.viz import draw
from totlab.viz.tree.scene import scene_of


def test_the_overlay_unfolds_the_node_where_the_solution_was_lost(lost):
    shown = texts(draw(*lost, overlay=True))
    place = shown.index("○ 10 - 4 = 6 (left: 5 6 6)")
    assert shown[place + 1 : place + 3] == ["0.00", "✓!"]


def test_the_last_beam_is_numbered_and_never_folded():
    root = Node("r")
    children = [root.grow(letter) for letter in "abcdefghij"]
    for child in children:
        child.score(0.5)
    shown = texts(draw(root, children[9], beam=[children[9], children[7]]))
    assert {"◆ #1 j", "◉ #2 h", "○ a"} <= set(shown)
    with pytest.raises(InputError, match="beam"):
        draw(root, beam=[Node("of another tree")])


def test_a_rambling_chain_is_folded():
    root = game24.start("4 5 6 10")
    shown = texts(draw(root, cot(Scripted(lambda *_: "And so on.\n" * 300), root)))
    assert shown.count("⊘ And so on.") == 4 and "+ 296 refused" in shown


@pytest.mark.parametrize("children", [1, 2, 10, 2000])
def test_a_huge_tree_is_folded_and_says_so(children):
    nodes = [Node("r")]
    for i in range(2000):
        nodes.append(nodes[i // children].grow(f"thought {i}"))
    figure = draw(nodes[0], nodes[-1])
    assert figure.bbox.width < 1200 and figure.bbox.height < 4000
    assert re.search(r"folded: 1,9\d\d of 2,001 nodes", " ".join(texts(figure)))


def test_a_node_with_no_value_comes_after_those_with_negative_ones():
    root = Node("r")
    unjudged, worse, better = map(root.grow, "abc")
    worse.score(-20)
    better.score(-3)
    assert scene_of(root).order[root] == [better, worse, unjudged]


def test_a_deep_search_with_a_wide_beam_fits_a_laptop(long_search):
    root, beam = long_search
    figure = draw(root, beam[0], beam=beam)
    assert {*beam, *beam[0].path} <= set(figure.scene.nodes)
    assert figure.bbox.width < 919 and figure.bbox.height < 4000
    assert f"{beam[0].value:.2f}" in texts(figure)
