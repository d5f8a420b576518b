from totlab.tasks import game24


def test_the_solver_finds_the_known_number_of_solvable_hands():
    assert len(game24.all_puzzles()) == 1820
    assert sum(map(game24.solvable, game24.all_puzzles())) == 1362
    assert game24.solvable([8, 3, 8, 3]) and not game24.solvable([1, 1, 1, 1])
