"""ChatModel against loopback servers that behave, and misbehave, as real ones do."""

import json
import os
import socket
import subprocess
import sys
import threading
import traceback
from functools import partial

import pytest
from chat_server import completion, echo, error, hopeless, perfect, prompt_of, without_n
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from totlab import InputError, load_model
from totlab.cli import main
from totlab.experiment import attempt, compare
from totlab.methods import bfs, cot, cot_sc, io, tot
from totlab.models import ChatModel, save_recording
from totlab.tasks import game24
from totlab.viz import explore

KEY = "hunter2-0123456789abcdef"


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


FATAL = [
    (error(401, f"Incorrect API key provided: {KEY}, or sk-ab***cd", code="invalid_api_key"), "key was refused"),
    ((400, [{"error": {"message": "API key not valid."}}]), "key was refused"),
    (error(404, "The model `m` does not exist", code="model_not_found"), "Unknown model"),
    ((404, {"error": "model 'm' not found, try pulling it first"}), "Unknown model"),
    (error(400, "m is not a valid model ID"), "Unknown model"),
    (error(429, "You exceeded your quota", type="insufficient_quota", code="anything"), "No quota"),
    (error(402, "Pay up"), "No quota"),
    (error(200, "Pay up", code=402), "No quota"),
    (error(200, "The provider fell over"), "The provider fell over"),
    (error(400, "The prompt is too long"), "The prompt is too long"),
    ((200, "<!DOCTYPE html><html>Sign in</html>", {"Content-Type": "text/html"}), "gives HTML.*ends in /v1"),
    ((200, {"error": "Unexpected endpoint or method. (POST /chat/completions). Returning 200 anyway"}), "lacks /v1"),
    (error(400, "max_tokens is too large: 512. This model supports at most 256"), "token limit.*too large"),
    (error(400, "'max_tokens' or 'max_completion_tokens' is too large: 512"), "token limit.*too large"),
    (error(429, "Please retry in 36s", details=[{"quotaId": "RequestsPerDayPerProject"}]), "Today's quota"),
    ((200, {"choices": [{"finish_reason": "error", "error": {"message": "It broke"}}]}), "an error.*It broke"),
    (error(403, "Not available in your region"), "^The server forbids this request.*403: Not available in your region"),
    (error(403, "This API key may not use that"), "^The server forbids this request.*may not use that"),
    ((403, "<html><style>a {}</style><h1>Blocked</h1></html>"), "^The server forbids.*web page: Blocked$"),
    (error(400, "Provider returned error", metadata={"raw": f"{KEY} is banned"}), r"error \[key\] is banned"),
    ((404, {"detail": "Not Found"}), "ends in /v1"),
    ((200, '{"choices": [{"mess'), "not a chat reply"),
    ((200, {"choices": []}), "not a chat reply"),
    ((200, {"choices": [7]}), "not a chat reply"),
]


@pytest.mark.parametrize("response, cause", FATAL, ids=range(len(FATAL)))
def test_a_hopeless_fault_stops_at_once_with_its_cause(serve, capsys, response, cause):
    server = serve(lambda _: response)
    model = ChatModel("m", server.url, KEY, concurrency=2)
    with pytest.raises(InputError, match=cause) as caught:
        model([str(i) for i in range(50)])
    assert len(server.requests) <= 2 and model.notices == []
    shown = "".join([*traceback.format_exception(caught.value), *capsys.readouterr(), repr(model), repr(vars(model))])
    assert KEY not in shown and "sk-ab" not in shown


def test_no_key(serve, capsys):
    assert main(["solve", "4 5 6 10", "--model", "openai:m"]) == 2
    assert "No API key. Set OPENAI_API_KEY" in capsys.readouterr().err
    with pytest.raises(InputError, match="No API key, and this server wants one"):
        ChatModel("m", serve(lambda _: error(401, "no")).url)(["a"])


