"""Widgets in JupyterLab, started by `totlab lab`, in Chromium."""

import json
import os
import re
import subprocess
import sys
import time
from types import SimpleNamespace

import nbformat
import pytest
from browsers import chromium, current, expect, laptop, press, shoot

from totlab import Node
from totlab.viz import save_page

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def new_page():
    with chromium() as new_page:
        yield new_page


@pytest.fixture
def page(new_page):
    yield from laptop(new_page())


STILL = "To bring the controls back"


EXPERIMENT = """from totlab import experiment, methods

experiment.compare({"IO": methods.io}, model, ["1 2 3 4"])"""  # for its progress bar


def serving(home, *command):
    """Start a Jupyter server on loopback, and stop it afterwards."""
    settings = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with open(home / "log", "w") as log:
        command = [*command, "--no-browser", "--ip=127.0.0.1", "--port=0"]
        process = subprocess.Popen(command, env=os.environ | settings, stdin=subprocess.DEVNULL, stderr=log)
    try:
        for _ in range(600):
            found = [path for path in home.glob("RUNTIME/jpserver-*.json") if path.read_text().endswith("}")]
            if found or process.poll() is not None:
                break
            time.sleep(0.2)
        assert found, (home / "log").read_text()
        info = json.loads(found[0].read_text())
        yield SimpleNamespace(url=info["url"], token=info["token"], course=home / "course")
    finally:
        process.terminate()
        process.wait(60)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A JupyterLab on a fresh copy of the course, which fetches no news or updates."""
    home = tmp_path_factory.mktemp("lab")
    options = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    yield from serving(home, sys.executable, "-m", "totlab", "lab", home / "course", *options)


@pytest.fixture
def classic(tmp_path):
    """The classic notebook, with Colab's pins on both sides."""
    (tmp_path / "course").mkdir()
    options = ["--allow-root", f"--ServerApp.root_dir={tmp_path / 'course'}"]
    yield from serving(tmp_path, os.environ["TOTLAB_COLAB"], "-m", "nbclassic", *options)


def run_all(server, page, name, *sources):
    """Open a new notebook, and run it."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, server.course / f"{name}.ipynb")
    page.goto(f"{server.url}lab/workspaces/{name}/tree/{name}.ipynb?token={server.token}")
    expect(page.get_by_text("| Idle")).to_be_visible()
    choose(page, "Run", "Run All Cells")
    panel = page.locator(".totlab-panel").first
    expect(panel).to_contain_text("tokens on pocket")
    panel.evaluate("panel => panel.scrollIntoView({block: 'end'})")
    return panel


def set_slider(page, panel, name, value):
    panel.locator(".widget-slider", has_text=name).locator(".widget-readout").fill(value)
    press(page, "Enter")


def choose(page, *entries):
    page.get_by_role("menuitem", name=entries[0], exact=True).click()
    for entry in entries[1:]:
        page.locator(".lm-Menu").get_by_text(entry, exact=True).click()


def test_the_lab_opens_on_lesson_00(server, page):
    page.goto(f"{server.url}?token={server.token}")
    expect(page.get_by_role("heading", name="0. Start here")).to_be_visible()
    shoot(page, "lesson_00")


def test_a_learner_explores_a_tree_and_comes_back_the_next_day(server, page):
    lesson = nbformat.read(server.course / "notebooks/05_breadth_first.ipynb", as_version=4)
    code = [cell for cell in lesson.cells if cell.cell_type == "code"]
    last = next(i for i, cell in enumerate(code) if cell.source.startswith("viz.explore("))
    experiment = nbformat.v4.new_code_cell(EXPERIMENT)
    lesson.cells = [*code[:last], experiment, code[last]]  # nbval runs the rest
    nbformat.write(lesson, server.course / "notebooks/mine.ipynb")
    address = f"{server.url}lab/workspaces/{{}}/tree/notebooks/mine.ipynb?token={server.token}"
    page.goto(address.format("today"))
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.get_by_role("button", name="No", exact=True).click()  # to Jupyter's news
    choose(page, "Run", "Run All Cells")
    panel = page.locator(".totlab-panel")
    expect(panel).to_contain_text("tokens on pocket", timeout=300_000)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(page.get_by_text(STILL)).to_be_hidden()
    panel.evaluate("panel => panel.scrollIntoView({block: 'end'})")
    shoot(page, "explorer")

    panel.get_by_role("button", name="Play").click(position={"x": 5, "y": 5})  # in the output's margin
    expect(panel.locator(".title")).to_contain_text("generated at depth")
    read_a_prompt_at_each_breadth(page, panel)
    use_only_the_keyboard(page, panel)
    choose(page, "Settings", "Theme", "JupyterLab Dark")
    expect(panel.locator(".totlab-viewer")).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    shoot(page, "explorer_dark")

    panel.get_by_label("puzzle").fill("4 5 six 10")
    press(page, "Enter")
    expect(panel.get_by_role("alert")).to_contain_text("'six'")
    expect(panel.get_by_role("tree")).to_be_hidden()
    with page.expect_response(lambda response: response.request.method == "PUT" and "mine.ipynb" in response.url):
        choose(page, "File", "Save Notebook")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        choose(page, "Kernel", "Shut Down Kernel")

    page.goto(address.format("tomorrow"))
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.locator(".jp-WindowedPanel-outer").evaluate("pane => pane.scrollTo(0, pane.scrollHeight)")
    expect(page.get_by_text("model not found")).to_be_attached()  # JupyterLab has given up on the widget
    page.get_by_text(STILL).evaluate("line => line.scrollIntoView({block: 'center'})")
    expect(page.get_by_text(STILL)).to_be_visible()
    expect(page.get_by_alt_text("A still picture")).to_be_visible()
    assert "Error" not in page.locator(".jp-Notebook").inner_text()
    shoot(page, "reopened")


EDITED = """import pathlib, time
from totlab import load_model, methods, viz

