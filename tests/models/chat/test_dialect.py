"""Servers that reject or ignore a parameter."""

import json

import pytest
from chat_server import completion, echo, error, prompt_of, without_n

from totlab import InputError
from totlab.models import ChatModel


def rejecting(name, *fault, **details):
    return lambda body: error(*fault, **details) if name in body else echo(body)


def transformers_serve(body):
    """Ignores n, and decodes greedily unless told otherwise."""
    status, payload = without_n(echo)(body if "generation_config" in body else {**body, "seed": 0})
    return status, {**payload, "model": "m@main"}


SERVERS = {
    "honours n": (echo, 0),
    "ignores n": (without_n(echo), 1),
    "openai": (rejecting("n", 400, "Unsupported parameter", param="n"), 1),
    "llama.cpp": (rejecting("n", 400, "n_cmpl cannot be greater than the number of slots, please increase -np"), 1),
    "gemini": (rejecting("n", 400, "Multiple candidates is not enabled for this model"), 1),
    "vague": (rejecting("n", 400, "Invalid request"), 1),
    "no temperature": (rejecting("temperature", 400, "'temperature' does not support 0.7 with this model."), 1),
    "transformers": (transformers_serve, 2),
    "no stop": (rejecting("stop", 400, "Unsupported parameter: 'stop'"), 0),
}


@pytest.mark.parametrize("kind", SERVERS)
def test_always_n_different_samples_and_one_notice_a_change(serve, capsys, kind):
    script, notices = SERVERS[kind]
    server = serve(script)
    model = ChatModel("m", server.url)
    replies = model(["a", "b", "a"], n=5, stop="\n")
    assert [len(set(row)) for row in replies] == [5, 5, 5] and replies[0] == replies[2]
    assert all(reply.startswith(prompt) for prompt, row in zip("aba", replies) for reply in row)
    assert model(["a"], n=7, stop="\n")[0][:5] == replies[0]
    before = len(server.requests)
    model(["c"], n=3)
    assert len(server.requests) - before in (1, 3) and None not in server.requests[-1].values()
    assert capsys.readouterr().err.count("totlab: ") == len(model.notices) == notices


def test_several_rejections_in_turn_and_the_limit_survives(serve):
    def fussy(body):
        if "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return next((error(400, f"Unsupported: '{p}'") for p in ("n", "temperature", "seed") if p in body), echo(body))

    server = serve(fussy)
    model = ChatModel("m", server.url)
    assert len(set(model(["a"], n=3, max_tokens=33)[0])) == 3 and len(model.notices) == 4
    assert server.requests[0]["max_tokens"] == server.requests[-1]["max_completion_tokens"] == 33


def test_n_is_not_blamed_for_another_fault(serve):
    server = serve(lambda body: error(400, "Too long") if prompt_of(body) == "long" else echo(body))
    model = ChatModel("m", server.url)
    with pytest.raises(InputError, match="Too long"):
        model(["long"], n=3)
    model(["short"], n=3)
    assert server.requests[-1]["n"] == 3 and model.notices == []


def thinker(takes, complaint):
    """Thinks for 1,000 tokens unless told not to in its own way. It complains of the other way, or ignores it."""
    other = "reasoning_effort" if takes == "chat_template_kwargs" else "chat_template_kwargs"

    def script(body):
        if complaint and other in body:
            return error(400, complaint.format(other))
        n = body.get("n", 1)
        if body.get(takes) in ("none", {"enable_thinking": False}):
            return completion(*["quick"] * n)
        if body["max_tokens"] < 1000:
            return completion(*["<think>hm"] * n, finish="length")
        return completion(*["<think>hm</think>slow"] * n)

    return script


@pytest.mark.parametrize("complaint", ["", "unknown field `{}`, expected one of `n`, `seed`, `max_tokens`", "Bad"])
@pytest.mark.parametrize("takes", ["reasoning_effort", "chat_template_kwargs"])
def test_thinking_is_turned_off_and_on_in_whichever_way_the_server_takes(serve, takes, complaint):
    server = serve(thinker(takes, complaint))
    model = ChatModel("m", server.url)
    assert model(["a"], n=2) == [["", ""]] and 'model.thinking = "off"' in model.notices.pop()
    assert server.requests[0].keys() == {"model", "messages", "max_tokens", "temperature", "n"}
    model.thinking = "off"
    assert model(["a"], n=2) == [["quick"] * 2]
    model.thinking = "low"
    assert model(["a"], n=2) == [["slow"] * 2]
    assert server.requests[-1][takes] in ("low", {"enable_thinking": True}) and "rejects n" not in str(model.notices)
    assert len(model.notices) == bool(complaint) and takes not in str(model.notices)


def test_a_setting_that_has_no_effect_is_announced(serve):
    deaf = ChatModel("m", serve(lambda _: completion("<think>hm</think>a")).url, thinking="off")
    deaf(["a"])
    assert "still thinks" in deaf.notices[0]

    def strict(body):
        unknown = [name for name in ("chat_template_kwargs", "reasoning_effort", "thinking") if name in body]
        return error(400, f"Unknown parameter: '{unknown[0]}'.") if unknown else echo(body)

    plain = ChatModel("m", serve(strict).url, thinking="off")
    plain(["a"])
    assert "has no effect" in plain.notices[-1]


def test_one_rejected_effort_leaves_the_others(serve):
    complaint = error(400, "Unsupported value: 'none'", param="reasoning_effort")
    server = serve(lambda body: complaint if body.get("reasoning_effort") == "none" else echo(body))
    model = ChatModel("m", server.url, thinking="off")
    model(["a"])
    model.thinking = "low"
    model(["a"])
    assert [body.get("reasoning_effort") for body in server.requests] == ["none", None, "low"]
    assert [body["thinking"]["type"] for body in server.requests] == ["disabled", "disabled", "enabled"]  # DeepSeek's


def test_a_complaint_that_openrouter_passes_on_is_understood(serve):
    raw = json.dumps({"error": {"message": "Unsupported parameter", "param": "temperature"}})
    model = ChatModel("m", serve(rejecting("temperature", 400, "Provider returned error", metadata={"raw": raw})).url)
    assert model(["a"])[0][0].startswith("a ") and "rejects temperature" in model.notices[0]


def test_room_given_to_a_running_model_takes_effect(serve):
    model = ChatModel("m", serve(thinker("reasoning_effort", "")).url)
    assert model(["a"]) == [[""]]
    model.thinking_tokens = 2000
    assert model(["a"]) == [["slow"]]
