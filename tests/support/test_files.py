"""Text comes back as it was saved, and a write that fails loses nothing."""

import random
from pathlib import Path

import pytest
from helpers import ROOT

from totlab import InputError
from totlab.support.files import read_text, write_whole

PARTS = ["4 5 6 10", ",", ";", "|", "\t", "\n", " ", '"', "×", "÷", "é", "✓", "🌳", "한글", "“", "…", "中文", "чё", "a"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_taken_for_anything_else(tmp_path, encoding):
    rng = random.Random(0)
    for _ in range(100):
        (tmp_path / "text").write_bytes((text := "".join(rng.choices(PARTS, k=rng.randrange(30)))).encode(encoding))
        assert read_text(tmp_path / "text") == text


def test_every_notebook_and_a_long_file_are_read_as_they_are(tmp_path):
    (tmp_path / "long").write_text("a" * 300_000 + "한글", "utf-8")
    for path in [*ROOT.glob("exercises/*.ipynb"), *ROOT.glob("solutions/*.ipynb"), tmp_path / "long"]:
        assert read_text(path) == path.read_bytes().decode()


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("Größe,2\n", "cp1252"),
        ("name,answer\nJosé,I don’t know\n", "cp1252"),
        ("student,points\n김 민지,1\n", "cp949"),
        ("Головоломки\n4 5 6 10\n", "cp1251"),
    ],
)
def test_a_spreadsheets_code_page(tmp_path, text, encoding):
    (tmp_path / "text").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "text") == text


def test_a_file_that_a_spreadsheet_has_locked_is_explained(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(tmp_path), "replace", locked)
    with pytest.raises(InputError, match="open in another program"):
        write_whole(tmp_path / "file", b"new")


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def half(path, data):
        path.write_text("ne")
        raise OSError(28, "No space left on device")

    (tmp_path / "file").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(InputError, match="No space left"):
        write_whole(tmp_path / "file", b"new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}
