import json
import re
from functools import partial

import pytest
from helpers import Scripted, label_boxes, move_to_both_ends, overlapping
from IPython.display import HTML, Markdown

from totlab import InputError, Node
from totlab.experiment import compare
from totlab.methods import bfs, cot, cot_sc, io, tot
from totlab.tasks import game24
from totlab.viz import bars, draw, explore, fonts, live, plot_results, replay, save_page
from totlab.viz.page import page_of_output

LAPTOP = 919  # pixels that JupyterLab gives an output at 1366x768, with the file browser open


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts if text.get_text()]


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


@pytest.fixture
def lost():
    """A search that pruned its only good step and chose an illegal one."""
    root = game24.start("4 5 6 10")
    steps = ["4 * 6 = 24 (left: 5 10 24)", "5 * 10 = 50 (left: 4 6 50)", "10 - 4 = 6 (left: 5 6 6)"]
    steps += [f"4 * 10 = {n} (left: 5 6 {n})" for n in range(41, 47)]
    children = [root.grow(step) for step in steps]
    for child, value in zip(children, [1, 0.9, 0] + [0.1] * 6):
        child.score(value)
    best = children[0].grow("10 - 10 = 0 (left: 0 24)")
    children[1].grow("50 - 6 = 44 (left: 4 44)")
    return root, best


def test_kinds_of_node_differ_by_more_than_colour(lost):
    shown = texts(draw(*lost))
    assert shown[shown.index("★ 10 - 10 = 0 (left: 0 24)") + 1] == "✗"
    assert shown[shown.index("● 5 * 10 = 50 (left: 4 6 50)") + 1] == "0.90"
    assert {"○ 4 * 10 = 41 (left: 5 6 41)", "+ 4 more (3 ✗)", "4 5 6 10: not solved"} <= set(shown)
    assert not any("✓" in text or "5 6 6" in text for text in shown)


def test_every_sign_in_a_picture_is_in_its_key(lost):
    shown = texts(draw(*lost, overlay=True, beam=[lost[1]]))
    heading = shown.index("4 5 6 10: not solved")
    signs = {sign for sign in "".join(shown[:heading]) if not sign.isascii() or sign == "#"}
    assert signs == set("★●○✗✓#") and signs <= set("".join(shown[heading:]))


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
    assert {"◆ #1 j", "● #2 h", "○ a"} <= set(shown)
    with pytest.raises(InputError, match="beam"):
        draw(root, beam=[Node("of another tree")])


@pytest.mark.filterwarnings("error")
def test_text_stays_text():
    root = Node("$x^{$")
    child = root.grow(r"<b>$\nope{$" + "\0\ud800", "<script>p</script>\n\n<i>q", "<img src=x>")
    viewer = replay(root, child)
    assert viewer._repr_mimebundle_()[0]["image/png"] and bars({"$x^{$": 1}, "$^$", "x", "y")._repr_png_()
    assert json.loads(viewer.tree.data)["nodes"][1]["text"] == child.thought


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("word", ["스물넷을 만드세요", "二十四", "чётное", "चौबीस", "🌳", "\U000e0fff"], ids=range(6))
def test_any_script_is_drawn_with_no_empty_boxes_or_warnings(word, caplog):
    root = Node(word)
    for figure in (draw(root, root.grow(word * 2)), bars({word: 1}, word, word, word)):
        assert figure._repr_png_()  # matplotlib warns of each glyph that it lacks
    assert not caplog.records


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("character", ["x", "한", "\U000e0fff"], ids=["latin", "korean", "in no font"])
def test_a_long_name_leaves_room_for_the_chart(character):
    name = character * 200
    results = compare({name: io}, Scripted(lambda *_: ""), ["1 2 3 4"])
    for figure in (bars({name: 1}, "title", "x", "y"), plot_results(results)):
        assert figure._repr_png_() and figure.axes[0].get_position().width > 0.1
    assert figure.axes[0].get_yticklabels()[0].get_text().endswith(" (11)")


def test_korean_is_drawn_as_korean_where_a_font_has_it():
    if not any(ord("한") in characters for _, characters in fonts._fonts()):
        pytest.skip("needs a Korean font")
    root = Node("한글")
    figure = draw(root, root.grow("스물넷을 만드세요"))
    figure._repr_png_()
    assert "◆ 스물넷을 만드세요" in texts(figure)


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


def test_a_new_replay_shows_what_has_grown_since_the_last():
    root = Node("r")
    before = replay(root).tree.data
    root.grow("a")
    assert replay(root).tree.data != before


def test_a_bare_root_can_be_drawn():
    assert "○ r" in texts(draw(Node("r")))


def test_a_bill_is_shown_in_dollars():
    figure = bars({"a": 11144.5, "b": 0.0031}, "title", "x", "y", dollars=True)
    assert texts(figure) == ["$11,144.50", "$0.0031"] and figure._repr_png_()
    assert r"\$10,000" in [label.get_text() for label in figure.axes[0].get_xticklabels()]


