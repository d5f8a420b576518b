"""Each meter gets its own calls, and nobody else's."""

import threading
from concurrent.futures import ThreadPoolExecutor

from helpers import Scripted

from totlab import attempt, compare, estimate
from totlab.methods import io
from totlab.models.usage import METERS, metered
from totlab.tasks import game24


def test_trials_in_threads_of_their_own_are_charged_apart():
    model = Scripted(lambda *_: "")
    together = threading.Barrier(2, timeout=30)

    def method(model, root):
        together.wait()
        io(model, root)
        together.wait()

    with ThreadPoolExecutor(2) as pool:
        trials = pool.map(lambda puzzle: attempt(method, model, game24.start(puzzle)), ["1 2 3 4", "4 5 6 10"])
    assert [trial.tokens for trial in trials] == [11, 11]


def test_a_meter_around_a_batch_of_trials_gets_each_call_once():
    with metered() as calls:
        compare({"io": io}, Scripted(lambda *_: ""), ["1 2 3 4", "4 5 6 10"], at_once=10)
    assert [call.tokens for call in calls] == [11, 11]
    assert METERS == {}


def test_an_estimate_within_a_trial_is_free_and_leaves_nothing_in_the_cache():
    model = Scripted(lambda *_: "real")

    def method(_, root):
        assert estimate(lambda _, root: io(model, root), [root.state]).tokens > 0
        return io(model, root)

    trial = attempt(method, model, game24.start("1 2 3 4"))
    assert (trial.tokens, trial.best.thought) == (11, "real")
