import pytest
from IPython.display import HTML, Markdown

from totlab.viz import bars, draw, live


def test_a_widget_error_reaches_nbval_and_the_next_setting_recovers():
    panel = live(lambda x: bars({"a": 1 / x}, "title", "x", "y"), x=(1, 0, 2))
    for x, start in [(1, "<widget: x>"), (0, "ZeroDivisionError"), (2, "<widget: x>")]:
        panel.controls["x"].value = x
        bundle, _ = panel._repr_mimebundle_()
        assert bundle["text/plain"].startswith(start) and ("image/png" in bundle) == bool(x)


@pytest.mark.parametrize(
    "result, html",
    [(HTML("<mark>a</mark>"), "<mark>a</mark>"), (Markdown("**a**"), "<strong>a</strong>"), ("<b>", "<pre>&lt;b&gt;")],
)
def test_live_shows_text_and_keeps_it_for_readers_with_no_kernel(result, html):
    panel = live(lambda x: result, x=[1, 2])
    assert html in panel.text.value and html in panel._repr_mimebundle_()[0]["text/html"]


def test_live_says_what_its_function_should_return():
    assert "returned None. It should return a figure" in live(lambda x: None, x=[1]).error


def test_live_shows_a_tree_in_the_viewer_unless_it_has_been_drawn_on(lost):
    def picture(note):
        figure = draw(*lost)
        if note:
            figure.axes[0].text(0, 0, note)
        return figure

    panel = live(picture, note="")
    assert panel.tree.data and not panel.image.value
    panel.controls["note"].value = "mine"
    assert panel.image.value and not panel.tree.data
