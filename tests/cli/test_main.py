import pytest

from totlab.cli import main


def run(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    return status, *capsys.readouterr()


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
