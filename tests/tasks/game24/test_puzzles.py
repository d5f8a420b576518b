import pytest

from totlab.tasks import game24


@pytest.mark.parametrize(
    "text", ["4, 9, 10, 13", "[13, 10, 9, 4]", "  4\t9  10 13 ", "４ ９ １０ １３", "4.0;9;10;13", [13, 4, 9, 10]]
)
def test_typed_puzzles(text):
    assert game24.parse_puzzle(text) == (4, 9, 10, 13)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("4 9 10", "needs four numbers"),
        ("", "has 0"),
        ("1 2 3 4 5", "has 5"),
        ("4 9 ten 13", "'ten'"),
        ("4 9 -10 13", "'-10'"),
        ("4 9 1.5 13", "'1.5'"),
        pytest.param("4 9 10 " + "9" * 5000, "not a small whole number", id="huge"),
    ],
)
def test_bad_puzzles_name_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        game24.parse_puzzle(text)


def test_the_splits_do_not_meet():
    test, tuning, training = game24.held_out_puzzles(), game24.tuning_puzzles(), game24.training_puzzles()
    assert len(test) == len(tuning) == 100 and all(map(game24.solvable, test + tuning))
    assert len({*test, *tuning, *training}) == 200 + len(training)
    assert not {(4, 5, 6, 10), (4, 9, 10, 13)} & set(training)


def test_the_training_list_is_all_but_the_held_out_puzzles(paper):
    theirs = game24.read_puzzles(paper / "src/tot/data/24/24.csv")
    assert set(theirs) == set(filter(game24.solvable, game24.all_puzzles()))
    held_out = {*theirs[900:1000], *game24.held_out_puzzles(), *game24.tuning_puzzles()}
    assert set(game24.training_puzzles()) == set(game24.all_puzzles()) - held_out
