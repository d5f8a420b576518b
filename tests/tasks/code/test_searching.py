import json
from functools import partial

import pytest
from helpers import Scripted

from totlab import InputError, attempt, compare
from totlab.cli import main
from totlab.methods import at_any_depth, best_first, best_of_k, bfs, dfs, mcts, nearness, rollout, sample
from totlab.tasks import code

SQUARE = code.problem("Square x.", "f(0) == 0\nf(2) == 4\nf(3) == 9", "f(-4) == 16")
RIGHT = "x * x"
SEEMS_RIGHT = "x * x if x in (0, 2, 3) else 0"
NEAR = "x + x"
WRONG = "-1"


def writing(*bodies):
    """A plain function that writes these programs in turn, and then the last for ever."""
    queue = list(bodies)

    def model(prompts, n=1, **_):
        return [[f"def f(x):\n    return {queue.pop(0) if queue[1:] else queue[0]}\n```" for _ in range(n)]]

    return model


def shape(trial):
    """The depth of each program, in the order in which they were written."""
    return [node.depth for event, node in trial.root.history if event == "grow"]


def test_resampling_stops_at_the_visible_tests_and_is_graded_on_the_hidden_ones():
    for method in (code.resample, best_of_k):
        trial = attempt(method, writing(WRONG, SEEMS_RIGHT, RIGHT), code.start(SQUARE))
        assert (shape(trial), trial.solved) == ([1, 1], False)
        assert trial.reason == "in a hidden test, f(-4) returns 0, but should return 16"


def test_agreement_outvotes_a_program_that_only_seems_right():
    trial = attempt(code.agree, writing(SEEMS_RIGHT, RIGHT, "x ** 2", NEAR), code.start(SQUARE))
    assert trial.solved and len(shape(trial)) > 7


def test_a_repair_loop_keeps_its_best_program_and_not_its_last():
    trial = attempt(code.repair, writing(WRONG, NEAR, WRONG), code.start(SQUARE))
    assert shape(trial)[:3] == [1, 2, 3] and trial.answer.endswith(NEAR)


def test_the_tree_repairs_only_what_is_promising_and_new():
    trial = attempt(code.wider_or_deeper, writing(WRONG, NEAR, NEAR, RIGHT), code.start(SQUARE))
    assert (shape(trial), trial.solved) == ([1, 1, 2, 1], True)


@pytest.mark.parametrize("method", [code.resample, code.agree, code.repair, code.wider_or_deeper])
@pytest.mark.parametrize("body", [WRONG, "f(x)", "open('a')", "[0] * 10**10", "("])
def test_the_budget_ends_a_search_whatever_the_programs_do(method, body):
    trial = attempt(partial(method, budget=500), writing(body), code.start(SQUARE))
    assert 500 <= trial.tokens < 750 and not trial.solved


def test_a_model_that_writes_nothing_fails_plainly():
    results = compare(code.METHODS, Scripted(lambda *_: ""), [SQUARE], code)
    assert [(result.accuracy, result.unreadable > 0) for result in results.values()] == [(0, True)] * 5


def test_what_the_sandbox_lacks_is_counted_apart():
    for body, share in [("''.translate({})", 1), (WRONG, 0)]:
        [result] = compare({"one": code.one}, writing(body), [SQUARE], code).values()
        assert result.marks["sandbox cannot run"] == share


@pytest.mark.parametrize("search", [bfs, partial(dfs, threshold=0), best_first, mcts])
def test_the_general_searches_take_whole_programs_and_can_return_the_best_at_any_depth(search):
    generate = partial(sample, writing(NEAR, WRONG), n=1)
    best = at_any_depth(search)(code.start(SQUARE), generate, nearness, 3, done=code.passes)
    assert (best.depth, best.thought) == (1, f"def f(x):\n    return {NEAR}")
    with pytest.raises(InputError, match="hides `solved`"):
        search(code.start(SQUARE), generate, nearness, 3, done=code.solved)


def test_a_rollout_cannot_stop_at_the_grade():
    with pytest.raises(InputError, match="hides `solved`"):
        rollout(writing(RIGHT), code.start(SQUARE), done=code.solved)


def test_bench_replays_the_recording(capsys):
    assert main(["bench", "code", "--model", "granite-code", "--rows", "1-4", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert list(results) == ["one", "best_of_k", "agreement", "repair", "tot"]
    assert all(result["n"] == 4 and result["accuracy"] <= result["visible"] for result in results.values())
    assert results["one"]["tokens"] < 300 < code.BUDGET <= results["agreement"]["tokens"]