def bfs(root, generate, evaluate, depth, breadth=5):
    print("searching at", breadth)
    while breadth == 2 and not pathlib.Path("go").exists():
        model.notify("Waiting for the server.", once=True)
        time.sleep(0.1)
    return methods.bfs(root, generate, evaluate, depth, breadth)

viz.explore(bfs, model := load_model(), "2 5 10 12")"""


def test_a_panel_says_what_is_going_on_and_when_it_is_out_of_date(server, page):
    panel = run_all(server, page, "edited", EDITED)
    stale = panel.get_by_text("Out of date")
    printed = panel.locator(".totlab-printed")
    expect(printed).to_have_text("searching at 5")
    panel.get_by_role("button", name="Zoom out").click(click_count=3)
    set_slider(page, panel, "breadth", "2")
    expect(panel).to_contain_text("Waiting for the server.")
    expect(stale).to_be_visible()
    shoot(page, "waiting")
    (server.course / "go").touch()
    expect(printed).to_have_text("searching at 2")
    expect(stale).to_be_hidden()
    assert current(page).bounding_box()["height"] > 20  # the last tree's zoom is gone
    set_slider(page, panel, "breadth", "5")  # a run that was kept
    expect(printed).to_have_text("searching at 5")
    expect(page.get_by_text(re.compile(r"searching at \d"))).to_have_count(1)

    panel.get_by_label("puzzle").focus()
    with page.expect_response(lambda response: response.request.method == "PUT" and "edited.ipynb" in response.url):
        press(page, "Control+s")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        choose(page, "Kernel", "Shut Down Kernel")
    set_slider(page, panel, "breadth", "1")
    expect(stale).to_be_visible()
    shoot(page, "no_kernel")


@pytest.mark.skipif(not os.environ.get("TOTLAB_COLAB"), reason="needs Colab's pins: run make test-all")
def test_the_explorer_moves_on_ipywidgets_7(classic, page):
    sources = ["import ipywidgets\nprint('ipywidgets', ipywidgets.__version__)", EDITED]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbformat.write(notebook, classic.course / "mine.ipynb")
    page.set_viewport_size({"width": 1366, "height": 1000})  # its banners take more room than Colab's
    page.goto(f"{classic.url}notebooks/mine.ipynb?token={classic.token}")
    page.wait_for_function("window.Jupyter?.WidgetManager && Jupyter.notebook?.kernel?.info_reply?.status")
    page.evaluate("Jupyter.notebook.execute_all_cells()")
    expect(page.get_by_text("ipywidgets 7.7.1")).to_be_attached()
    panel = page.locator(".totlab-panel")
    expect(panel.locator(".totlab-printed")).to_have_text("searching at 5")
    panel.evaluate("panel => panel.scrollIntoView({block: 'end'})")
    read_a_prompt_at_each_breadth(page, panel)
    expect(panel.get_by_text("Out of date")).to_be_hidden()
    shoot(page, "ipywidgets_7")


def test_a_page_inside_jupyterlab_says_to_trust_it(server, page):
    save_page(server.course / "tree.html", Node("root"))
    page.goto(f"{server.url}lab/workspaces/page/tree/tree.html?token={server.token}")
    inside = page.frame_locator(".jp-HTMLViewer iframe")
    expect(inside.get_by_text("Trust HTML")).to_be_visible()
    shoot(page, "untrusted")
    page.get_by_role("button", name="Trust HTML").click()
    expect(inside.get_by_role("treeitem")).to_be_visible()
    expect(inside.get_by_text("Trust HTML")).to_have_count(0)


def read_a_prompt_at_each_breadth(page, panel):
    for breadth in ("1", "10", "5"):
        message = panel.locator(".totlab-message").inner_text()
        set_slider(page, panel, "breadth", breadth)
        expect(panel.locator(".totlab-message")).to_have_text(re.compile(f"^(?!{re.escape(message)}).*tokens"))
        expect(panel).to_be_in_viewport(ratio=0.99)
        node = panel.locator("[role=treeitem][aria-level='2']").first
        expect(node).to_be_in_viewport(ratio=0.99)
        node.locator(".box").click(force=True)
        expect(panel.locator(".prompt").first).to_contain_text("Possible next steps:")
        expect(panel.locator(".prompt").first).to_be_in_viewport(ratio=0.99)
        assert node.locator("text").nth(1).bounding_box()["height"] >= 12
        shoot(page, f"explorer_breadth_{breadth}")


def use_only_the_keyboard(page, panel):
    panel.get_by_label("evaluator").focus()
    press(page, "ArrowDown", "ArrowDown", "ArrowDown")
    expect(panel).to_contain_text("The oracle evaluator is plain code")
    expect(panel.get_by_label("evaluator")).to_be_focused()
    for _ in range(12):
        if panel.locator("button:focus").count() == 0:
            press(page, "Tab")
    press(page, "Enter")  # Play
    expect(panel.locator(".title")).to_contain_text("generated at depth 1")
    press(page, "Enter", *["Tab"] * 3, "End", *["Tab"] * 4)  # Pause; the slider; the tree
    expect(panel.get_by_role("tree")).to_be_focused()
    press(page, "Home", "ArrowRight", "ArrowDown")
    expect(current(page)).to_have_attribute("aria-label", re.compile("explored"))
    expect(panel.get_by_role("region")).to_contain_text("The search went on from here.")


SLOW = """import pathlib, time
from totlab import viz
from totlab.support.progress import progress

