import os

import pytest
from helpers import LESSONS, broken_links

from totlab.cli import main
from totlab.cli.course import copy_course


def run(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    return status, *capsys.readouterr()


def test_lab_options_reach_jupyterlab(monkeypatch, tmp_path):
    commands = []
    monkeypatch.setattr("os.execv", lambda *_: None)
    monkeypatch.setattr("subprocess.call", commands.append)
    monkeypatch.setattr("totlab.cli.lab.SOURCE", tmp_path)
    main(["lab", "--port", "8890", "--no-browser"])
    [command] = commands
    assert command[-2:] == ["--port=8890", "--no-browser"]
    assert f"--ServerApp.root_dir={tmp_path.resolve() / 'totlab-course'}" in command


@pytest.mark.parametrize(
    "variable, given, expected",
    [
        ("TOTLAB_GSM8K_DIR", "data", "{}data"),
        ("TOTLAB_MODEL", "replies.json", "{}replies.json"),
        ("TOTLAB_MODEL", "hf:mine", "hf:{}mine"),
        ("TOTLAB_MODEL", "hf:someone/model", "hf:someone/model"),
        ("TOTLAB_MODEL", "pocket", "pocket"),
    ],
)
def test_lab_gives_kernels_absolute_paths(monkeypatch, tmp_path, variable, given, expected):
    monkeypatch.setattr("os.execv", lambda *_: None)
    monkeypatch.setattr("subprocess.call", lambda _: 0)
    monkeypatch.setenv(variable, given)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    main(["lab", "course"])
    assert os.environ[variable] == expected.format(f"{tmp_path.resolve()}{os.sep}")


def test_copying_the_course_overwrites_nothing(tmp_path):
    copy_course(tmp_path)
    first, second = (tmp_path / "notebooks" / lesson.name for lesson in LESSONS[:2])
    first.write_text("my work")
    second.unlink()
    copy_course(tmp_path, restore=True)
    assert first.read_text() == "my work" and second.read_bytes() == LESSONS[1].read_bytes()
    assert list(tmp_path.glob("exercises/*.ipynb"))


def test_a_copied_course_has_no_broken_links(capsys, tmp_path):
    assert run(capsys, "lab", tmp_path, "--copy-only")[0] == 0
    files = [path for path in tmp_path.glob("*/*") if path.suffix in (".md", ".ipynb")]
    assert len(files) > 25 and [link for path in files for link in broken_links(path)] == []
