"""Reaching a chat model from a running kernel."""

import os

import openai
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


@pytest.mark.parametrize(
    "response, cause",
    [
        (error(403, "Your account has been flagged and is suspended."), "is suspended"),
        (error(400, "No", code="content_filter"), r"no reply to a greeting \(refused\)"),
        (completion("I can't help with that."), r"no reply to a greeting \(refused\)"),
        (completion(None), r"no reply to a greeting \(empty\)"),
    ],
    ids=range(4),
)
def test_without_a_real_reply_it_is_not_connected(serve, capsys, response, cause):
    with pytest.raises(InputError, match=cause):
        connect("m", serve(lambda _: response).url)
    assert "Connected" not in capsys.readouterr().out and load_model().name == "pocket"


def test_a_model_that_only_thinks_is_kept_so_that_it_can_be_given_room(serve, capsys):
    model = connect("m", serve(lambda _: completion("<think>hm", finish="length")).url)
    printed, notices = capsys.readouterr()
    assert "gave no answer" in printed and "Connected" not in printed and 'model.thinking = "off"' in notices
    assert model.name == "openai:m"


def test_it_passes_on_what_a_gateway_needs(serve):
    server = serve()
    connect("m", server.url, system="Be brief.", extra_body={"top_p": 0.5}, headers={"X-Team": "search"})
    load_model()(["a"])
    assert [(body["messages"][0]["content"], body["top_p"]) for body in server.requests] == [("Be brief.", 0.5)] * 2
    assert all("x-team: search" in headers.lower() for headers in server.headers)


def test_a_client_has_its_own_key_so_none_is_asked_for(locked, monkeypatch):
    monkeypatch.delattr("getpass.getpass")
    with pytest.raises(InputError, match="refused the key of your client"):
        connect("m", client=openai.OpenAI(base_url=locked.url, api_key="wrong"))
    assert connect("m", client=openai.OpenAI(base_url=locked.url, api_key=KEY))(["a"]) == [["Hello"]]
