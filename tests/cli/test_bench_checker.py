from totlab.cli import main
from totlab.experiment import compare
from totlab.methods import best_of_k
from totlab.tasks import game24


def test_bench_has_best_of_k_and_says_that_it_has_a_checker(capsys, pocket):
    assert main(["bench", "game24", "--methods", "best_of_k", "--rows", "1-2"]) == 0
    out = capsys.readouterr().out
    assert repr(compare({"best_of_k": best_of_k}, pocket, game24.held_out_puzzles()[:2])) in out
    assert "exact checker" in out
