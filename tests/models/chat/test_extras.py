"""A system prompt and extra fields are sent, and count in the cache's key and in the cap."""

import pytest
from chat_server import echo, error

from totlab import InputError
from totlab.models import ChatModel


def test_they_are_sent_and_the_users_field_wins(serve):
    server = serve()
    ChatModel("m", server.url, thinking="off", system="Be brief.", extra_body={"reasoning_effort": "low"})(["a"])
    [body] = server.requests
    assert body["messages"] == [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "a"}]
    assert body["reasoning_effort"] == "low"


def test_each_has_its_own_replies_on_disk_and_headers_do_not_count(serve):
    server = serve()
    different = [{}, {"system": "a"}, {"system": "b"}, {"extra_body": {"x": 1, "y": 2}}, {"extra_body": {"x": 2}}]
    same = [{"system": "", "extra_body": {}}, {"extra_body": {"y": 2, "x": 1}}, {"headers": {"X-Token": "new"}}]
    replies = [ChatModel("m", server.url, **settings)(["a"])[0][0] for settings in different + same]
    assert len(set(replies)) == len(server.requests) == len(different)


def test_a_change_to_a_running_model_takes_effect(serve):
    server = serve()
    model = ChatModel("m", server.url)
    plain = model(["a"])
    model.system = "Be brief."
    brief = model(["a"])
    model.extra_body["top_p"] = 0.5
    assert plain != brief != model(["a"]) and server.requests[-1]["top_p"] == 0.5
    model.system = model.extra_body = None
    assert model(["a"]) == plain and len(server.requests) == 3


@pytest.mark.parametrize("settings", [{"system": "x" * 2000}, {"extra_body": {"documents": ["x" * 2000]}}])
def test_they_count_in_the_worst_case(serve, settings):
    server = serve(lambda body: (200, echo(body)[1] | {"usage": None}))
    model = ChatModel("m", server.url, cap_tokens=4000, **settings)
    with pytest.raises(InputError, match="Stopped at the cap"):
        model(["a", "b"], max_tokens=1)
    assert len(server.requests) == 1 and model.bill.prompt_tokens > 2300


def test_a_rejected_field_stops_the_run_and_nothing_else_is_blamed(serve):
    server = serve(lambda _: error(400, "unknown field `top_k`, expected one of `n`, `seed`, `max_tokens`"))
    model = ChatModel("m", server.url, extra_body={"top_k": 5})
    with pytest.raises(InputError, match="rejects top_k, which is in extra_body"):
        model(["a"], n=2)
    assert len(server.requests) == 1 and model.notices == []


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"system": ["a"]}, "system must be a string"),
        ({"extra_body": "top_p=1"}, "must be a dict"),
        ({"extra_body": {"x": {1, 2}}}, "that JSON can hold"),
        ({"extra_body": {"x": float("nan")}}, "that JSON can hold"),
        ({"extra_body": {"n": 9, "max_tokens": 10**6}}, "may not set max_tokens, n,"),
    ],
)
def test_bad_ones_are_refused_at_once(serve, settings, cause):
    with pytest.raises(InputError, match=cause):
        ChatModel("m", serve().url, **settings)