asked = []

def ask(question):
    asked.append(question)
    steps = progress(range(3), "Replies")  # which outlives an interrupt, since the traceback holds it
    for step in steps:
        time.sleep(0.3)
        while step == 2 and len(asked) > 1 and not pathlib.Path(f"finish{len(asked)}").exists():
            time.sleep(0.1)
    return f"{asked} tokens on pocket"

viz.live(ask, question="a")"""


def test_a_long_job_shows_its_progress_and_enter_runs_it_again_after_an_interrupt(server, page):
    panel = run_all(server, page, "slow", SLOW)
    box = panel.get_by_label("question")

    def interrupt():
        expect(panel.locator(".totlab-message")).to_contain_text("2 of 3")
        shoot(page, "progress")
        choose(page, "Kernel", "Interrupt Kernel")
        expect(panel.get_by_role("alert")).to_have_text("Interrupted.")

    box.fill("b")
    box.press("Enter")
    interrupt()
    box.press("Enter")  # the same text
    interrupt()
    (server.course / "finish4").touch()
    box.fill("c")
    box.press("Enter")  # new text, which must not run the old text first
    expect(panel).to_contain_text("['a', 'b', 'b', 'c']")
    expect(panel.locator("progress")).to_have_count(0)
    shoot(page, "asked_again")
