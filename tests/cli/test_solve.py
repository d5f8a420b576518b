import json
from functools import partial

import pytest

from totlab.cli import main
from totlab.experiment import attempt
from totlab.methods import bfs, cot, cot_sc, dfs, io, merged, propose, value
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


def test_solve_runs_the_method_that_it_is_asked_for(capsys, pocket):
    parts = merged(partial(propose, pocket, seed=3)), partial(value, pocket, seed=3)
    methods = {"io": partial(io, seed=3), "cot": partial(cot, seed=3), "cot-sc": partial(cot_sc, seed=3)}
    methods |= {"bfs": lambda _, root: bfs(root, *parts, 3, 2), "dfs": lambda _, root: dfs(root, *parts, 3, 0.2, 9)}
    options = ["--seed", 3, "--breadth", 2, "--threshold", 0.2, "--budget", 9, "--json"]
    for name, method in methods.items():
        result = json.loads(run(capsys, "solve", "2 5 10 12", "--method", name, *options)[1])
        trial = attempt(method, pocket, game24.start("2 5 10 12"))
        assert (result["answer"], result["tokens"]) == (trial.answer, trial.tokens)
