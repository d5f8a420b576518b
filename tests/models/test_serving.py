"""The server, through the real openai client. The tests must pass with versions 2 and 3 of it."""

import http.client
import json
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from totlab import InputError, Model, attempt, load_model
from totlab.methods import cot
from totlab.models import ChatModel, serve
from totlab.tasks import game24

COT = game24.cot_prompt((4, 5, 6, 10))
GOOD = {"model": "pocket", "messages": [{"role": "user", "content": COT}]}


def client_of(model):
    base_url, api_key, _ = serve(model)
    return openai.OpenAI(base_url=base_url, api_key=api_key, max_retries=0, timeout=60)


@pytest.fixture(scope="module")
def client():
    with client_of(None) as client:
        yield client


def texts(client, **settings):
    return [choice.message.content for choice in client.chat.completions.create(**GOOD | settings).choices]


def post(client, body, headers=None, method="POST", path="/v1/chat/completions"):
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=30)
    connection.request(method, path, body, headers or {})
    with connection.getresponse() as response:
        return response.status, json.load(response)


def test_it_lists_its_model(client):
    assert [model.id for model in client.models.list()] == ["pocket"]


@pytest.mark.parametrize(
    "settings", [{}, {"n": 5}, {"stop": "\n"}, {"stop": ["=", "+"]}, {"n": 9, "temperature": 1.9}, {"max_tokens": 3}]
)
def test_replies_and_usage_are_the_models_own(client, settings):
    model = load_model("pocket")
    [expected] = model([COT], seed=7, **settings)
    response = client.chat.completions.create(**GOOD, seed=7, **settings)
    assert [(choice.index, choice.message.content) for choice in response.choices] == list(enumerate(expected))
    assert response.choices[0].finish_reason == ("length" if "max_tokens" in settings else "stop")
    assert response.usage.prompt_tokens == model.usage.prompt_tokens
    assert response.usage.completion_tokens == model.usage.completion_tokens
    assert response.usage.total_tokens == model.usage.tokens


def test_other_ways_to_say_the_same(client):
    parts = [{"type": "text", "text": COT[:-3]}, {"type": "text", "text": COT[-3:]}]
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": parts}]
    other = texts(client, messages=messages, seed=1, max_completion_tokens=9, n=None, stop=None, top_p=1)
    assert other == texts(client, seed=1, max_tokens=9)


def test_with_no_seed_repeated_calls_differ_unless_the_temperature_is_0(client):
    assert texts(client, n=20) != texts(client, n=20)
    assert len({*texts(client, n=2, temperature=0), *texts(client, temperature=0)}) == 1


def test_concurrent_requests_each_get_their_own_reply(client, pocket):
    with ThreadPoolExecutor(24) as pool:
        replies = list(pool.map(lambda seed: texts(client, seed=seed, max_tokens=12), range(24)))
    assert replies == [pocket([COT], seed=seed, max_tokens=12)[0] for seed in range(24)]


def test_requests_to_a_paid_model_overlap():
    class Together(Model):
        paid = True
        barrier = threading.Barrier(3, timeout=30)

        def write(self, prompts, *_):
            self.barrier.wait()
            return ["met"]

    with client_of(Together()) as client, ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: texts(client, model="Together"), range(3))) == [["met"]] * 3


def test_a_function_is_served_and_its_failure_is_an_error():
    def halve(prompts, n=1, **_):
        return [[str(12 // int(prompt))] * n for prompt in prompts]

    with client_of(halve) as client:
        with pytest.raises(openai.InternalServerError, match="ZeroDivisionError"):
            texts(client, model="halve", messages=[{"role": "user", "content": "0"}])
        assert texts(client, model="halve", messages=[{"role": "user", "content": "2"}], n=2) == ["6", "6"]


def test_a_trial_through_the_server_is_charged_once(client):
    model = ChatModel("pocket", str(client.base_url))
    assert attempt(cot, model, game24.start("4 5 6 10")).usage.tokens == model.bill.tokens > 0


@pytest.mark.parametrize(
    "change, status, cause",
    [
        ({"messages": [{"role": "user", "content": "Write a poem. \ud55c"}]}, 400, "not trained for"),
        ({"messages": [{"role": "user", "content": "Numbers: 1 2 3 999\nSteps:"}]}, 400, "no token for '999'"),
        ({"messages": [{"role": "user", "content": "x" * 20_000_000}]}, 413, "at most 1,000,000 bytes"),
        ({"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}, 400, "list of texts"),
        ({"messages": []}, 400, "list of texts"),
        ({"model": "gpt"}, 404, "only 'pocket'"),
        ({"n": 10**9}, 400, "n must be a whole number from 1 to 128"),
        ({"max_tokens": 0}, 400, "max_tokens"),
        ({"temperature": "hot"}, 400, "temperature"),
        ({"seed": 0.5}, 400, "seed"),
        ({"stop": [1]}, 400, "stop"),
        ({"stream": True}, 400, "does not stream"),
    ],
    ids=range(12),
)
def test_a_bad_request_gets_an_error_and_the_server_goes_on(client, change, status, cause):
    with pytest.raises(openai.APIStatusError, match=cause) as caught:
        texts(client, **change)
    assert (caught.value.status_code, caught.value.type) == (status, "invalid_request_error")
    assert texts(client, max_tokens=1)


@pytest.mark.parametrize(
    "sent, status",
    [
        ({"body": b'{"model": "poc'}, 400),
        ({"body": b"\xff\xfe\xfd"}, 400),
        ({"body": b"[" * 500_000}, 400),
        ({"body": b"[]"}, 400),
        ({"body": None, "headers": {"Content-Length": "-1"}}, 411),
        ({"body": None, "headers": {"Content-Length": "9" * 5000}}, 413),
        ({"body": json.dumps(GOOD), "headers": {"Origin": "http://127.0.0.1"}}, 403),
        ({"body": json.dumps(GOOD), "path": "/chat/completions"}, 404),
        ({"body": None, "method": "GET", "path": "/"}, 404),
        ({"body": None, "method": "DELETE"}, 501),
    ],
    ids=range(10),
)
def test_what_the_client_would_never_send_gets_an_error_too(client, sent, status):
    answered, payload = post(client, **sent)
    assert answered == status and payload["error"].keys() == {"message", "type", "param", "code"}


def test_any_json_in_any_field_is_answered_or_refused(client):
    rng = random.Random(0)
    values = [None, True, -1, 2, 0.5, 10**400, float("nan"), "", "\ud800", [], [None], [[]], {}, [{"content": 1}]]
    for _ in range(150):
        fields = rng.sample(["messages", "n", "stop", "temperature", "max_tokens", "seed", "stream"], 2)
        request = GOOD | {"max_tokens": 1} | {field: rng.choice(values) for field in fields}
        status, payload = post(client, json.dumps(request))
        assert (status, "choices" in payload) in [(200, True), (400, False)], request


def test_a_port_that_cannot_be_used_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port in (taken.getsockname()[1], 70_000):
            with pytest.raises(InputError, match=f"Cannot listen on port {port}.*another port"):
                serve("pocket", port)
