"""Students' pages show their work, and run nothing."""

import json
import shutil
import sys
from html import unescape

import pytest
from sample_class import notebook

from totlab_grader.archives import File
from totlab_grader.exercises import read_cells
from totlab_grader.reports import page
from totlab_grader.submissions import Notebook

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def page_with_scripts():
    script = "<script>document.title = top.document.title = 'ran'; console.log('ran')</script>"
    markup = f"{script}<img src=x onerror=\"console.log('ran')\"><meta http-equiv=refresh content='0;url=elsewhere'>"
    book = json.loads(notebook("01", explain_seed=f'My answer. "></iframe>{markup}', extra="draw_it()"))
    outputs = [{"image/png": PIXEL}, {"text/html": markup}, {"application/javascript": "console.log('ran')"}]
    book["cells"][-1]["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}} for data in outputs]
    data = json.dumps(book).encode()
    return page(Notebook(File(("work.ipynb",)), data, tuple(read_cells(data, "work"))), script).decode()


def test_a_page_has_the_code_and_figures_inside_a_sandbox():
    before, framed = page_with_scripts().split('<iframe sandbox srcdoc="')
    inside, after = framed.split('"')
    assert "<script" not in before and "default-src 'none'" in before and after == "></iframe>"
    assert all(part in unescape(inside) for part in ("draw_it", "My answer.", f"data:image/png;base64,{PIXEL}"))


def test_a_notebook_that_jupyter_would_refuse_still_gets_a_page():
    data = b'{"cells": [{"cell_type": "code", "source": "<b>mine"}]}'
    assert "&lt;b&gt;mine" in unescape(page(Notebook(File(("a",)), data, tuple(read_cells(data, "a"))), "one").decode())


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium") or sys.platform != "linux", reason="needs Chromium")
def test_in_a_browser_a_page_shows_its_figure_and_runs_nothing(tmp_path):
    (tmp_path / "page.html").write_text(page_with_scripts(), "utf-8")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        tab, logged = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        tab.on("console", lambda message: logged.append(message.text))
        tab.goto((tmp_path / "page.html").as_uri())
        inside = tab.frame_locator("iframe").first
        assert inside.locator("img[src^='data:']").bounding_box()["width"] == 1
        assert "My answer." in inside.locator("body").inner_text()
        assert "ran" not in [*logged, tab.title()] and any("sandboxed" in line for line in logged)
