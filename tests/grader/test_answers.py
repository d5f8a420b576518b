"""A notebook's set and its answers are found, wherever they were typed."""

import json
from pathlib import Path

import pytest
from classes import (
    NAME,
    answers,
    hand_in,
    says,
    totals,
    unpacked,
)
from sample_class import notebook, table


def merged(*notebooks, metadata=True):
    cells = [cell if metadata else cell | {"metadata": {}} for data in notebooks for cell in json.loads(data)["cells"]]
    return json.dumps({"cells": cells}).encode()


@pytest.mark.parametrize("metadata", [True, False])
def test_a_notebook_counts_for_the_sets_that_it_holds_and_not_for_what_was_pasted_in(run, metadata):
    first, second = (json.loads(notebook(number))["cells"] for number in ("01", "02"))
    for name, cells in {"titled": second + first[1:], "untitled": second[1:] + first[-6:]}.items():
        unpacked(Path("class", name), {NAME: merged(json.dumps({"cells": cells}), metadata=metadata)})
    unpacked(Path("class/both"), {NAME: merged(notebook("01"), notebook("02"), metadata=metadata)})
    run("class")
    assert totals() == {"both": "18", "titled": "9", "untitled": "9"}


def cell(kind, source):
    return {"cell_type": kind, "metadata": {}, "source": source}


def in_question(cells):
    cells[-2]["source"] = "".join(cells[-2]["source"]) + "\n\nMere luck."


def in_reworded_question(cells):
    cells[-2]["source"] = "An older wording. Mere luck."


EDITS = {
    "in the question's cell": in_question,
    "in an older question's cell": in_reworded_question,
    "in a new cell": lambda cells: cells.append(cell("markdown", "Mere luck.")),
    "in a raw cell": lambda cells: cells.append(cell("raw", "Mere luck.")),
    "in a code cell": lambda cells: cells.append(cell("code", "# Mere luck.")),
    "in place of its cell": lambda cells: cells.__setitem__(-1, cell("markdown", "Mere luck.")),
    "above the question": lambda cells: cells.insert(-2, cell("markdown", "Mere luck.")),
    "as a comment at the top": lambda cells: cells.insert(1, cell("code", "# Mere luck.")),
}


@pytest.mark.parametrize("where", EDITS)
def test_the_marker_is_sent_to_an_answer_wherever_it_was_typed(run, where):
    book = json.loads(says("YOUR ANSWER HERE"))
    EDITS[where](book["cells"])
    unpacked(Path("class"), {f"one/{NAME}": json.dumps(book).encode(), f"two/{NAME}": says("YOUR ANSWER HERE")})
    run("class")
    assert "Mere luck." in answers()["one"] and answers()["two"] == ""
    assert [row["unmarked"] for row in table(Path("grades-totals.csv"))] == ["1", "0"]


def test_code_above_a_leftover_blank_is_an_answer(run):
    code = "def reheat(*_):\n    return 1\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    hand_in(Path("class/one"), "01", "exercises", reheat=code)
    assert "is blank" not in run("class")
