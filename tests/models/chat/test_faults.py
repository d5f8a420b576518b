"""A fault is named for what it is, and stops no more than it must."""

import threading
import time
from email.utils import formatdate
from itertools import cycle

import pytest
from chat_server import completion, echo, error, prompt_of

from totlab import InputError
from totlab.cli import main
from totlab.models import ChatModel
from totlab.models.chat import dispatch
from totlab.models.chat.faults import wait_in


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses before retries, which take no time."""
    waits = []
    monkeypatch.setattr(dispatch, "sleep", waits.append)
    return waits


@pytest.fixture
def fast_clock(monkeypatch):
    monkeypatch.setattr(dispatch, "monotonic", lambda: 200 * time.monotonic())


NOT_ABOUT_N = [
    (error(400, "Could not finish the message because max_tokens or model output limit was reached."), "cut off"),
    (error(400, "The response was filtered", code="content_filter", param="prompt"), "refused"),
    (error(400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy"), "refused"),
    (error(403, "This model requires moderation. Your input was flagged for violence"), "refused"),
    ((200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}] * 3}), "refused"),
]


@pytest.mark.parametrize("response, flaw", NOT_ABOUT_N, ids=range(len(NOT_ABOUT_N)))
def test_one_prompts_fault_is_its_flaw_and_the_batch_goes_on(serve, response, flaw):
    server = serve(lambda body: response if prompt_of(body) == "bad" else echo(body))
    model = ChatModel("m", server.url, concurrency=1)
    bad, good = model(["bad", "good"], n=3)
    assert bad == [""] * 3 and len(set(good)) == 3 and model.usage.flaws == {flaw: 3}
    assert [body["n"] for body in server.requests] == [3, 3]
    [notice] = model.notices
    assert ("TOTLAB_THINKING=off" if flaw == "cut off" else "was refused") in notice


def test_an_overloaded_server_that_says_200_is_tried_again_with_n(serve):
    server = serve(lambda body: echo(body) if server.requests[1:] else (200, {"error": "overloaded"}))
    model = ChatModel("m", server.url)
    model(["a"], n=3)
    assert [body["n"] for body in server.requests] == [3, 3] and "rejects" not in str(model.notices)


@pytest.mark.parametrize(
    "response, words",
    [
        (completion(None, refusal="No."), "; the model refused in 1 reply"),
        (completion("I\u2019m sorry, but I can\u2019t help with that."), "; the model refused in 1 reply"),
        (completion("<think>hm</think>"), "; the model gave only thinking in 1 reply"),
        (completion("x" * 100_001), "; too much text in 1 reply"),
        (completion("I can't help but say 1 + 1"), ""),
    ],
    ids=range(5),
)
def test_a_failure_says_when_the_model_gave_nothing(serve, monkeypatch, capsys, response, words):
    monkeypatch.setenv("OPENAI_BASE_URL", serve(lambda _: response).url)
    assert main(["solve", "4 5 6 10", "--method", "io", "--model", "openai:m"]) == 0
    [verdict] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("not solved")]
    assert words in verdict and (" in 1 reply" in verdict) == bool(words)


@pytest.mark.parametrize(
    "body, wait",
    [
        ('{"message": "Please retry in 36.4s.", "retryDelay": "36s"}', 36.4),
        ('{"retryDelay": "7s"}', 7),
        ("Please try again in 1m2.5s.", 62.5),
        ("Please try again in 20ms.", 0.02),
        ("Please retry after 6 seconds.", 6),
        ("Try again in a moment. Limit: 20 requests", None),
    ],
)
def test_a_wait_in_the_body(body, wait):
    assert wait_in("", body) == pytest.approx(wait)


def test_retry_after_comes_first_in_either_form():
    assert wait_in("2", "Try again in 9s") == 2 and wait_in("soon", "") is None
    assert wait_in(formatdate(time.time() + 1000, usegmt=True), "") == pytest.approx(1000, abs=100)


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
    asked, release, abandoned = threading.Event(), threading.Event(), []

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
        patch.setattr(dispatch.Batch, "watch", interrupt)
        model(["a", "b"])
    assert model(["a"]) == ChatModel("m", server.url)(["a"]) == [["first"]]
    assert (len(server.requests), model.bill.tokens) == (2, 30)
