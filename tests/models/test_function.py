from functools import partial

import pytest
from toys import Parrot, answers

from totlab.experiment import attempt, compare, scale
from totlab.methods import bfs, cot, io
from totlab.tasks import game24
from totlab.viz import explore


@pytest.mark.parametrize("model", [answers, Parrot()])
def test_it_works_wherever_a_model_does_and_gets_the_small_experiments(model, capsys):
    [result] = compare({"io": io}, model, ["1 2 3 4", "4 5 6 10"]).values()
    assert result.tokens > 30 and result.accuracy == (0.5 if model is answers else 0)
    assert not explore(bfs, model).error
    assert scale(model, 100, 5) == 5 and "instead of 100" in capsys.readouterr().out


def test_a_function_around_a_model_is_not_counted_twice(pocket):
    tokens = attempt(cot, pocket, game24.start("1 2 3 4")).tokens
    for wrapped in (partial(pocket, max_tokens=99), lambda prompts, **settings: pocket(prompts, **settings)):
        assert attempt(cot, wrapped, game24.start("1 2 3 4")).tokens == tokens
    assert scale(partial(pocket, max_tokens=99), 100, 5) == 100
