"""The website, built as `make site` builds it, and read in real Chromium."""

import re
import runpy
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from browsers import chromium, expect, shoot
from helpers import LESSONS, ROOT

pytest.importorskip("myst_nb", reason="needs the site extra")
pytestmark = pytest.mark.slow
faults = runpy.run_path(ROOT / "scripts/site/links.py")["faults"]


def build(folder):
    command = [sys.executable, ROOT / "scripts/site/build.py", folder, "https://github.com/owner/course"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = build(folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


@pytest.fixture(scope="module")
def address(site):
    """Served under a path, as GitHub Pages serves it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture
def page(address):
    """The front page. Whatever the test then opens must load only the site's files, and raise no error."""
    with chromium() as new_page:
        page = new_page()
        outside = []
        errors = []
        page.route(
            lambda url: not url.startswith(address), lambda route: (outside.append(route.request), route.abort())
        )
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        yield page
        assert (errors, outside) == ([], [])


def test_it_has_every_lesson_and_sheet_and_no_answers(site):
    for part in ("notebooks", "exercises"):
        assert {path.stem for path in site.glob(f"{part}/*")} == {path.stem for path in ROOT.glob(f"{part}/*.ipynb")}
        for page in site.glob(f"{part}/*"):
            assert f'owner/course/blob/colab/{part}/{page.stem}.ipynb">Open in Colab' in page.read_text("utf-8")
            assert (site / "colab" / part / f"{page.stem}.ipynb").exists()
    assert not list(site.rglob("solutions/*")) and not list(site.rglob("checks"))
    guide = (ROOT / "docs/instructors.md").read_text("utf-8")
    answer = re.search(r"\*\*1\. .*?\*\* (.{30})", guide)[1]
    assert answer not in (site / "docs/instructors.html").read_text("utf-8")


def test_a_reader_opens_a_lesson_unfolds_an_answer_and_clicks_a_tree(page):
    shoot(page, "site_front")
    page.locator(f".sidebar-tree a[href*='{LESSONS[2].stem}']").first.click()
    answer = page.locator("article details").first
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && !image.alt.endsWith('.png'))")
    shoot(page, "site_answer")

    assert page.locator("iframe.tree").count(), "the lesson was saved with no trees in it: run make notebooks"
    frame = page.locator("iframe.tree").nth(1)
    frame.scroll_into_view_if_needed()
    tree = frame.content_frame
    before = tree.locator(".details").inner_text()
    tree.get_by_role("treeitem").nth(1).click()
    expect(tree.locator(".details")).not_to_have_text(before, use_inner_text=True)
    shoot(page, "site_tree")


def test_search_finds_a_lesson_and_links_lead_to_source_files(page):
    page.get_by_role("link", name="tree.py").last.click()
    expect(page.locator("article")).to_contain_text("class Node")
    shoot(page, "site_source")
    page.get_by_placeholder("Search").fill("GRPO")
    page.keyboard.press("Enter")
    expect(page.locator(f"#search-results a[href*='notebooks/{LESSONS[14].stem}']").first).to_be_visible()
    shoot(page, "site_search")


def test_search_finds_every_page_that_has_pass_at_k(page, site):
    page.get_by_placeholder("Search").fill("pass@k")
    page.keyboard.press("Enter")
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    shoot(page, "site_pass_at_k")
    found = " ".join(page.locator("#search-results li > a").evaluate_all("links => links.map(link => link.href)"))
    pages = [path for path in [*LESSONS, *ROOT.glob("docs/*.md")] if "pass@k" in path.read_text("utf-8")]
    assert len(pages) > 4 and [path.stem for path in pages if path.stem not in found] == []
    assert LESSONS[1].stem not in found


def test_trees_follow_the_dark_switch_and_fit_a_phone(page, address):
    page.goto(f"{address}notebooks/{LESSONS[0].stem}.html")
    (frame := page.locator("iframe.tree").first).scroll_into_view_if_needed()
    for ink in ("rgb(255, 255, 255)", "rgb(0, 0, 0)"):  # the switch goes from auto to dark, and then to light
        page.locator(".theme-toggle:visible").first.click()
        frame.scroll_into_view_if_needed()
        expect(frame.content_frame.locator(".totlab-viewer")).to_have_css("color", ink)
        shoot(page, f"site_ink_{ink[4]}")
    page.set_viewport_size({"width": 390, "height": 844})
    frame.scroll_into_view_if_needed()
    tree, details = (frame.content_frame.locator(part).bounding_box() for part in (".pane", ".details"))
    shoot(page, "site_phone")
    assert tree["width"] > 280 and tree["height"] > 250 and details["y"] >= tree["y"] + tree["height"] - 1


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<a href="gone.html">', "not in the site"),
        ('<a href="index.html#gone">', "no such anchor"),
        ('<img src="gone.png">', "not in the site"),
        ('<script src="https://example.org/a.js"></script>', "from the network"),
        ('<link href="//example.org/a.css">', "from the network"),
    ],
)
def test_the_link_check_finds_each_kind_of_fault(tmp_path, html, fault):
    (tmp_path / "index.html").write_text(f'<a id="here" href="#here"><a href="https://example.org">{html}')
    [found] = faults(tmp_path)
    assert fault in found


def test_a_folder_of_other_things_is_not_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "other than a built site" in build(tmp_path).stderr and (tmp_path / "notes.txt").exists()
