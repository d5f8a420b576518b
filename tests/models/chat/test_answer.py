"""Reading what a server answers: its text, its flaws and its counts."""

from functools import partial

import pytest
from chat_server import completion, perfect, prompt_of

from totlab.cli import main
from totlab.experiment import compare
from totlab.methods import tot
from totlab.models import ChatModel


@pytest.mark.parametrize(
    "content, reply",
    [
        ("<think>a\nb</think>\n\nyes\nno", "yes"),
        ("a\nb</think>yes", "yes"),
        ("<think>never ends", ""),
        ([{"type": "text", "text": "yes END no"}], "yes "),
        ("\ud800예", "?예"),
    ],
    ids=range(5),
)
def test_thinking_is_removed_before_stops_apply(serve, content, reply):
    assert ChatModel("m", serve(lambda _: completion(content)).url)(["a"], stop=["\n", "END"]) == [[reply]]


@pytest.mark.parametrize(
    "response, flaw",
    [
        (completion(None), "empty"),
        (completion(None, refusal="No."), "refused"),
        (completion("", finish="content_filter"), "refused"),
        (completion("Let me", finish="length"), "cut off"),
        (completion(None, finish="length"), "cut off"),
    ],
)
def test_flawed_replies_are_counted_and_the_search_goes_on(serve, response, flaw):
    url = serve(lambda body: response if prompt_of(body).endswith("24?") else perfect(body)).url
    results = compare({"ToT": partial(tot, breadth=1)}, ChatModel("m", url), ["4 5 6 10"])
    [trial] = results["ToT"].trials
    verdicts = 3 * sum(node.value is not None for node in trial.root.walk())
    assert trial.best.depth == 3 and trial.usage.flaws == {flaw: verdicts} and trial.root.unreadable == verdicts
    assert f"{verdicts} {flaw}" in repr(results)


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


@pytest.mark.parametrize("reported", [80, 320])
def test_a_server_that_counts_only_one_of_n_choices_is_not_believed(serve, reported):
    payload = completion(*["word " * 80] * 4)[1] | {"usage": {"prompt_tokens": 1, "completion_tokens": reported}}
    model = ChatModel("m", serve(lambda _: (200, payload)).url)
    model(["p"], n=4)
    assert model.bill.completion_tokens == model.usage.completion_tokens == 320
