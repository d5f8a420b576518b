"""The names that a set of exercises goes by."""

import pytest

from totlab_grader.exercises import ExerciseSet, sets_in_title, sets_named

KEY = [ExerciseSet(name, ()) for name in ("01_a", "02_b", "03_input_output", "17_code", "capstone", "final_project")]


@pytest.mark.parametrize(
    "text, prefixes",
    [
        ("1", "01"),
        ("01-03", "01 02 03"),
        ("2–17", "02 03 17"),
        ("03_input_output.ipynb", "03"),
        ("Capstone", "capstone"),
        ("final_project", "final"),
        *((unknown, "") for unknown in ("", "4", "01-30", "03-01", "01-", "17-capstone")),
    ],
)
def test_the_sets_that_only_names(text, prefixes):
    assert [exercises.prefix for exercises in sets_named(text, KEY)] == prefixes.split()


@pytest.mark.parametrize(
    "title, prefixes",
    [
        ("Sheet 2", "02"),
        ("ToT exercises 01-03: prompting", "01 02 03"),
        ("03 Input output", "03"),
        ("Capstone", "capstone"),
        *((other, "") for other in ("Week 1", "Quiz 2", "Sheets 1 and 3", "Week 2: Sheet 1", "Capstone proposal")),
    ],
)
def test_the_sets_that_a_title_names(title, prefixes):
    assert [exercises.prefix for exercises in sets_in_title(title, KEY)] == prefixes.split()
