"""A tree's page, in Chromium."""

import re
from functools import partial
from types import SimpleNamespace

import pytest
from browsers import chromium, current, expect, laptop, press, shoot

from totlab import Node
from totlab.cli import main
from totlab.methods import cot, cot_sc, tot
from totlab.tasks import crosswords, game24
from totlab.thinking import said
from totlab.viz import draw, save_page

pytestmark = pytest.mark.slow
PANEL = {"width": 1000, "height": 480}  # a panel's room in JupyterLab at 1366x768


@pytest.fixture(scope="module")
def new_page():
    with chromium() as new_page:
        yield new_page


@pytest.fixture
def page(new_page):
    yield from laptop(new_page())


@pytest.fixture
def offline(page, tmp_path):
    """Opens a tree's page with the network off, and checks that it asks for nothing but itself."""
    asked = []
    page.context.set_offline(True)
    page.on("request", lambda request: asked.append(request.url))

    def open_page(*tree, **options):
        page.goto(save_page(tmp_path / "tree.html", *tree, **options).as_uri())
        expect(current(page)).to_be_visible()

    yield open_page
    assert set(asked) == {(tmp_path / "tree.html").as_uri()}


def labels(page):
    return page.get_by_role("treeitem").evaluate_all("items => items.map(item => item.ariaLabel)")


def test_the_page_from_the_command_line_folds_zooms_and_replays(page, offline, tmp_path):
    assert main(["solve", "2 5 10 12", "--plot", str(tmp_path / "tree.html")]) == 0
    page.goto((tmp_path / "tree.html").as_uri())
    expect(page).to_have_title(re.compile("2 5 10 12: solved"))
    shoot(page, "page")
    at_first = labels(page)
    page.get_by_role("treeitem", name="+ 7 more, 9 repeated").click()
    assert len(labels(page)) == len(at_first) + 16
    page.get_by_role("treeitem", name="fewer").click()
    assert labels(page) == at_first
    press(page, "Home", "Enter")
    assert labels(page) == ["2 5 10 12, chosen", "+ 64 more (1 ✗), 95 repeated"]
    press(page, "Enter", *"++++", "End")
    assert labels(page) == at_first and current(page).bounding_box()["height"] > 50
    expect(current(page)).to_be_in_viewport(ratio=0.9)
    before = current(page).bounding_box()["x"]
    page.mouse.move(300, 400), page.mouse.down(), page.mouse.move(400, 400, steps=3), page.mouse.up()
    assert current(page).bounding_box()["x"] == pytest.approx(before + 100, abs=1)

    page.get_by_role("slider").fill("1")
    assert all("leaf" in label or label.startswith("+") for label in labels(page)[1:])
    assert not re.search(r"\d\.\d\d", " ".join(labels(page)))  # nothing has a value yet
    page.get_by_role("button", name="Next").click()
    assert labels(page)[1] == "12 - 5 = 7 (left: 2 7 10), leaf, 1.00"


@pytest.mark.parametrize("method", [tot, cot, partial(tot, breadth=10, evaluator="vote"), cot_sc])
def test_the_viewer_and_the_picture_agree_on_every_place_and_word(page, offline, pocket, method):
    best = method(pocket, root := game24.start("2 3 12 12"))
    offline(root, best, overlay=True)
    scene = draw(root, best, overlay=True).scene
    script = "item => [item.ariaLevel - 1, (item.transform.baseVal[0].matrix.f - 8) / 22, item.textContent]"
    items = page.get_by_role("treeitem").evaluate_all(f"items => items.map({script})")
    shown = {(column, round(row, 1)): text.replace(" ", "") for column, row, text in items}
    assert len(shown) == len(scene.graph)
    for item in scene.graph:
        assert shown[scene.columns[item], round(scene.rows[item], 1)].startswith(scene.label(item).replace(" ", ""))
    assert list(filter(None, page.locator(".key span").all_inner_texts())) == scene.key()


@pytest.mark.parametrize("shape", ["deep", "wide"])
def test_a_large_tree_opens_at_its_root(page, offline, shape):
    page.set_viewport_size({"width": 700, "height": 400})
    node = root = Node("root")
    for step in range(40 if shape == "deep" else 4):
        node.grow("other")
        node = node.grow(f"a fairly long thought, number {step}")
    offline(root, node)
    expect(page.get_by_role("treeitem").first).to_be_in_viewport(ratio=0.9, timeout=2000)


