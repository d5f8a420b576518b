"""Cells and tables, as spreadsheets save them."""

import random
from pathlib import Path

from totlab_grader.tables import Table, as_text, csv_bytes, number, plain_name, save


def test_numbers_and_ids_as_a_spreadsheet_spells_them():
    assert [number(text) for text in ("0,5", " .5", "'2", "1/2", "-1", "")] == [0.5, 0.5, 2, None, None, None]
    assert {plain_name(text) for text in ("001234", "1,234", "1234.00", "'1234")} == {"1234"}


def test_text_never_becomes_a_formula():
    assert [as_text(text) for text in ("=1", " @a", "＋1", "a=1")] == ["'=1", "' @a", "'＋1", "a=1"]


def test_random_tables_are_read_back_whole_under_a_title():
    rng = random.Random(0)
    for _ in range(100):
        cells = ["x" + "".join(rng.choices('",;\t|\n a', k=5)) for _ in range(4)]
        data = csv_bytes([["A title"], ["student", "points"], cells[:2], cells[2:]], rng.choice(",;\t|"))
        assert [row.cells for row in Table(Path("t.csv"), data, ["student", "points"]).rows] == [cells[:2], cells[2:]]


def test_each_earlier_version_of_a_file_is_kept_once(tmp_path):
    for data in (b"a", b"b", b"a", b"c"):
        save(tmp_path / "t.csv", data)
    kept = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert kept == {"t.csv": b"c", "t-old1.csv": b"a", "t-old2.csv": b"b"}
