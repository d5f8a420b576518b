"""The capstone's starters, and each choice that it offers. Starter A as it stands is run by nbval."""

import re
import sqlite3
from functools import partial
from types import SimpleNamespace

import nbformat
import pytest
from helpers import Scripted, needs_torch
from matplotlib import pyplot
from record_capstone import NOTEBOOK, code_cells, run

from totlab import InputError, attempt, training

QUESTION = "The names of the customers in Oslo."


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


def before(text, cells):
    return cells[: [text in cell for cell in cells].index(True)]


@pytest.fixture(scope="module")
def sql():
    return run(before("families", code_cells("C", "saved")))


@pytest.mark.parametrize("starter", "BC")
def test_a_starter_runs_on_our_recording_and_says_so(starter, capsys):
    names = run(code_cells(starter, "saved"))
    assert capsys.readouterr().out.count("our recording of Granite, which no edit changes") == 3
    trials = [trial for results in names["curves"].values() for result in results for trial in result.trials]
    passed = [trial for trial in trials if trial.best and names["task"].passes(trial.best)]
    assert {trial.solved for trial in passed} == {True, False}, "the grade should catch what the visible check misses"


@pytest.mark.parametrize("starter", "ABC")
def test_the_other_two_starters_can_be_deleted(starter, capsys):
    kept = []
    section = starter
    for cell in nbformat.read(NOTEBOOK, as_version=4).cells:
        if cell.cell_type == "code" and section == starter:
            kept.append(cell.source.replace('STARTER = "A"', f"STARTER = {starter!r}"))
        elif heading := re.search(r"### (?:Starter (\w)|Test)", cell.source):
            section = heading[1] or starter
    run(before("families", kept))
    assert "which no edit changes" in capsys.readouterr().out


def test_the_numbers_game_runs_as_it_is_offered():
    text = "".join(cell.source for cell in nbformat.read(NOTEBOOK, as_version=4).cells)
    [offered] = re.findall(r"(?s)```python\n(.*?)```", text)
    cells = code_cells("numbers", "pocket")
    cells.insert(len(before("SCHEMA =", cells)), f"{offered}\ntuning = tuning[:2]\ntest = test[:8]")
    trials = run(cells)["curves"]["the tree"][-1].trials
    answers = [trial.answer for trial in trials if trial.solved]
    assert answers and not any("*" in answer for answer in answers)


@pytest.mark.slow
@needs_torch
def test_a_model_is_trained_and_can_be_loaded_again(capsys):
    cells = code_cells("A", "train")
    smaller = {"DEPTH = 8": "DEPTH = 3", "range(80)": "range(8)", "15_000": "500", "2500": "200"}
    smaller |= {"steps // 2": "20", "steps=1200": "steps=200"}
    for full, small in smaller.items():
        cells = [cell.replace(full, small) for cell in cells]
    run(before("families", cells))
    path = re.search(r"Saved as (.*)", capsys.readouterr().out)[1]
    assert run(before("families", code_cells("A", path)))["model"].usage.tokens


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM orders",
        "WITH old AS (SELECT 1) DELETE FROM orders",
        "SELECT 1; DROP TABLE orders",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "PRAGMA table_info(orders)",
        "SELECT load_extension('other')",
        "SELECT zeroblob(100000)",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n",
    ],
)
def test_a_query_that_writes_or_never_ends_only_fails_its_test(sql, query, tmp_path):
    [fault] = sql["faults"](QUESTION, query, sql["HIDDEN"][:1])
    assert fault.startswith("it stops with the error")
    assert not list(tmp_path.iterdir())


def test_a_broken_key_is_an_error_and_not_a_grade(sql, monkeypatch):
    monkeypatch.setitem(sql["KEY"], QUESTION, "SELECT nothing")
    with pytest.raises(sqlite3.Error):
        sql["faults"](QUESTION, "SELECT nothing", sql["VISIBLE"])


@pytest.mark.parametrize("form", ["{}", "{}\n```", "To select them:\n```sql\n{};\n```\n\nThat is all."])
def test_a_query_of_many_lines_stays_whole(sql, form):
    query = "SELECT name\nFROM customers\n\nWHERE city = 'Oslo'"
    trial = attempt(partial(sql["baseline"], k=1), Scripted(lambda *_: form.format(query)), sql["task"].start(QUESTION))
    assert trial.solved and trial.answer.rstrip(";") == query


