"""A command in a message works where it is printed."""

import os
import re
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest
from chat_server import echo
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from totlab.cli.course import copy_course
from totlab.support.commands import totlab_command

SCRIPTS = sysconfig.get_path("scripts")


@pytest.mark.parametrize("is_on_path", [False, True])
def test_in_a_terminal(monkeypatch, tmp_path, is_on_path):
    monkeypatch.setenv("PATH", os.pathsep.join([SCRIPTS] * is_on_path + ["/usr/bin", "/bin"]))
    folder = tmp_path / "my course"
    command = totlab_command("lab", str(folder), "--copy-only").strip("`")
    subprocess.run(command, shell=True, check=True, cwd=tmp_path, capture_output=True)
    assert (folder / "notebooks").is_dir()
    assert command.startswith("totlab ") == (is_on_path and Path(SCRIPTS, "totlab").exists())


def test_the_advice_to_restore_works_from_any_folder_with_no_totlab_on_the_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", os.defpath)
    lesson = tmp_path / "my course/notebooks/00_start_here.ipynb"
    copy_course(tmp_path / "my course")
    lesson.unlink()
    [command] = re.findall("`(.*--restore.*)`", copy_course(tmp_path / "my course"))
    subprocess.run(command, shell=True, check=True, cwd=tmp_path, capture_output=True)
    assert lesson.exists()


def test_in_a_notebook(serve, tmp_path):
    """Each piece of advice is taken from its message, and run as a cell."""
    server = serve(lambda body: (time.sleep(0.3), echo(body))[1])
    load = f"model = ChatModel('m', '{server.url}')"
    client = NotebookClient(new_notebook(), timeout=120, allow_errors=True)

    def run(source):
        client.nb.cells.append(new_code_cell(source))
        outputs = client.execute_cell(client.nb.cells[-1], len(client.nb.cells) - 1).outputs
        return "".join(output.get("text", output.get("evalue", "")) for output in outputs)

    with client.setup_kernel(cwd=tmp_path):
        run("from totlab.models import ChatModel\nfrom totlab.support.commands import totlab_command")
        run("%env TOTLAB_TIMEOUT=0.05")
        attribute, variable = re.findall("`(.*?)`", run(f"{load}\nmodel(['a'])"))
        assert run(f"{attribute}\nprint(model(['b']))").startswith("[['b ")
        run(variable)
        assert run(f"{load}\nprint(model(['c']))").startswith("[['c ")
        command = run("print(totlab_command('solve', '4 5 6 10', '--method', 'io'))").strip("`\n")
        assert "tokens on pocket" in run(command)
