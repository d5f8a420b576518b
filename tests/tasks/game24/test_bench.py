import json

from totlab.cli import main
from totlab.tasks import game24


def run(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    return status, *capsys.readouterr()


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