def test_a_query_is_returned_though_its_repairs_are_worse(sql):
    question = "How many orders are for a pen?"
    first, second = (sql["rows_of"](sql["KEY"][question], database) for database in sql["VISIBLE"])
    assert first != second
    model = Scripted(lambda prompt, _: "SELECT nothing" if "is wrong" in prompt else f"SELECT {first[0][0]}")
    best = sql["tree"](model, sql["task"].start(question), breadth=1)
    assert best.value == 0.5 and best.children


def test_a_search_cannot_stop_at_the_grade(sql):
    with pytest.raises(InputError, match="hides `solved`"):
        sql["search"](sql["task"].start(QUESTION), list, list, 1, done=sql["task"].solved)


@pytest.mark.parametrize(("k", "right", "calls"), [(1, None, [1]), (7, None, [3, 3, 1]), (9, 2, [3, 3])])
def test_the_baseline_samples_in_calls_of_the_trees_size(sql, k, right, calls):
    sizes = []

    def model(prompts, n, **settings):
        sizes.append(n)
        last = sql["KEY"][QUESTION] if len(sizes) == right else "SELECT 1"
        return [["SELECT 1"] * (n - 1) + [last]]

    end = sql["baseline"](model, sql["task"].start(QUESTION), k)
    assert sizes == calls
    assert sql["task"].passes(end) == bool(right)


def test_attempts_share_a_call_while_they_are_in_one_state():
    names = run(before("trial_run", code_cells("A", "saved")))
    sizes = []

    def model(prompts, n, **settings):
        sizes.append(n)
        return [["2", "2", "2", "3", "3"][:n]]

    names["baseline"](model, names["task"].start(names["test"][0]), k=5)
    assert sizes == [5] + [3, 2] * 7


def test_a_right_query_passes_though_its_floats_differ(sql, monkeypatch):
    monkeypatch.setitem(sql["KEY"], QUESTION, "SELECT price * 0.3 FROM orders")
    assert not sql["faults"](QUESTION, "SELECT price * (0.1 + 0.2) FROM orders", sql["HIDDEN"])
    assert sql["faults"](QUESTION, "SELECT price * 0.3001 FROM orders", sql["VISIBLE"])


def test_the_grade_rejects_each_key_without_its_distinct(sql):
    for question, query in sql["KEY"].items():
        end = sql["replay"](question, [query.replace("DISTINCT", "")])
        assert bool(sql["task"].solved(end)) == ("DISTINCT" not in query), question


def test_the_details_of_a_failed_query_give_its_error(sql):
    end = sql["replay"](QUESTION, ["SELECT town FROM customers"])
    assert "no such column: town" in sql["task"].picture_details(end)
    assert sql["task"].picture_details(end.parent) == ""


@pytest.mark.parametrize(
    ("starter", "right", "wrong", "message"),
    [
        ("C", '("name", "item", "price")', '("name", "km")', "In `moves`.*no such column: km"),
        ("C", "WHERE city = 'Oslo'", "WHERE town = 'Oslo'", f"{QUESTION}.*no such column: town"),
        ("C", "WHERE city = 'Oslo'", "WHERE city = 'Rome'", f"no rows would pass '{QUESTION}"),
        ("A", "test = list(solutions)[::2]", "test = [(1, 2, 3)]", r"\(1, 2, 3\) passes before any step"),
    ],
)
def test_a_mistake_is_named_before_a_model_is_loaded(starter, right, wrong, message):
    cells = before('if MODEL == "train"', code_cells(starter, "saved"))
    with pytest.raises(AssertionError, match=message):
        run([cell.replace(right, wrong) for cell in cells])


@pytest.mark.parametrize(("verdict", "message"), [("impossible", "no won game"), ("sure", "no lost game")])
def test_a_judge_is_not_trained_on_one_answer(verdict, message, monkeypatch):
    player = SimpleNamespace(path=training.saved_run("pancake-judge").path)
    monkeypatch.setattr(training, "train_new", lambda *_: player)
    monkeypatch.setattr(training, "verdict_examples", lambda ends: [("Sort 2 1 in 1 flips?", verdict)])
    cells = [cell.replace("15_000", "5").replace("2500", "2") for cell in code_cells("A", "train")]
    with pytest.raises(AssertionError, match=message):
        run(cells)
