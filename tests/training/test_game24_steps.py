from totlab import training
from totlab.tasks import game24


def test_steps_are_only_those_that_the_pocket_model_can_write():
    assert {step.result for step in training.legal_steps((13, 20))} == {33, 7}  # not 260, -7 or a fraction
    assert [str(step) for step in training.winning_steps((4, 6))] == ["4 * 6 = 24 (left: 24)"]
    assert game24.solvable((3, 3, 8, 8)) and not training.winning_steps((3, 3, 8, 8))
