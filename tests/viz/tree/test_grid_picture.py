from types import SimpleNamespace

from helpers import label_boxes, overlapping, texts

from totlab import Node
from totlab.viz import draw


def test_a_grid_of_another_size_is_painted_with_its_clues_and_doubts():
    clues = {"h1": "a pet", "v3": "a plaything"}
    grid = {"letters": "CAT  O  Y", "written": [], "wrong": [], "doubts": {"v3": "TOP"}, "clues": clues}
    figure = draw(Node("r", SimpleNamespace(picture_grid=lambda node: grid)))
    assert {" h1 CAT a pet", "?v3 TOY a plaything (TOP)"} <= set(texts(figure))
    assert not overlapping(label_boxes(figure))
