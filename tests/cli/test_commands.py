import json
import os
from functools import partial

import pytest
from helpers import LESSONS, broken_links

from totlab.cli import main
from totlab.cli.course import copy_course
from totlab.experiment import attempt
from totlab.methods import bfs, cot, cot_sc, dfs, io, merged, propose, tot, value
from totlab.tasks import game24


def run(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("method", ["io", "cot", "cot-sc", "bfs", "dfs"])
def test_solve_reports_the_truth_and_draws(capsys, tmp_path, method):
    status, out, _ = run(capsys, "solve", "4 5 6 10", "--method", method, "--json", "--plot", tmp_path / "tree.png")
    result = json.loads(out)
    assert status == 0 and result["tokens"] > 0
    assert result["solved"] is bool(game24.check("4 5 6 10", result["answer"]))
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")


def test_an_unsolvable_puzzle_ends_with_its_tree(capsys, tmp_path):
    status, out, _ = run(capsys, "solve", 1, 1, 1, 1, "--overlay", "--plot", tmp_path / "tree.svg")
    assert status == 0 and "not solved" in out and "no solution" in out
    assert "1 1 1 1: not solved" in (tmp_path / "tree.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["solve", "4 5 6"], "four numbers"),
        (["solve", "4 5 six 10"], "'six'"),
        (["solve", "4 5 6 999"], "no token for '999'"),
        (["solve", "4 5 6 10", "--breadth", "0"], "breadth"),
        (["solve", "4 5 6 10", "--breadth", "wide"], "'wide'"),
        (["solve", "4 5 6 10", "--method", "magic"], "'magic'"),
        (["solve", "4 5 6 10", "--method", "io", "--evaluator", "magic"], "'magic'"),
        (["solve", "4 5 6 10", "--model", "magic"], "'magic'"),
        (["solve", "4 5 6 10", "--plot", "tree.doc"], ".png"),
        (["solve", "4 5 6 10", "--plot", "no/such/folder/tree.png"], "folder"),
        (["solve", "4 5 6 10", "--bredth=3"], "--bredth"),
        (["solve", "4 5 6 10", "--method", "dfs", "--budget", "0"], "budget"),
        (["solve", "4 5 6 10", "--method", "dfs", "--threshold", "nan"], "from 0 to 1"),
        (["bench", "crosswords", "--rows", "1-41"], "1-40"),
        (["bench", "crosswords", "--model", "pocket-early"], "not trained for"),
        (["bench", "chess"], "'chess'"),
        (["bench", "game24", "--puzzles", "absent.csv"], "absent.csv"),
        (["bench", "game24", "--rows", "90-110"], "1-100"),
        (["bench", "game24", "--methods", "io,magic"], "tot_b1"),
        ([], "lab"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    status, out, err = run(capsys, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


def test_bench_marks_puzzles_that_were_trained_on(capsys, tmp_path):
    (tmp_path / "list.csv").write_text("n;puzzle\n1;1 1 1 2\n2;1 2 5 9\n3;4 5 6 10\n")
    arguments = ["bench", "game24", "--puzzles", tmp_path / "list.csv", "--rows", "2-3"]
    results = json.loads(run(capsys, *arguments, "--json")[1])
    assert list(results) == ["io", "cot", "cot_sc", "tot_b1", "tot_b5"]
    for result in results.values():
        assert [(p["puzzle"], p["trained_on"]) for p in result["puzzles"]] == [("1 2 5 9", True), ("4 5 6 10", False)]
        assert result["accuracy"] == sum(bool(game24.check(p["puzzle"], p["answer"])) for p in result["puzzles"]) / 2
        assert (result["n"], result["trained_on"]) == (2, 1)
    assert run(capsys, *arguments)[1].endswith(
        "Trained on 1 of these 2 puzzles, which may raise its score:\n  1 2 5 9\n"
    )


def test_bench_refuses_an_unreadable_puzzle_before_it_starts(capsys, tmp_path):
    (tmp_path / "list.txt").write_text("4 5 6 10\n1 2 3 400\n")
    status, _, err = run(capsys, "bench", "game24", "--puzzles", tmp_path / "list.txt")
    assert status == 2 and err.startswith("totlab: Puzzle 1 2 3 400:")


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


def test_solve_runs_the_method_that_it_is_asked_for(capsys, pocket):
    parts = merged(partial(propose, pocket, seed=3)), partial(value, pocket, seed=3)
    methods = {"io": partial(io, seed=3), "cot": partial(cot, seed=3), "cot-sc": partial(cot_sc, seed=3)}
    methods |= {"bfs": lambda _, root: bfs(root, *parts, 3, 2), "dfs": lambda _, root: dfs(root, *parts, 3, 0.2, 9)}
    options = ["--seed", 3, "--breadth", 2, "--threshold", 0.2, "--budget", 9, "--json"]
    for name, method in methods.items():
        result = json.loads(run(capsys, "solve", "2 5 10 12", "--method", name, *options)[1])
        trial = attempt(method, pocket, game24.start("2 5 10 12"))
        assert (result["answer"], result["tokens"]) == (trial.answer, trial.tokens)


def test_bench_runs_each_method_with_its_seed(capsys, pocket):
    methods = {"io": io, "cot": cot, "cot_sc": cot_sc, "tot_b1": partial(tot, breadth=1), "tot_b5": tot}
    results = json.loads(run(capsys, "bench", "game24", "--rows", "1-2", "--seed", 4, "--json")[1])
    for name, method in methods.items():
        trials = [attempt(partial(method, seed=4), pocket, game24.start(p)) for p in game24.held_out_puzzles()[:2]]
        assert [p["answer"] for p in results[name]["puzzles"]] == [trial.answer for trial in trials]
        assert 2 * results[name]["tokens"] == sum(trial.tokens for trial in trials)
    chosen = json.loads(run(capsys, "bench", "game24", "--rows=1-2", "--seed=4", "--json", "--methods=tot_b1,io")[1])
    assert list(chosen.items()) == [(name, results[name]) for name in ("tot_b1", "io")]
