"""`compare` runs one trial after another. Asked for batches, it runs them in turns, and sends their calls together."""

import asyncio
import signal
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from io import StringIO

import pytest
from chat_server import perfect
from helpers import Scripted, needs_torch

from totlab import InputError, load_model
from totlab.experiment import attempt, compare
from totlab.methods import cot, cot_sc, io, tot
from totlab.models import ChatModel
from totlab.tasks import game24

PUZZLES = game24.tuning_puzzles()[:4]
batched = partial(compare, at_once=1000)


def test_a_method_may_keep_a_budget_by_the_models_usage():
    def thrifty(model, root):
        limit = model.usage.tokens + 33
        while model.usage.tokens < limit:
            cot(model, root, seed=len(root.children))

    trials = compare({"thrifty": thrifty}, Scripted(lambda *_: "a step"), PUZZLES)["thrifty"].trials
    assert [trial.tokens for trial in trials] == [33] * 4


def test_a_thread_that_runs_beside_its_trials_own_call_is_charged_to_that_trial():
    def threaded(model, root):
        called = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            everyone.append(called)
            pool.submit(lambda: (called.wait(30), model([f"from a thread {root.state}"])))
            model([f"from the trial {root.state}"])
            for event in everyone:
                event.set()
            time.sleep(0.02)  # in turns, the other trials' threads would call the model now

    everyone = []
    assert [t.tokens for t in compare({"a": threaded}, Scripted(lambda *_: ""), PUZZLES)["a"].trials] == [22] * 4


def test_redirected_output_is_given_back():
    def quiet(model, root):
        with redirect_stdout(StringIO()):
            return io(model, root)

    before = sys.stdout
    compare({"quiet": quiet}, Scripted(lambda *_: ""), PUZZLES)
    assert sys.stdout is before


@needs_torch
@pytest.mark.slow
def test_gradients_are_switched_on_again():
    import torch

    compare({"frozen": torch.no_grad()(io)}, Scripted(lambda *_: ""), PUZZLES)
    assert torch.is_grad_enabled()


def test_a_method_may_run_an_event_loop():
    async def search(model, root):
        return io(model, root)

    results = compare({"async": lambda *given: asyncio.run(search(*given))}, Scripted(lambda *_: "1 + 1"), PUZZLES)
    assert [trial.best.thought for trial in results["async"].trials] == ["1 + 1"] * 4


def test_each_trial_is_what_it_would_be_alone():
    methods = {"io": io, "cot": cot, "sc": partial(cot_sc, k=4), "tot": partial(tot, breadth=2, evaluator="vote")}
    together, alone = load_model(), load_model()
    results = batched(methods, together, PUZZLES)
    for name, method in methods.items():
        for puzzle, trial in zip(PUZZLES, results[name].trials, strict=True):
            single = attempt(method, alone, game24.start(puzzle))
            assert (trial.root.state, trial.answer, trial.tokens) == (puzzle, single.answer, single.tokens)
    fresh = sum(trial.usage.fresh_tokens for result in results.values() for trial in result.trials)
    assert together.usage == alone.usage and fresh == alone.usage.fresh_tokens


@pytest.mark.parametrize("at_once, sizes", [(1000, [8]), (3, [3, 3, 2]), (1, [1] * 8)])
def test_calls_go_out_together(at_once, sizes):
    model = Scripted(lambda *_: "1 + 1")
    compare({"io": io, "cot": cot}, model, PUZZLES, at_once=at_once)
    assert list(map(len, model.batches)) == sizes


def test_a_chat_server_gets_requests_from_many_puzzles_at_once(serve):
    together = threading.Barrier(8, timeout=30)
    server = serve(lambda body: (together.wait(), perfect(body))[1])
    results = batched({"io": io, "cot": cot}, ChatModel("m", server.url), PUZZLES)
    assert server.peak == 8 and [(r.accuracy, r.tokens) for r in results.values()] == [(1, 15)] * 2


def test_a_call_from_a_trials_own_thread_is_charged_to_that_trial():
    def threaded(model, root, times):
        model([f"wait {root.state}"])
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda i: model([f"{root.state} {i}"]), range(times)))

    results = batched({n: partial(threaded, times=n) for n in (1, 3)}, Scripted(lambda *_: ""), PUZZLES)
    assert [{trial.tokens for trial in result.trials} for result in results.values()] == [{22}, {44}]


def failing(how, tidied):
    def search(model, root):
        try:
            io(model, root)
            if root.state == PUZZLES[2]:
                how()
            return cot(model, root)
        finally:
            tidied.append(root.state)

    return search


def press_ctrl_c():
    """A shell starts a job in the background with SIGINT ignored, so put Python's usual handler back for this."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        signal.raise_signal(signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("how, error", [(lambda: 1 / 0, ZeroDivisionError), (press_ctrl_c, KeyboardInterrupt)])
def test_one_trial_that_raises_stops_them_all_with_its_own_traceback(how, error):
    tidied, model, threads = [], Scripted(lambda *_: ""), set(threading.enumerate())
    with pytest.raises(error) as caught:
        batched({"search": failing(how, tidied)}, model, PUZZLES)
    assert "search" in [frame.name for frame in traceback.extract_tb(caught.tb)]
    assert sorted(tidied) == sorted(PUZZLES) and len(model.batches) == 1
    assert [t for t in threading.enumerate() if t not in threads and type(t).__name__ != "TMonitor"] == []


def test_a_prompt_that_the_model_refuses_fails_only_its_own_trial(pocket):
    def careful(model, root):
        try:
            return io(model, root)
        except InputError:
            return None

    trials = batched({"io": careful}, pocket, ["1 2 3 4", "1 2 3 999", "4 5 6 10"])["io"].trials
    assert [bool(trial.best) for trial in trials] == [True, False, True]


def test_a_failed_batch_is_not_paid_for_twice(serve):
    server = serve(lambda _: (402, {"error": "no credit"}))
    with pytest.raises(InputError, match="No quota"):
        batched({"io": io}, ChatModel("m", server.url, concurrency=1), PUZZLES)
    assert len(server.requests) == 1


def test_a_trial_may_run_an_experiment_of_its_own():
    def nested(model, root):
        batched({"io": io}, model, PUZZLES[:2])
        return cot(model, root)

    assert batched({"nested": nested}, Scripted(lambda *_: ""), PUZZLES)["nested"].tokens == 33
