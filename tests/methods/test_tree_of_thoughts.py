import cProfile
import inspect
from functools import partial

import pytest
from helpers import Scripted
from toys import TASK, start

from totlab import InputError, attempt, compare, load_model
from totlab.methods import cot, cot_sc, io, legal_moves, no_model, stream, tot
from totlab.tasks import game24
from totlab.tasks.game24 import rules


def truths_asked(method, model):
    """Which of the solver's and the checker's functions a method runs, however they were imported."""
    rules._solvable.cache_clear()  # a cached call would go unseen
    with cProfile.Profile() as profile:
        assert method(model, start()).depth > 0
    truths = [rules.solvable, rules._solvable, game24.alive, game24.solved, game24.fault, game24.check]
    ran = {entry.code for entry in profile.getstats()}
    return [function.__name__ for function in truths if inspect.unwrap(function).__code__ in ran]


@pytest.mark.parametrize("evaluator", ["value", "vote", "random", "oracle"])
@pytest.mark.parametrize("generator", ["propose", "sample"])
def test_every_combination(pocket, generator, evaluator):
    method = partial(tot, generator=generator, evaluator=evaluator)
    [result] = compare({"tot": method}, pocket, game24.tuning_puzzles()[:6]).values()
    assert all(trial.best.depth == 3 and 0 <= trial.best.value <= 1 for trial in result.trials)
    assert result.accuracy > 0 or evaluator == "random"
    nonsense = attempt(method, Scripted(lambda *_: "no idea"), start())
    assert (nonsense.best, nonsense.solved, nonsense.root.unreadable) == (None, False, 3)


@pytest.mark.parametrize("method", [io, cot, cot_sc, stream, tot, partial(tot, generator="sample", evaluator="vote")])
def test_a_search_never_asks_the_solver(method):
    assert truths_asked(method, load_model("pocket-stream" if method is stream else "pocket")) == []


def test_the_oracle_does_ask_the_solver(pocket):
    assert "solvable" in truths_asked(partial(tot, evaluator="oracle"), pocket)


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"breadth": 0}, "breadth"),
        ({"breadth": 2.5}, "breadth"),
        ({"samples": 0}, "samples"),
        ({"evaluator": "x"}, "'x'"),
    ],
)
def test_bad_settings(pocket, settings, cause):
    with pytest.raises(InputError, match=cause):
        tot(pocket, start(), **settings)


@pytest.mark.parametrize("generator, asks", [("propose", "Possible next steps:"), ("sample", "Next step:")])
@pytest.mark.parametrize("evaluator, judges", [("value", "Can they make 24?"), ("vote", "Which choice is best?")])
def test_tot_uses_the_parts_the_samples_and_the_seed_that_it_is_given(generator, asks, evaluator, judges):
    model = Scripted(lambda _, i: f"1 + 1 = 2 (left: {i} 2)")
    tot(model, start(), seed=7, generator=generator, evaluator=evaluator, samples=2)
    requests = [request for batch in model.batches for request in batch]
    assert {request.prompt.rpartition("\n")[2] for request in requests} == {asks, judges}
    assert {request.sample for request in requests} == {0, 1} and model.seeds == {7}


def test_the_control_needs_no_model():
    trial = attempt(partial(no_model, done=TASK.solved), None, TASK.start(0))
    assert (trial.solved, trial.tokens, trial.best.depth) == (True, 0, 3)
    assert [len(legal_moves([TASK.start(0)], n)) for n in (1, 2, 9, None)] == [1, 2, 2, 2]
