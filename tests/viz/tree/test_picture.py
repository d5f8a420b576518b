import json
from functools import partial

import pytest
from helpers import label_boxes, overlapping, texts

from totlab import Node
from totlab.methods import cot, cot_sc, io, tot
from totlab.tasks import game24
from totlab.viz import bars, draw, replay

LAPTOP = 919  # pixels that JupyterLab gives an output at 1366x768, with the file browser open


@pytest.mark.parametrize("puzzle", ["4 5 6 10", "11 12 13 13"])
@pytest.mark.parametrize(
    "method", [io, cot, partial(cot_sc, k=100), tot, partial(tot, breadth=10, evaluator="vote", samples=5)]
)
def test_no_label_overlaps_another_or_leaves_the_picture(pocket, method, puzzle):
    root = game24.start(puzzle)
    figure = draw(root, method(pocket, root), overlay=True)
    boxes = label_boxes(figure)
    assert not overlapping(boxes)
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for _, box in boxes)
    assert 9 / 72 * figure.dpi * LAPTOP / figure.bbox.width > 10.5  # the height of its text there, in pixels


def test_kinds_of_node_differ_by_more_than_colour(lost):
    shown = texts(draw(*lost))
    assert shown[shown.index("◆ 10 - 10 = 0 (left: 0 24)") + 1] == "✗"
    assert shown[shown.index("● 5 * 10 = 50 (left: 4 6 50)") + 1] == "0.90"
    assert {"○ 4 * 10 = 41 (left: 5 6 41)", "+ 4 more (3 ✗)", "4 5 6 10: not solved"} <= set(shown)
    assert not any("✓" in text or "5 6 6" in text for text in shown)


def test_every_sign_in_a_picture_is_in_its_key(lost):
    shown = texts(draw(*lost, overlay=True, beam=[lost[1]]))
    heading = shown.index("4 5 6 10: not solved")
    signs = {sign for sign in "".join(shown[:heading]) if not sign.isascii() or sign == "#"}
    assert signs == set("★◆●○✗✓#") and signs <= set("".join(shown[heading:]))


@pytest.mark.filterwarnings("error")
def test_text_stays_text():
    root = Node("$x^{$")
    child = root.grow(r"<b>$\nope{$" + "\0\ud800", "<script>p</script>\n\n<i>q", "<img src=x>")
    viewer = replay(root, child)
    assert viewer._repr_mimebundle_()[0]["image/png"] and bars({"$x^{$": 1}, "$^$", "x", "y")._repr_png_()
    assert json.loads(viewer.tree.data)["nodes"][1]["text"] == child.thought


def test_a_bare_root_can_be_drawn():
    assert "○ r" in texts(draw(Node("r")))
