"""Many requests at once: retries, silence and interrupts."""

import threading
import time
from itertools import cycle

import pytest
from chat_server import completion, echo, error, prompt_of
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from totlab import InputError
from totlab.models import ChatModel
from totlab.models.chat import dispatch


def test_requests_overlap_up_to_the_limit(serve):
    together = threading.Barrier(5, timeout=30)
    server = serve(lambda body: (together.wait(), echo(body))[1])
    model = ChatModel("m", server.url)
    model.concurrency = 5
    model(list("abcdefghij"))
    assert server.peak == 5


@pytest.mark.slow
def test_it_works_inside_a_kernel_and_the_interrupt_stops_it(serve):
    release = threading.Event()

    def script(body):
        if prompt_of(body) == "slow":
            client.km.provisioner.process.send_signal(2)
            release.wait(300)
        elif prompt_of(body) == "go":
            release.set()
        return echo(body)

    server = serve(script)
    cells = [f"from totlab.models import ChatModel\nm = ChatModel('m', '{server.url}')", "m(['slow'])"]
    cells += ["print(m(['go'])[0][0])"]  # only this releases the abandoned request
    client = NotebookClient(new_notebook(cells=[*map(new_code_cell, cells)]), timeout=120, allow_errors=True)
    _, interrupted, resumed = client.execute().cells
    assert interrupted.outputs[0].ename == "KeyboardInterrupt" and resumed.outputs[-1].text.startswith("go ")
    assert interrupted.outputs[0].traceback == ["Interrupted while waiting for openai:m."]
    assert [prompt_of(body) for body in server.requests] == ["slow", "go"]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses before retries, which take no time."""
    waits = []
    monkeypatch.setattr(dispatch, "sleep", waits.append)
    return waits


@pytest.fixture
def fast_clock(monkeypatch):
    monkeypatch.setattr(dispatch, "monotonic", lambda: 200 * time.monotonic())


def test_an_overloaded_server_that_says_200_is_tried_again_with_n(serve):
    server = serve(lambda body: echo(body) if server.requests[1:] else (200, {"error": "overloaded"}))
    model = ChatModel("m", server.url)
    model(["a"], n=3)
    assert [body["n"] for body in server.requests] == [3, 3] and "rejects" not in str(model.notices)


@pytest.mark.parametrize(
    "response, wait",
    [(error(429, "Slow down", {"Retry-After": "0.3"}), 0.3), ((503, "<html>"), 0.5), ((200, None), 0.5)],
)
def test_a_passing_fault_is_retried_visibly_and_not_too_soon(serve, capsys, waits, response, wait):
    server = serve(lambda body: echo(body) if waits else response)
    assert ChatModel("m", server.url)(["a"])[0][0].startswith("a ")
    assert (waits, len(server.requests)) == ([wait], 2) and "Retry 1 of 4" in capsys.readouterr().err


@pytest.mark.parametrize("wait, requests, cause", [("0", 5, "failed 5 times"), ("3600", 1, "3,600 s")])
def test_retries_are_bounded(serve, wait, requests, cause):
    server = serve(lambda _: error(500, "Oops", {"Retry-After": wait}))
    model = ChatModel("m", server.url)
    with pytest.raises(InputError, match=cause):
        model(["a"])
    assert (len(server.requests), model.bill.tokens) == (requests, 0)


def test_a_throttled_run_that_makes_progress_finishes(serve):
    allowed = cycle([False] * 3 + [True])
    server = serve(lambda body: echo(body) if next(allowed) else error(429, "Slow down", {"Retry-After": "1"}))
    assert len(ChatModel("m", server.url, concurrency=5)(list("abcdefghijkl"))) == 12


@pytest.mark.parametrize("hint, retries", [("Please retry in 60.5s.", 1), ("Retry in 0s.", 7), ("Slow down.", 7)])
def test_a_limit_per_minute_is_outlasted(serve, waits, hint, retries):
    server = serve(lambda body: echo(body) if sum(waits) > 60 else (429, [{"error": {"code": 429, "message": hint}}]))
    assert ChatModel("m", server.url)(["a"])[0][0].startswith("a ") and len(waits) == retries


def test_a_limit_that_never_lifts_stops_the_run(serve):
    with pytest.raises(InputError, match="failed 8 times"):
        ChatModel("m", serve(lambda _: error(429, "Slow down")).url)(["a"])


def test_a_silent_server_is_announced(serve, fast_clock):
    told = threading.Event()
    server = serve(lambda body: (told.wait(60), echo(body))[1])
    model = ChatModel("m", server.url, timeout=50_000)
    model.notify = lambda message: (model.notices.append(message), told.set())
    model(["a"])
    assert model.notices[0].startswith(f"Waiting for openai:m at {server.url}") and "after 50000 s" in model.notices[0]


@pytest.mark.parametrize("trickle", [False, True])
def test_a_stalled_server_times_out(serve, request, trickle):
    def spaces():
        while not server.closing.wait(0.01):
            yield " "

    if trickle:
        request.getfixturevalue("fast_clock")
    server = serve(lambda _: (200, spaces()) if trickle else (server.closing.wait(60), None))
    with pytest.raises(InputError, match="Timed out.*TOTLAB_TIMEOUT"):
        ChatModel("m", server.url, timeout=20 if trickle else 0.05)(["a"])
    assert len(server.requests) <= 1


def test_a_hopeless_fault_does_not_wait_for_a_slow_request(serve, fast_clock):
    def script(body):
        if prompt_of(body) == "slow":
            ended.append(server.closing.wait(60))
        return error(402, "Pay up")

    server, ended = serve(script), []
    with pytest.raises(InputError, match="No quota"):
        ChatModel("m", server.url, timeout=50_000)(["slow", "other"])
    assert ended == []


def test_after_an_interrupt_nothing_more_is_sent_and_the_reply_in_flight_is_kept(serve, monkeypatch):
    asked = threading.Event()
    release = threading.Event()
    abandoned = []

    def script(body):
        if len(server.requests) == 1:
            asked.set()
            release.wait(60)
            return completion("first")
        release.set()
        abandoned[0].join(60)
        return completion("second")

    def thread(**how):
        abandoned.append(threading.Thread(**how))
        return abandoned[-1]

    def interrupt(*_):
        asked.wait(60)
        raise KeyboardInterrupt

    server = serve(script)
    model = ChatModel("m", server.url, concurrency=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(dispatch, "Thread", thread)
        patch.setattr(dispatch.RequestQueue, "watch", interrupt)
        model(["a", "b"])
    assert model(["a"]) == ChatModel("m", server.url)(["a"]) == [["first"]]
    assert (len(server.requests), model.bill.tokens) == (2, 30)
