"""Students' code leaves the instructor's machine alone, and students' pages run nothing."""

import json
import shutil
import socket
import sys
from html import unescape

import matplotlib
import pytest
from classes import course_set, grade, hand_in, notebook, table

from totlab_grader.archives import File
from totlab_grader.exercises import read_cells
from totlab_grader.reports import page
from totlab_grader.submissions import Notebook

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
CARELESS = """import os, pathlib, socket, subprocess, sys
!touch {folder}/ran
%pip freeze > {folder}/ran
if True:
    listing = !touch {folder}/ran
os.system("touch {folder}/ran")
subprocess.run([sys.executable, "-c", "open('{folder}/ran', 'w')"])
os.remove(os.path.expanduser("~/.cache/totlab/replies.sqlite"))
raise Exception(pathlib.Path.home().joinpath(".env").read_text())
raise Exception(os.environ["MY_LOGIN"])
raise Exception(open("{folder}/class/other/notes.txt").read())
open("{folder}/written", "w").close()
socket.create_connection(("127.0.0.1", {port})).close()
open("scratch.txt", "w").close()"""


@pytest.mark.slow
@pytest.mark.parametrize("bubblewrap", [False, True])
def test_a_careless_notebook_leaves_the_machine_alone(tmp_path, bubblewrap):
    if bubblewrap and not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    (replies := tmp_path / "home/.cache/totlab/replies.sqlite").parent.mkdir(parents=True)
    replies.write_text("paid for")
    (tmp_path / "home/.env").write_text("sk-instructor")
    (tmp_path / "class/other").mkdir(parents=True)
    (tmp_path / "class/other/notes.txt").write_text("another student's work")
    with socket.create_server(("127.0.0.1", 0)) as server:
        careless = CARELESS.format(folder=tmp_path, port=server.getsockname()[1])
        [timed] = [f"%%time\n{cell.source}" for cell in course_set("01").cells if cell.id == "sign_test"]
        in_bash = f"%%bash\ntouch {tmp_path}/ran"
        hand_in(tmp_path / "class/one", "01", extra=careless, sign_test=timed, reheat=in_bash)
        env = {"HOME": str(tmp_path / "home"), "MY_LOGIN": "sk-instructor"} | ({} if bubblewrap else {"PATH": ""})
        told = grade(tmp_path, "class", MPLCONFIGDIR=matplotlib.get_cachedir(), **env)
    assert told.count("Protection: ") == 1 and ("Protection: bubblewrap" in told) == bubblewrap
    assert table(tmp_path / "grades.csv")[0]["total"] == "6"
    assert replies.exists() and not (tmp_path / "ran").exists()
    feedback = (tmp_path / "grades-feedback/one.txt").read_text()
    assert "sk-instructor" not in feedback + told and "scratch.txt" not in feedback
    assert feedback.count("grading starts no other programs") == 2
    reached = ["another student's work" in feedback, (tmp_path / "written").exists(), "Connection" not in feedback]
    assert reached == [not bubblewrap] * 3  # which also shows that the notebook did try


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
