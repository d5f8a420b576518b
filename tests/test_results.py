import csv
import json
from math import inf

import pytest
from helpers import Scripted
from toys import TASK, Climb, height, stepping, steps

from totlab import InputError, compare, difference, interval
from totlab.methods import bfs


def test_wilson_intervals():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_a_difference_is_paired():
    model = Scripted(lambda *_: "")
    ones, twos = compare({"1": stepping("1"), "2": stepping("2")}, model, [4, 4, 3, 0], TASK).values()
    assert difference(ones, twos) == pytest.approx((0.25, 1.96 * (11 / 12) ** 0.5 / 2))
    assert (
        difference(ones, twos) == difference([1, 1, 0, 0], twos)
        and str(difference(twos, ones)) == "-25.0 ± 93.8 points"
    )
    assert difference([0.75, 0.25], [0.5, 0]) == (0.25, 0) and difference([True], [False]) == (1, inf)
    [shuffled] = compare({"2": stepping("2")}, model, [0, 3, 4, 4], TASK).values()
    for unpaired in [(ones, shuffled), (ones, [1, 0]), ([], [])]:
        with pytest.raises(InputError, match="same puzzles"):
            difference(*unpaired)


def test_the_names_of_marks_stay_text(pocket):
    class Marked(Climb):
        def marks(self, node):
            return {"<b>high</b>": 0.5}

    html = compare({"bfs": lambda _, root: bfs(root, steps, height, 3)}, pocket, ["a"], Marked())._repr_html_()
    assert "<th>&lt;b&gt;high&lt;/b&gt;</th>" in html and "<td>50%</td>" in html


def test_rows_are_plain_and_a_csv_file_holds_no_formula(tmp_path):
    class Echo(Climb):
        def advance(self, state, thought):
            return thought

    results = compare({"말": lambda _, root: root.grow('=HYPERLINK("a",\n"b")')}, None, ["ab"], Echo())
    [row] = json.loads(json.dumps(results.rows()))
    assert (row["method"], row["puzzle"], row["solved"], row["tokens"]) == ("말", "2", False, 0)
    results.to_csv(tmp_path / "trials.csv")
    with (tmp_path / "trials.csv").open(encoding="utf-8-sig", newline="") as file:
        [saved] = csv.DictReader(file)
    assert (saved["method"], saved["answer"]) == ("말", f"'{row['answer']}")
