"""A zip is read whole or refused."""

import random
from pathlib import Path

import pytest
from classes import (
    NAME,
    answers,
    says,
)
from sample_class import notebook, zipped

from totlab import InputError
from totlab_grader import archives
from totlab_grader.archives import open_download


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_names_in_a_zip_that_does_not_say_its_encoding(run, encoding):
    name = "학생 하나".encode(encoding)
    Path("in.zip").write_bytes(zipped({f"{'#' * len(name)}\\{NAME}": says("A")}).replace(b"#" * len(name), name))
    run("in.zip")
    assert answers() == {"학생 하나": "A"}


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]


GOOD = zipped({f"one/{NAME}": says("A")})


BAD_ZIPS = {
    "is not a zip": GOOD[:-30],
    "is damaged, at one/": flipped(GOOD, 500),
    "outside its own folder: '../escaped": zipped({f"../escaped/{NAME}": says("A")}),
    "outside its own folder: 'a": zipped({f"a\\..\\..\\{NAME}": says("A")}),
    "outside its own folder: '/": zipped({f"/escaped/{NAME}": says("A")}),
    "outside its own folder: 'C:": zipped({f"C:\\{NAME}": says("A")}),
    "unpacks to more than 2 MB": zipped({f"one/{NAME}": bytes(2_000_001)}),
    "has a password": GOOD.replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1").replace(
        b"PK\1\2\x14\0\x14\0\0", b"PK\1\2\x14\0\x14\0\1"
    ),
}


@pytest.mark.parametrize("cause", BAD_ZIPS)
def test_a_bad_download_is_refused_and_a_students_bad_zip_costs_only_them(run, monkeypatch, cause):
    monkeypatch.setattr(archives, "MOST_UNPACKED", 2_000_000)
    Path("in.zip").write_bytes(BAD_ZIPS[cause])
    assert cause in run("in.zip", status=2)
    assert [path.name for path in Path().iterdir()] == ["in.zip"]
    Path("in.zip").write_bytes(zipped({"a_1_1_work.zip": BAD_ZIPS[cause], f"b_2_2_{NAME}": says("B")}))
    assert cause in run("in.zip") and answers() == {"a (1)": "", "b (2)": "B"}


def test_one_notebook_is_not_called_a_damaged_zip(run):
    Path(NAME).write_bytes(notebook("01"))
    assert "is one notebook" in run(NAME, status=2)


def test_random_damage_to_a_zip_gives_the_same_files_or_a_refusal(tmp_path):
    rng, data = random.Random(0), zipped({"one/a.ipynb": b"a" * 99, "two/b.ipynb": b"b" * 99})
    refused = 0
    for _ in range(300):
        (tmp_path / "in.zip").write_bytes(flipped(data, rng.randrange(len(data))))
        try:
            files = open_download(tmp_path / "in.zip")
            assert [(file.path, file.read()[:1]) for file in files] == [("one/a.ipynb", b"a"), ("two/b.ipynb", b"b")]
        except InputError:
            refused += 1
    assert refused > 100
