import math

import pytest

from totlab import load_model
from totlab.tasks import game24
from totlab.training.examples import Example, label

torch = pytest.importorskip("torch", reason="needs the train extra")
from totlab.training.trainer import Trainer  # noqa: E402


def test_each_example_in_a_packed_row_has_its_own_loss():
    model = load_model("pocket-early")
    prompts = [game24.value_prompt(state) for state in [(4, 6), (1, 5, 7)]]
    examples = [label(Example(prompt, "sure"), model.tokenizer, ends=False) for prompt in prompts]
    wanted = [-math.log(probability) for probability in model.probability(prompts, "sure")]
    assert Trainer(*model.checkpoint).losses(examples).tolist() == pytest.approx(wanted, abs=1e-4)
