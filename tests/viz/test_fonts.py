import pytest
from helpers import texts

from totlab import Node
from totlab.viz import bars, draw, fonts


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("word", ["스물넷을 만드세요", "二十四", "чётное", "चौबीस", "🌳", "\U000e0fff"], ids=range(6))
def test_any_script_is_drawn_with_no_empty_boxes_or_warnings(word, caplog):
    root = Node(word)
    for figure in (draw(root, root.grow(word * 2)), bars({word: 1}, word, word, word)):
        assert figure._repr_png_()  # matplotlib warns of each glyph that it lacks
    assert not caplog.records


def test_korean_is_drawn_as_korean_where_a_font_has_it():
    if not any(ord("한") in characters for _, characters in fonts._fonts()):
        pytest.skip("needs a Korean font")
    root = Node("한글")
    figure = draw(root, root.grow("스물넷을 만드세요"))
    figure._repr_png_()
    assert "◆ 스물넷을 만드세요" in texts(figure)