def test_details_show_a_verdict_only_once_it_is_given_and_mark_the_choice(page, offline, pocket):
    best = tot(pocket, root := game24.start("2 5 10 12"), evaluator="vote")
    offline(root, best)
    page.get_by_role("slider").fill("1")
    assert page.locator(".prompt").all_text_contents() == ["Numbers: 2 5 10 12\nPossible next steps:"]
    page.get_by_role("slider").fill("2")
    for item in page.locator("[role=treeitem][aria-level='2']:not(.fold)").all():
        item.click()
        left = re.search(r"left: (.*)\)", page.locator(".thought").inner_text())[1]
        assert {text.split(": ")[1].strip() for text in page.locator("mark").all_text_contents()} == {left}
    shoot(page, "ballot")


def test_any_text_stays_text(page, offline):
    thoughts = ["</script><img src=x onerror=alert(1)>", "<!--<script> /* tree */", "스물넷을 만드세요", "long " * 2000]
    root = Node("</title><b>")
    for thought in thoughts:
        root.grow(thought, f"{thought}\n\n{thought}", said(thought, "<i>thinking"))
    offline(root, title="<img src=y>")
    for thought in thoughts:
        press(page, *(["Tab"] * 8 + ["ArrowRight"] if thought == thoughts[0] else ["ArrowDown"]))
        assert page.locator(".thought, .prompt").all_text_contents() == [thought, thought]
    assert page.locator("details pre").all_text_contents() == [thoughts[-1], "<i>thinking"]
    assert page.locator("img, i").count() == 0 and page.title() == "<img src=y>"


def test_a_crossword_shows_its_grid_at_each_step(page, offline):
    root = crosswords.start(puzzle := crosswords.tuning_puzzles()[0])
    for slot, word in [("h1", "ZZZZZ"), ("h2", puzzle.rows[1])]:
        root.grow(f"{slot}. {word}").score(0.5)
    offline(root, root.children[1], overlay=True)
    assert page.locator(".grid").text_content().strip() == puzzle.rows[1]
    page.get_by_role("slider").fill("1")
    assert page.locator(".grid").text_content().strip() == "ZZZZZ" and page.locator(".grid .wrong").count() == 5


def is_in_pane(page, item):
    pane = page.get_by_role("tree").bounding_box()
    box = item.locator(".box").bounding_box()
    is_across = pane["x"] <= box["x"] and box["x"] + box["width"] <= pane["x"] + pane["width"]
    is_down = pane["y"] <= box["y"] and box["y"] + box["height"] <= pane["y"] + pane["height"]
    return is_across and is_down


def test_a_wide_replay_stays_readable_and_follows_the_newest_node(page, offline, pocket):
    page.set_viewport_size(PANEL)
    best = tot(pocket, root := game24.start("2 5 10 12"), breadth=10)
    offline(root, best)
    for step in range(7):
        page.get_by_role("slider").fill(str(step))
        shoot(page, f"replay_{step}")
        assert current(page).locator("text").nth(1).bounding_box()["height"] >= 12
        assert is_in_pane(page, current(page))
    assert page.get_by_role("tree").evaluate("pane => pane.scrollHeight > pane.clientHeight")


def test_a_tree_opens_with_its_last_beam_in_sight(page, offline, long_search):
    page.set_viewport_size(PANEL)
    root, beam = long_search
    offline(root, beam[0], beam=beam)
    shoot(page, "long_search")
    assert is_in_pane(page, page.get_by_role("treeitem", name="#1 word"))
    entries = page.locator(".beam a")
    expect(entries).to_have_count(16)
    expect(entries.last).to_be_in_viewport(ratio=0.9, timeout=2000)
    entries.last.click()
    assert current(page).get_attribute("aria-label") == f"#16 {beam[-1].thought}, kept, {beam[-1].value:.2f}"
    assert is_in_pane(page, current(page))
    label, value = (text.bounding_box() for text in current(page).locator("text").all()[1:])
    assert label["x"] + label["width"] < value["x"]


def test_a_tasks_details_keep_their_lines_and_indentation(page, offline):
    code = "def f(x):\n    if x < 2:\n        return '<b>'\n\nf(2) gave None"
    task = SimpleNamespace(advance=lambda state, thought: thought)
    task.picture_label = lambda node: "1 of 2 tests"
    task.picture_details = lambda node: node.thought
    root = Node("", task)
    offline(root, root.grow(code))
    shoot(page, "program")
    assert page.locator(".about").inner_text() == code
    assert page.locator(".thought").inner_text() == "1 of 2 tests"
