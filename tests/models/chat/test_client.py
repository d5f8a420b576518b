"""ChatModel against loopback servers that behave, and misbehave, as real ones do."""

import json
import os
import subprocess
import sys

import pytest
from chat_server import completion, hopeless, perfect, without_n

from totlab import InputError
from totlab.cli import main
from totlab.experiment import attempt
from totlab.methods import bfs, cot, cot_sc, io, tot
from totlab.models import ChatModel
from totlab.tasks import game24
from totlab.viz import explore


def test_a_reasoning_model_can_be_given_room(serve, monkeypatch):
    url = serve(lambda body: completion("yes") if body["max_tokens"] == 2512 else completion("", finish="length")).url
    model = ChatModel("m", url)
    assert model(["a"]) == [[""]] and "TOTLAB_THINKING_TOKENS" in model.notices[0]
    monkeypatch.setenv("TOTLAB_THINKING_TOKENS", "2000")
    assert ChatModel("m", url)(["a"]) == [["yes"]]


def test_at_temperature_0_one_sample_is_bought(serve):
    server = serve()
    assert len(set(ChatModel("m", server.url)(["a"], n=4, temperature=0)[0])) == 1
    assert [body.get("n") for body in server.requests] == [None]


@pytest.mark.parametrize(
    "ask, reply, invention",
    [
        (game24.io_prompt, "(10 - 4) * 5 - 6", "Numbers: 1 2 3 4\nAnswer: 1 * 2 * 3 * 4"),
        (game24.io_prompt, "Sure.\n\nNumbers: 4 5 6 10\nAnswer: (10 - 4) * 5 - 6", "Numbers: 1 1 1 1\nAnswer: no"),
        (game24.cot_prompt, "10 - 4 = 6\n\nNumbers: 5 6 6\n5 * 6 = 30", "Numbers: 1 2 3 4\nSteps:"),
        (game24.value_prompt, "sure", "Numbers: 1 1\nCan they make 24?\nimpossible"),
    ],
)
def test_a_reply_that_runs_on_into_examples_of_its_own_is_cut(serve, ask, reply, invention):
    model = ChatModel("m", serve(lambda _: completion(f"{reply}\n\n{invention}")).url)
    assert model([ask((4, 5, 6, 10))]) == [[reply]]


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"name": " "}, "Name the model"),
        ({"base_url": "localhost:11434"}, "must look like"),
        ({"base_url": "http://localhost:port"}, "must look like"),
        ({"api_key": "a key"}, "Copy it again"),
        ({"concurrency": 0}, "concurrency"),
        ({"cap_tokens": "lots"}, "TOTLAB_CAP_TOKENS"),
        ({"cap_dollars": float("nan")}, "TOTLAB_CAP_DOLLARS"),
        ({"thinking": "hard"}, "TOTLAB_THINKING.*off, on, minimal"),
        ({"thinking_tokens": -1}, "TOTLAB_THINKING_TOKENS"),
        ({"price": (1,)}, "TOTLAB_PRICE"),
    ],
)
def test_bad_settings(serve, settings, cause):
    with pytest.raises(InputError, match=cause):
        ChatModel(**{"name": "m", "base_url": serve().url, **settings})


@pytest.mark.parametrize("script", [perfect, hopeless])
def test_every_method_copes_with_chatty_and_with_useless_replies(serve, script):
    model = ChatModel("m", serve(script).url)
    for method in (io, cot, cot_sc, tot, lambda *args: tot(*args, generator="sample", evaluator="vote")):
        assert attempt(method, model, game24.start("4 5 6 10")).solved == (script is perfect)


@pytest.mark.slow
def test_a_korean_reply_reaches_an_ascii_terminal(serve):
    settings = {"OPENAI_BASE_URL": serve(lambda _: completion("답")).url, "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "totlab", "solve", "4 5 6 10", "--method", "io", "--model", "openai:m"]
    assert subprocess.check_output(command, env=os.environ | settings).startswith(b"\\ub2f5")


def test_the_command_line_and_the_explorer(serve, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", serve(without_n(perfect)).url)
    monkeypatch.setenv("TOTLAB_MODEL", "openai:m")
    assert main(["solve", "4 5 6 10", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["solved"], result["dollars"], result["model"]) == (True, None, "openai:m")
    message = explore(bfs, puzzle="1 2 3 4").message.value
    assert "(price unknown)" in message and "ignores n" in message


def test_the_variable_and_the_room(serve, monkeypatch):
    server = serve()
    monkeypatch.setenv("TOTLAB_THINKING", " High")
    for settings in [{}, {"thinking": False}, {"thinking": ""}, {"thinking_tokens": 7}]:
        ChatModel("m", server.url, **settings)(["a"], max_tokens=1)
    sent = [(body.get("reasoning_effort"), body["max_tokens"]) for body in server.requests]
    assert sent == [("high", 8001), ("none", 1), (None, 1), ("high", 8)]
