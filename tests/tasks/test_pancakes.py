import random

import pytest

from totlab import InputError
from totlab.tasks import pancakes


def test_a_worked_example_sorts_its_stack_and_meets_no_test_stack(monkeypatch):
    assert len({*pancakes.held_out_puzzles(), *pancakes.tuning_puzzles()}) == 400
    monkeypatch.setitem(pancakes.reserved(), pancakes.flip(pancakes.SORTED, 3), None)  # one that is often on the way
    rng = random.Random(0)
    for _ in range(300):
        puzzle, thoughts = pancakes.worked_example(rng)
        node = pancakes.start(puzzle)
        for thought in thoughts:
            assert node.state.stack not in pancakes.reserved()
            node = node.grow(thought)
        assert pancakes.solved(node) and node.depth == pancakes.DEPTH and not node.grow("1").is_step


def test_a_flip_is_read_or_refused():
    root = pancakes.start("[3, 2, 1, 4, 5, 6, 7, 8, 9, 10]")
    assert [bool(pancakes.solved(root.grow(text))) for text in ("3", "Flip 3.", "2")] == [True, True, False]
    assert not any(root.grow(text).is_step for text in ("0", "11", "3 2", "", "three"))
    assert [pancakes.nearness(node.state) for node in (root, root.children[0])] == [0.9, 1]
    for bad in ("1 2 3", "1 1 2 3 4 5 6 7 8 9", None):
        with pytest.raises(InputError, match="1 to 10, once each"):
            pancakes.start(bad)
