"""Install the wheel and the git URL into new environments, and use them from outside the checkout.

Both borrow this environment's dependencies and build tools, so that the test needs no network.
"""

import json
import os
import shutil
import site
import subprocess
import sys
import venv

import pytest
from helpers import LESSONS, NOTEBOOKS, ROOT

pytest.importorskip("hatchling", reason="needs hatchling, from the test extra")
pytestmark = pytest.mark.skipif(
    os.name != "posix" or not shutil.which("git") or not (ROOT / ".git").exists(), reason="needs POSIX and a git clone"
)
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]


def run(*command, cwd=ROOT, **env):
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHONPATH", "GIT_"))}
    done = subprocess.run(command, cwd=cwd, env=clean | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_course_lays_itself_out_solves_and_runs_a_lesson(tmp_path, source):
    venv.create(tmp_path / "env", symlinks=True)
    python, totlab, course = tmp_path / "env/bin/python", tmp_path / "env/bin/totlab", tmp_path / "my course"
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))  # their own .pth files are not read
    run(python, "-m", "pip", "install", "--ignore-installed", *OFFLINE, source(tmp_path), cwd=tmp_path)
    assert json.loads(run(totlab, "solve", "4 5 6 10", "--json", cwd=tmp_path))["solved"]
    run(totlab, "solve", "4 5 6 10", "--plot", "tree.html", cwd=tmp_path)  # which needs the viewer's scripts
    assert "class Viewer" in (tmp_path / "tree.html").read_text("utf-8")

    (course / "exercises").mkdir(parents=True)
    (mine := course / "exercises/05_breadth_first.ipynb").write_text("my answers")
    run(totlab, "lab", course, "--version", cwd=tmp_path)  # JupyterLab starts, prints its version and stops
    assert mine.read_text() == "my answers" and not (course / "solutions").exists()
    assert [path.name for path in sorted(course.glob("notebooks/*"))] == [path.name for path in NOTEBOOKS]
    assert {path.name for path in course.glob("exercises/*")} == {path.name for path in ROOT.glob("exercises/*.ipynb")}
    assert (course / "docs/glossary.md").exists()

    where = "import totlab; print(totlab.__file__)"
    assert run(python, "-c", where, cwd=course).startswith(str(packages))
    check = ["-m", "pytest", "-p", "no:cacheprovider", "--nbval", "--nbval-current-env"]
    lessons = [course / "notebooks" / LESSONS[i].name for i in ([0, 7] if source is wheel else [9, 10])]
    run(python, *check, *lessons, cwd=course, TOTLAB_LIVE_TRAINING="0", TOTLAB_PAPER_DIR="")