def test_a_wrong_address_is_named_as_it_was_given(serve, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        silent, missing = f"http://127.0.0.1:{unused.getsockname()[1]}/v1", serve(lambda _: (404, "Not found")).url
        for url, cause in [(silent, "Is the server running"), (missing, "No chat API"), ("nonsense", "must look like")]:
            monkeypatch.setenv("OPENAI_BASE_URL", url)
            with pytest.raises(InputError, match=f"{cause}.*OPENAI_BASE_URL"):
                ChatModel("m")(["a"])
            with pytest.raises(InputError, match=f"{cause}.*the address") as caught:
                ChatModel("m", url)(["a"])
            assert "OPENAI_BASE_URL" not in str(caught.value)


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


def test_n_is_not_blamed_for_another_fault(serve):
    server = serve(lambda body: error(400, "Too long") if prompt_of(body) == "long" else echo(body))
    model = ChatModel("m", server.url)
    with pytest.raises(InputError, match="Too long"):
        model(["long"], n=3)
    model(["short"], n=3)
    assert server.requests[-1]["n"] == 3 and model.notices == []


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


@pytest.mark.parametrize("script", [perfect, hopeless])
def test_every_method_copes_with_chatty_and_with_useless_replies(serve, script):
    model = ChatModel("m", serve(script).url)
    for method in (io, cot, cot_sc, tot, lambda *args: tot(*args, generator="sample", evaluator="vote")):
        assert attempt(method, model, game24.start("4 5 6 10")).solved == (script is perfect)


def test_the_environments_credentials_go_only_to_the_environments_server(serve, monkeypatch):
    ours, theirs = serve(), serve()
    secrets = {"API_KEY": KEY, "ORG_ID": "org-x1", "PROJECT_ID": "proj-x2", "ADMIN_KEY": "admin-x3"}
    custom = "X-Secret: custom-x4\nauthorization: custom-x4"
    for name, value in (secrets | {"BASE_URL": ours.url, "CUSTOM_HEADERS": custom}).items():
        monkeypatch.setenv(f"OPENAI_{name}", value)
    load_model("openai:m")(["a"])
    ChatModel("m", theirs.url)(["a"])
    ChatModel("m", theirs.url, "their-own-key")(["b"])
    monkeypatch.delenv("OPENAI_CUSTOM_HEADERS")
    load_model("openai:m")(["b"])
    assert KEY in ours.headers[1] and "org-x1" in ours.headers[0] and "their-own-key" in theirs.headers[1]
    assert [secret for secret in [*secrets.values(), "custom-x4"] if secret in "".join(theirs.headers)] == []


@pytest.mark.parametrize("key", ["anything", "not-needed", "Whatever", "EMPTY", "12345678", "x"])
def test_a_placeholder_key_leaves_replies_alone(serve, key):
    assert ChatModel("m", serve(lambda _: completion(f"She said {key}.")).url, key)(["a"]) == [[f"She said {key}."]]


def test_the_key_is_never_stored_even_if_the_server_repeats_it(serve, cache, tmp_path):
    model = ChatModel("m", serve(lambda _: completion(f"Your key is {KEY}")).url, KEY)
    assert model(["a"]) == [["Your key is [key]"]]
    save_recording(model, tmp_path / "r.json")
    stored = b"".join(path.read_bytes() for path in [tmp_path / "r.json", *cache.parent.iterdir()])
    assert b"Your key is" in stored and KEY.encode() not in stored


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


def test_the_variable_and_the_room(serve, monkeypatch):
    server = serve()
    monkeypatch.setenv("TOTLAB_THINKING", " High")
    for settings in [{}, {"thinking": False}, {"thinking": ""}, {"thinking_tokens": 7}]:
        ChatModel("m", server.url, **settings)(["a"], max_tokens=1)
    sent = [(body.get("reasoning_effort"), body["max_tokens"]) for body in server.requests]
    assert sent == [("high", 8001), ("none", 1), (None, 1), ("high", 8)]


def test_room_given_to_a_running_model_takes_effect(serve):
    model = ChatModel("m", serve(thinker("reasoning_effort", "")).url)
    assert model(["a"]) == [[""]]
    model.thinking_tokens = 2000
    assert model(["a"]) == [["slow"]]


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
