"""Updating a learner's copy of the course, and repairing the environments that make builds."""

import json
import os
import random
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT

from totlab.cli import course, main
from totlab.cli.course import NOTICE, RECORD, copy_course

LESSON, SHEET = "notebooks/01.ipynb", "exercises/01.ipynb"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A course of one lesson and one sheet."""
    source = tmp_path / "source"
    for part in ("notebooks", "exercises", "docs"):
        (source / part).mkdir(parents=True)
    publish(source, "first")
    monkeypatch.setattr(course, "SOURCE", source)
    monkeypatch.setattr(course, "READING", [])
    return source


@pytest.fixture
def mine(tmp_path, source):
    copy_course(tmp_path / "mine")
    return tmp_path / "mine"


def publish(source, edition):
    for name in (LESSON, SHEET):
        (source / name).write_text(f"{edition} {name}\n")


def git(folder, *words):
    identity = ["-c", "user.name=student-1", "-c", "user.email=student-1@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True).stdout


def test_an_update_refreshes_untouched_files_and_names_those_it_left(source, mine):
    (mine / SHEET).write_text("my answers")
    assert copy_course(mine) == ""  # nothing is out of date yet
    publish(source, "second")
    updated, left = copy_course(mine).split("These hold your changes")
    assert (LESSON in updated, SHEET in updated, LESSON in left, SHEET in left) == (True, False, False, True)
    assert (mine / LESSON).read_text().startswith("second") and (mine / SHEET).read_text() == "my answers"
    assert SHEET in copy_course(mine) and SHEET in (mine / NOTICE).read_text()

    (mine / SHEET).rename(mine / "exercises/old.ipynb")
    assert SHEET in copy_course(mine).split("--restore")[1] and not (mine / SHEET).exists()
    assert copy_course(mine, restore=True) == "" and not (mine / NOTICE).exists()
    assert (mine / SHEET).read_text().startswith("second")
    assert (mine / "exercises/old.ipynb").read_text() == "my answers"


@pytest.mark.parametrize("seed", range(10))
def test_no_order_of_edits_updates_and_lost_records_loses_work(source, mine, seed):
    chance, work = random.Random(seed), {}
    for step in range(40):
        name = chance.choice([LESSON, SHEET])
        match chance.choice(["edit", "delete", "publish", "damage"]):
            case "edit":
                work[name] = f"work {step}"
                (mine / name).write_text(work[name])
            case "delete":
                work.pop(name, None)
                (mine / name).unlink()
            case "publish":
                publish(source, step)
            case "damage":
                (mine / RECORD).write_text(chance.choice(["", "[]", '{"version": 1}', '{"version": 1, "files": 3}']))
        copy_course(mine, restore=True)
        for name in (LESSON, SHEET):
            assert (mine / name).read_text() == work.get(name, (source / name).read_text())


def test_a_deleted_file_stays_away_through_updates_and_a_new_one_arrives(source, mine, monkeypatch):
    (mine / LESSON).unlink()
    publish(source, "second")
    (source / "notebooks/02.ipynb").write_text("new")
    monkeypatch.chdir(mine / "exercises")  # inside a course folder, that folder is the default
    for _ in range(2):
        assert main(["lab", "--copy-only"]) == 0 and os.listdir(mine / "notebooks") == ["02.ipynb"]
    assert main(["lab", "--copy-only", "--restore"]) == 0 and (mine / LESSON).read_text().startswith("second")
    assert not list(mine.parent.rglob("totlab-course"))


def test_a_link_is_left_as_it_is(source, mine):
    (mine / LESSON).rename(mine / "elsewhere")
    (mine / LESSON).symlink_to(mine / "elsewhere")
    publish(source, "second")
    assert LESSON in copy_course(mine) and (mine / LESSON).is_symlink()
    assert (mine / "elsewhere").read_text().startswith("first")


def test_a_newer_record_is_refused_and_kept(source, mine, capsys):
    record = json.loads((mine / RECORD).read_text())
    assert record["version"] == 1
    (mine / RECORD).write_text('{"version": 2}')
    assert main(["lab", str(mine), "--copy-only"]) == 2 and "newer totlab" in capsys.readouterr().err
    assert (mine / RECORD).read_text() == '{"version": 2}'


def test_a_clone_that_is_named_opens_as_it_is(source, tmp_path):
    (tmp_path / "clone/totlab").mkdir(parents=True)
    (tmp_path / "clone/totlab/__init__.py").touch()
    copy_course(tmp_path / "clone")
    assert os.listdir(tmp_path / "clone") == ["totlab"]


def test_the_default_folder_is_not_tracked(source, monkeypatch):
    monkeypatch.setattr("totlab.cli.lab.SOURCE", source)
    assert main(["lab", "--copy-only"]) == 0 and (source / "totlab-course" / LESSON).exists()
    assert "/totlab-course/" in (ROOT / ".gitignore").read_text().split()


@needs_git
@pytest.mark.parametrize("laid_out_before", [False, True])
def test_work_done_in_the_clone_is_carried_over_and_outlives_a_pull(source, tmp_path, laid_out_before):
    mine = tmp_path / "mine"
    git(source, "init")
    git(source, "add", ".")
    git(source, "commit", "-m", "first")
    if laid_out_before:
        copy_course(mine)
    (source / SHEET).write_text("my answers")
    assert SHEET in copy_course(mine).split("git pull")[1]
    git(source, "stash")
    publish(source, "second")
    git(source, "commit", "-am", "second")
    assert SHEET in copy_course(mine).split("not updated")[1]
    assert (mine / SHEET).read_text() == "my answers" and (mine / LESSON).read_text().startswith("second")


def test_windows_line_ends_are_not_taken_for_work(source, mine):
    (mine / LESSON).write_bytes((mine / LESSON).read_bytes().replace(b"\n", b"\r\n"))
    publish(source, "second")
    assert copy_course(mine) == f"Updated:\n  {LESSON}\n  {SHEET}\n"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("make") or os.name != "posix", reason="needs make")
def test_make_repairs_an_environment_that_was_interrupted_or_moved(tmp_path):
    clone = tmp_path / "a clone"
    (clone / "scripts").mkdir(parents=True)
    for name in ("Makefile", "pyproject.toml", "constraints.txt", "scripts/environment.py"):
        shutil.copy(ROOT / name, clone / name)

    def make():
        command = ["make", ".venv/has-course", f"PYTHON={sys.executable}", "INSTALL=@echo pip runs"]
        return subprocess.run(
            command, cwd=clone, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
        ).stdout

    assert "pip runs" in make() and "pip runs" not in make()

    [packages] = clone.glob(".venv/lib/*/site-packages")
    (packages / "jupyterlab-4.7.0.dist-info").mkdir()
    said = make()
    assert "interrupted" in said and "pip runs" in said and not list(packages.glob("jupyterlab*"))

    clone = clone.rename(tmp_path / "moved")
    said = make()
    assert "moved" in said and "pip runs" in said
    assert str(clone) in subprocess.check_output([clone / ".venv/bin/pip", "--version"], text=True)


def test_each_source_file_to_read_exists():
    assert [pattern for pattern in course.READING if not list(course.PACKAGE.glob(pattern))] == []


def test_a_file_that_left_the_course_goes_unless_it_holds_work(source, mine):
    (mine / SHEET).write_text("my answers")
    (mine / "notebooks/notes.ipynb").write_text("my notes")
    (source / LESSON).unlink()
    (source / SHEET).unlink()
    removed, kept = copy_course(mine).split("no longer part of the course")
    assert LESSON in removed and SHEET in kept and SHEET in (mine / NOTICE).read_text()
    assert os.listdir(mine / "notebooks") == ["notes.ipynb"] and (mine / SHEET).read_text() == "my answers"
    (mine / SHEET).rename(mine / "exercises/old.ipynb")
    assert copy_course(mine) == "" and not (mine / NOTICE).exists()


def test_nothing_outside_the_folder_is_removed(source, mine, tmp_path):
    (mine / "notebooks").rename(tmp_path / "shared")
    (mine / "notebooks").symlink_to(tmp_path / "shared")
    (source / LESSON).unlink()
    assert copy_course(mine) == "" and (mine / LESSON).exists()


def test_work_on_the_capstone_under_its_old_name_outlives_an_update(tmp_path):
    old = tmp_path / "exercises/17_capstone.ipynb"
    old.parent.mkdir()
    old.write_text("as it was laid out")
    record = {"version": 1, "files": {"exercises/17_capstone.ipynb": course.fingerprint(old)}}
    (tmp_path / RECORD).write_text(json.dumps(record))
    old.write_text("my project")
    assert "17_capstone.ipynb" in copy_course(tmp_path)
    assert old.read_text() == "my project"
    assert old.with_name("capstone.ipynb").read_bytes() == (ROOT / "exercises/capstone.ipynb").read_bytes()
