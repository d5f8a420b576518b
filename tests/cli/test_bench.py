"""`bench` asks a task, and so runs one that it has never heard of."""

import json
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import pytest

from totlab import Node
from totlab.cli import bench, main
from totlab.experiment import attempt, compare
from totlab.methods import best_of_k, cot, cot_sc, io, tot
from totlab.tasks import game24


@pytest.fixture
def echo(monkeypatch, tmp_path):
    """A task with only what `bench` needs. Its puzzles are words, and an answer is right if it has the word."""

    def repeat(model, root, seed=0, times=1):
        return root.grow(f"{root.state * times} {seed}")

    task = SimpleNamespace(
        start=lambda word: Node(word, task),
        advance=lambda state, thought: state,
        answer=lambda node: node.thought,
        solved=lambda node: node.state in node.thought,
        read_puzzles=lambda path: path.read_text().split(),
        METHODS={"repeat": repeat, "silent": lambda model, root: None},
    )
    monkeypatch.setitem(bench.TASKS, "echo", task)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("ab cd")
    return task


ECHO = ["bench", "echo", "--puzzles", "words.txt", "--model", "granite-poems"]


def test_a_new_task_needs_only_its_methods_and_a_reader(echo, capsys):
    assert main([*ECHO, "--seed", "3", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert {name: result["accuracy"] for name, result in results.items()} == {"repeat": 1, "silent": 0}
    assert results["repeat"]["puzzles"][1] == {"puzzle": "cd", "answer": "cd 3", "solved": True}
    assert main(ECHO[:2]) == 2 and "Add --puzzles" in capsys.readouterr().err
    assert main(ECHO[:4]) == 2 and "--model hf:" in capsys.readouterr().err


def test_a_task_brings_its_own_options_details_and_remarks(echo, capsys):
    echo.ON_REQUEST = ["silent"]
    echo.OPTIONS = {"times": {"type": int, "help": "how often"}}
    echo.prepare = lambda puzzles, model, settings: puzzles[::-1]
    echo.report = lambda results, model, settings: ({"repeat": settings}, [f"On {model.name}."])
    assert main([*ECHO, "--times", "2", "--json"]) == 0
    [result] = json.loads(capsys.readouterr().out).values()
    assert (result["times"], result["puzzles"][0]["answer"]) == (2, "cdcd 0")
    assert main(ECHO) == 0 and capsys.readouterr().out.splitlines()[-1].startswith("On ")
    assert main(["bench", "game24", "--times", "2"]) == 2
    assert "--times is for echo, not for game24" in capsys.readouterr().err


@pytest.mark.parametrize("words", [["--help"], ["lab", "--help"]])
def test_help_and_lab_import_no_task(words):
    script = (
        "import atexit, sys, totlab.cli;"
        "atexit.register(lambda: print([name for name in sys.modules if 'totlab.tasks' in name]));"
        "totlab.cli.main()"
    )
    said = subprocess.check_output([sys.executable, "-c", script, *words], text=True)
    assert "usage" in said and said.endswith("[]\n")


def run(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    return status, *capsys.readouterr()


def test_bench_runs_each_method_with_its_seed(capsys, pocket):
    methods = {"io": io, "cot": cot, "cot_sc": cot_sc, "tot_b1": partial(tot, breadth=1), "tot_b5": tot}
    results = json.loads(run(capsys, "bench", "game24", "--rows", "1-2", "--seed", 4, "--json")[1])
    for name, method in methods.items():
        trials = [attempt(partial(method, seed=4), pocket, game24.start(p)) for p in game24.held_out_puzzles()[:2]]
        assert [p["answer"] for p in results[name]["puzzles"]] == [trial.answer for trial in trials]
        assert 2 * results[name]["tokens"] == sum(trial.tokens for trial in trials)
    chosen = json.loads(run(capsys, "bench", "game24", "--rows=1-2", "--seed=4", "--json", "--methods=tot_b1,io")[1])
    assert list(chosen.items()) == [(name, results[name]) for name in ("tot_b1", "io")]


def test_bench_has_best_of_k_and_says_that_it_has_a_checker(capsys, pocket):
    assert main(["bench", "game24", "--methods", "best_of_k", "--rows", "1-2"]) == 0
    out = capsys.readouterr().out
    assert repr(compare({"best_of_k": best_of_k}, pocket, game24.held_out_puzzles()[:2])) in out
    assert "exact checker" in out
