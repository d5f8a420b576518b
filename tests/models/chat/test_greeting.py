"""Reaching a chat model from a running kernel."""

import os

import pytest
from chat_server import completion, error

from totlab import InputError, load_model, models
from totlab.models import connect

KEY = "hunter2-0123456789abcdef"


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    monkeypatch.setattr(models.loading, "CONNECTIONS", [])


@pytest.fixture
def locked(serve):
    hello = 200, completion("Hello")[1] | {"model": "m-2026"}
    server = serve(lambda _: hello if KEY in server.headers[-1] else error(401, "Who are you?"))
    return server


def test_it_asks_for_the_key_says_who_answered_and_becomes_the_default(locked, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-server")
    monkeypatch.setenv("TOTLAB_RECORD", str(tmp_path / "tape.json"))
    monkeypatch.setattr("getpass.getpass", lambda _: f" {KEY} ")
    assert connect("m", locked.url, thinking="off")(["a"]) == load_model()(["b"]) == [["Hello"]]
    assert capsys.readouterr() == (f"Connected to {locked.url}. m-2026 answered 'Hello'.\n", "")
    assert locked.requests[-1]["reasoning_effort"] == "none" and load_model("pocket").name == "pocket"
    assert "for-another-server" not in str(locked.headers) and KEY not in str(os.environ)
    assert load_model(tmp_path / "tape.json")(["a", "b"]) == [["Hello"]] * 2


def test_an_open_server_needs_no_key_and_is_really_asked_each_time(serve, monkeypatch):
    monkeypatch.delattr("getpass.getpass")
    server = serve()
    assert connect("m", server.url).name == connect("openai:m", server.url).name and len(server.requests) == 2


def nobody_there(_):
    raise EOFError


@pytest.mark.parametrize("ask, cause", [(lambda _: "wrong", "was refused.*Who are you"), (nobody_there, "No API key")])
def test_a_failure_is_an_error_and_connects_nothing(locked, monkeypatch, ask, cause):
    monkeypatch.setattr("getpass.getpass", ask)
    with pytest.raises(InputError, match=cause):
        connect("m", locked.url)
    assert load_model().name == "pocket"
