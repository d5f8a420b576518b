"""The copies for Colab. TOTLAB_COLAB names the Python that has Colab's pins, into which a copy has installed totlab."""

import os
import re
import runpy
import shutil
import subprocess

import nbformat
import pytest
from helpers import NOTEBOOKS, ROOT

write_copies = runpy.run_path(ROOT / "scripts/site/colab.py")["write_copies"]
GITHUB, COLAB = "https://github.com/owner/course", "https://colab.research.google.com/github/owner/course"


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    write_copies(f"{GITHUB}.git", folder := tmp_path_factory.mktemp("copies"))
    return folder


def test_a_copy_installs_totlab_and_links_only_to_files_that_exist(copies):
    paths = list(copies.glob("*/*"))
    assert len(paths) == len(NOTEBOOKS) + len(list(ROOT.glob("exercises/*.ipynb")))
    for path in paths:
        install, *cells = nbformat.read(path, as_version=4).cells
        assert f'"git+{GITHUB}.git"' in install.source and "jupyterlab" not in install.source
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for link in re.findall(r"\]\(([^)#]+)", text):
            ours = link.removeprefix(f"{COLAB}/blob/colab/" if link.endswith(".ipynb") else f"{GITHUB}/blob/HEAD/")
            assert link.startswith("https://") and ("owner/course" not in link or (ROOT / ours).is_file()), link


@pytest.mark.parametrize("address", ["git@github.com:owner/course", "owner/course", "https://token@github.com/a/b"])
def test_an_address_that_is_private_or_no_url_is_refused(address, tmp_path):
    with pytest.raises(SystemExit, match="public address"):
        write_copies(address, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("TOTLAB_COLAB"), reason="needs Colab's pins: run make test-all")
@pytest.mark.parametrize("name", [*(f"notebooks/{path.name}" for path in NOTEBOOKS), "exercises/capstone.ipynb"])
def test_a_copy_runs_alone_with_colabs_pins_and_gives_the_saved_outputs(copies, tmp_path, name):
    path = shutil.copy(copies / name, tmp_path)
    check = "--nbval" if name.startswith("notebooks") else "--nbval-lax"
    command = [os.environ["TOTLAB_COLAB"], "-m", "pytest", "-qx", check, "--nbval-current-env", path]
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | {"TOTLAB_PAPER_DIR": ""}, capture_output=True)
    assert run.returncode == 0, run.stdout.decode()[-4000:]
