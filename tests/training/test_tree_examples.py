from types import SimpleNamespace

import pytest

from totlab import InputError, Node, training
from totlab.methods import chain
from totlab.tasks import pancakes


def test_rollouts_give_steps_if_they_won_and_verdicts_either_way():
    won, lost = (chain(pancakes.start("3 2 1 4 5 6 7 8 9 10"), "", reply) for reply in ("1\n3", "2"))
    first, second, third = (node.state for node in won.path)
    steps = [(pancakes.step_prompt(first), "1"), (pancakes.step_prompt(second), "3")]
    verdicts = zip(map(pancakes.value_prompt, [second, third, lost.state]), ["sure", "sure", "impossible"])
    assert training.step_examples([won, lost, None]) == steps
    assert training.verdict_examples([won, lost, None]) == list(verdicts)


@pytest.mark.parametrize(
    "who, name",
    [
        ("step_examples", "step_prompt"),
        ("verdict_examples", "value_prompt"),
        ("search_examples", "stream_prompt"),
        ("search_examples", "answer"),
        ("search_examples", "solved"),
    ],
)
def test_a_name_that_examples_need_is_named(who, name):
    delattr(task := SimpleNamespace(**vars(pancakes)), name)
    with pytest.raises(InputError, match=f"has no {name}, which {who} needs"):
        getattr(training, who)([Node(pancakes.State(pancakes.SORTED, 8), task).grow("1")])