def test_a_saved_output_holds_its_tree_but_not_the_script(lost):
    for _, metadata in (draw(*lost)._repr_mimebundle_(), replay(*lost)._repr_mimebundle_()):
        assert len(json.dumps(metadata)) < 3000
        assert "10 - 10 = 0 (left: 0 24)" in page_of_output({"metadata": metadata})
    assert page_of_output({"metadata": bars({"a": 1}, "title", "x", "y")._repr_mimebundle_()[1]}) is None


@pytest.mark.parametrize("name, cause", [("tree.png", "ends in .html"), ("no/tree.html", "Cannot write")])
def test_a_page_that_cannot_be_written_says_why(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        save_page(tmp_path / name, Node("r"))
    assert not list(tmp_path.iterdir())


@pytest.fixture
def explorer(pocket):
    return explore(bfs, pocket)


def test_every_explorer_control_works_at_both_ends(explorer):
    changed, controls = move_to_both_ends(explorer)
    assert changed == controls and len(controls) == 7


def test_the_explorer_runs_the_learners_search_once_for_each_setting(pocket):
    breadths = []

    def search(root, generate, evaluate, depth, breadth):
        breadths.append(breadth)
        return bfs(root, generate, evaluate, depth, breadth)

    viewer = explore(search, pocket)
    for breadth in (2, 5, 2):
        viewer.controls["breadth"].value = breadth
    assert breadths == [5, 2]
    assert "tokens on pocket" in viewer.message.value and "Possible next steps:" in viewer.tree.data


def test_each_search_starts_at_its_own_defaults_and_runs_once(pocket):
    runs = []

    def small(root, generate, evaluate, depth, budget=11):
        runs.append(budget)

    def large(root, generate, evaluate, depth, threshold=0.3, budget=150):
        runs.append((threshold, budget))

    viewer = explore([small, large], pocket)
    viewer.controls["search"].value = "large"
    viewer.controls["search"].value = "small"
    assert runs == [11, (0.3, 150)] and viewer.settings["budget"] == 11


class Count:
    """Count up to a target. A puzzle is a tuple, and is not a state."""

    DEPTH = 2

    def __init__(self, target):
        self.target = target

    def start(self, puzzle):
        return Node(sum(puzzle), self)

    def show(self, state):
        return f"{state:d} so far"

    def advance(self, state, thought):
        return state + int(thought)

    def answer(self, node):
        return ""

    def solved(self, node):
        return node.state == self.target


def test_the_explorer_takes_a_tasks_own_puzzle_and_arguments(pocket):
    parts = {"generate": lambda nodes: [node.grow("1") for node in nodes], "evaluate": lambda nodes: [1] * len(nodes)}
    viewer = explore(bfs, pocket, (1, 2), task=Count, target=(5, 0, 9), **parts)
    assert "Solved" in viewer.message.value and json.loads(viewer.tree.data)["nodes"][1]["value"] == "1.00"
    assert [name for name, control in viewer.controls.items() if control.disabled] == ["generator", "samples", "seed"]
    viewer.controls["target"].value = 9
    assert "Not solved: it ends at 5 so far" in viewer.message.value
    viewer.controls["puzzle"].value = "(3, 4)"
    assert "Solved" in viewer.message.value
    with pytest.raises(InputError, match="no argument bredth"):
        explore(bfs, pocket, bredth=3)


@pytest.mark.parametrize(
    "puzzle, cause", [("4 5 6", "four numbers"), ("4 5 <b> 6", "&lt;b&gt;"), ("1 2 3 999", "no token")]
)
def test_a_bad_puzzle_is_explained_and_can_be_put_right(explorer, puzzle, cause):
    explorer.controls["puzzle"].value = puzzle
    assert cause in explorer.message.value and not explorer.tree.data
    explorer.controls["puzzle"].value = "1 1 1 1"
    assert "Not solved" in explorer.message.value and explorer.tree.data and not explorer.error


@pytest.mark.parametrize(
    "error, message",
    [
        (KeyError("oops"), r"KeyError: 'oops' \(in search, line \d+: raise error\)"),
        (KeyboardInterrupt(), "Interrupted."),
    ],
)
def test_a_broken_search_leaves_its_tree(pocket, error, message):
    def search(root, generate, evaluate, depth, breadth):
        generate([root])
        raise error

    viewer = explore(search, pocket)
    assert re.fullmatch(message, viewer.error) and viewer.tree.data


def test_other_mistakes_show_in_the_widget(pocket):
    assert "one Node or None, not a list" in explore(lambda root, *_, breadth: [root], pocket).error
    assert "Unknown model" in explore(bfs, "magic").error
    assert "Unreadable replies or lines: 3" in explore(bfs, Scripted(lambda *_: "eh?")).message.value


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
