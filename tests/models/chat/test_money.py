"""Prices and the cap. What a server counts never passes the cap, however it reports and however it fails."""

import json
import random
from types import SimpleNamespace

import openai
import pytest
from chat_server import completion, echo, perfect

from totlab import InputError
from totlab.experiment import compare
from totlab.methods import cot, io
from totlab.models import PRICES, ChatModel, base

PROMPTS = [f"p{i}" for i in range(30)]


def spendthrift(body):
    """Uses every token that it is allowed."""
    status, payload = echo(body)
    return status, payload | {
        "usage": {"prompt_tokens": 50, "completion_tokens": body["max_tokens"] * body.get("n", 1)}
    }


@pytest.mark.parametrize(
    "cap, raised", [({"cap_tokens": 1000}, "cap_tokens"), ({"cap_dollars": 1, "price": (1000, 1000)}, "cap_dollars")]
)
def test_the_cap_counts_requests_in_flight_and_loses_nothing(serve, cap, raised):
    server = serve(spendthrift, latency=0.05)
    model = ChatModel("m", server.url, concurrency=32, **cap)
    with pytest.raises(InputError, match=f"Stopped at the cap.*model.{raised}"):
        model(PROMPTS, max_tokens=100)
    assert (len(server.requests), model.bill.tokens) == (4, 600)
    setattr(model, raised, float("inf"))
    assert len(model(PROMPTS, max_tokens=100)) == len(server.requests) == 30


def test_short_replies_free_the_room_that_was_held_for_them(serve):
    assert len(ChatModel("m", serve().url, cap_tokens=1300)(PROMPTS)) == 30


def test_a_cap_is_on_by_default_and_is_checked_before_sending(serve, monkeypatch):
    server = serve()
    with pytest.raises(InputError, match="cap of 500,000 tokens"):
        ChatModel("m", server.url)(["a"], max_tokens=600_000)
    assert server.requests == []
    ChatModel("m", server.url)(["a"])
    monkeypatch.setenv("TOTLAB_CAP_TOKENS", "0")
    assert ChatModel("m", server.url)(["a"])  # from the cache, which is free
    with pytest.raises(InputError, match="cap of 0 tokens"):
        ChatModel("m", server.url)(["b"])


def test_a_server_that_reports_no_usage_still_counts(serve):
    model = ChatModel("m", serve(lambda _: (200, {"choices": completion("x" * 100)[1]["choices"]})).url)
    model(["y" * 50])
    assert (model.usage.prompt_tokens, model.usage.completion_tokens) == (20, 40)  # a guess
    assert (model.bill.prompt_tokens, model.bill.completion_tokens) == (350, 512)  # the worst case


def test_cost_by_method(serve, monkeypatch):
    url = serve(perfect).url
    assert "price unknown" in repr(compare({"IO": io}, ChatModel("gpt-5.4", url), ["1 2 3 4"]))
    monkeypatch.setenv("TOTLAB_PRICE", "100,400")
    results = compare({"IO": io, "CoT": cot}, ChatModel("gpt-5.4", url), ["1 2 3 4", "4 5 6 10"])
    assert [(r.tokens, r.dollars) for r in results.values()] == [(15, pytest.approx(0.003))] * 2
    assert "$0.0030" in repr(results)


def test_list_prices_apply_on_openais_own_server():
    prices = {"gpt-5.4": (2.5, 15), "gpt-5.4-mini-2026-03-17": (0.75, 4.5), "gpt-6-luna": (0.1, 0.5), "gpt-6": None}
    assert {name: ChatModel(name, api_key="never-sent").price for name in prices} == prices
    assert next(iter(PRICES)) == "gpt-5.5"  # lesson 08's menu opens on it


HIDDEN = {
    "only in the total": ({"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 512}, completion("24")),
    "no usage": (None, completion("24", reasoning_content="hm " * 500)),
    "no usage and no text": (None, completion("", finish="length")),
    "no usage and no sign": (None, completion("24")),
    "counts of 0": ({"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}, completion("24")),
    "only the reply": ({"prompt_tokens": 10, "completion_tokens": 2}, completion("24", reasoning="hm " * 500)),
    "only the reply, cut off": ({"prompt_tokens": 10, "completion_tokens": 2}, completion("24", finish="length")),
}


@pytest.mark.parametrize("style", HIDDEN)
def test_hidden_thinking_is_on_the_bill(serve, style):
    usage, (_, payload) = HIDDEN[style]
    server = serve(lambda _: (200, payload | {"usage": usage}))
    with pytest.raises(InputError, match="cap of 2,000 tokens") as caught:
        ChatModel("m", server.url, cap_tokens=2000)([str(i) for i in range(400)])
    assert 2 <= len(server.requests) <= 3
    assert ("worst case" in str(caught.value)) == (style not in ("only in the total", "only the reply, cut off"))


def test_an_n_far_past_the_cap_is_refused_before_its_samples_are_even_listed(serve, monkeypatch):
    model = ChatModel("m", serve().url)
    replies = model(["a"], n=30)
    assert ChatModel("m", model.server.address, cap_tokens=0)(["a"], n=30) == replies
    monkeypatch.delattr(base, "Request")
    with pytest.raises(InputError, match="cap of 500,000 tokens.*could take 999,9.. more"):
        model(["a"], n=10**6)
    model.cap_tokens, model.price = float("inf"), (1, 10)
    with pytest.raises(InputError, match="cap_dollars"):
        model(["a"], n=10**6)


def test_samples_that_cannot_all_fit_at_their_worst_go_a_few_at_a_time(serve):
    server = serve()
    model = ChatModel("m", server.url, cap_tokens=1500)
    assert len(set(model(["a"], n=8)[0])) == 8 and model.notices == []
    assert max(body.get("n", 1) for body in server.requests) == 2


@pytest.mark.parametrize("read, concurrency, spent", [(260, 8, 1350), (600, 1, 1220)])
def test_a_long_chat_template_is_allowed_for(serve, read, concurrency, spent):
    server = serve(lambda body: (200, echo(body)[1] | {"usage": {"prompt_tokens": read, "completion_tokens": 10}}))
    model = ChatModel("m", server.url, cap_tokens=1600, concurrency=concurrency)
    with pytest.raises(InputError, match="cap"):
        model(list("abcdefgh"), max_tokens=10)
    assert model.bill.tokens == spent


def usage_of(style, read, thought, said):
    plain = {"prompt_tokens": read, "completion_tokens": said}
    total = {"total_tokens": read + thought + said}
    details = {"completion_tokens_details": {"reasoning_tokens": thought}}
    return {
        "within": plain | total | details | {"completion_tokens": thought + said},
        "beside": plain | total | details,
        "in the total": plain | total,
        "total alone": total,
        "prompt alone": {"prompt_tokens": read},
        "no prompt": {"completion_tokens": thought + said},
        "zeros": dict.fromkeys(plain | total, 0),
        "junk": dict.fromkeys(plain, "many"),
        "none": None,
    }[style]


STYLES = ["within", "beside", "in the total", "total alone", "prompt alone", "no prompt", "zeros", "junk", "none"]

FREE_FAULTS = [(429, "Slow down"), (503, "Loading")]

PAID_FAULTS = [(504, "Gateway"), (200, "overloaded"), (400, "content_filter"), (400, "output limit was reached")]


class Provider:
    """Stands in for the client's one call, with no sockets, and keeps the true account of what it did."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.seed = seed
        self.spent = []
        self.styles = rng.sample(STYLES, rng.choice([1, 1, 3]))
        self.n = rng.choice(["honours", "ignores", "rejects"])
        self.faults = rng.choice([0, 0.1, 0.3])
        self.name = rng.choice(["m", "m", "m", "m@main"])  # the first reply of `transformers serve` is thrown away
        self.template = rng.choice([0, 20, 260])
        self.tickets = iter(range(10**6))

    def __call__(self, messages, extra_body, **_):
        status, body = self.answer(messages[0]["content"], extra_body)
        text = json.dumps(body)
        reply = SimpleNamespace(status_code=status, content=text, text=text, headers={"retry-after": "0"})
        reply.history = []
        reply.request = SimpleNamespace(headers={}, url=SimpleNamespace(params={}), content=b"")
        return SimpleNamespace(http_response=reply)

    def answer(self, prompt, parameters):
        rng = random.Random(f"{self.seed} {next(self.tickets)}")
        limit = parameters["max_tokens"]
        if self.n == "rejects" and "n" in parameters:
            return 400, {"error": "Invalid request"}
        fault = rng.choice(FREE_FAULTS + PAID_FAULTS) if rng.random() < self.faults else None
        n = parameters.get("n", 1) if self.n == "honours" else 1
        thoughts = [rng.choice([0, limit - 1, limit, rng.randrange(limit)]) for _ in range(n)]
        read = self.template + rng.randint(1, len(prompt))
        said = sum(thought < limit for thought in thoughts)
        if fault not in FREE_FAULTS:
            self.spent.append((read, sum(thoughts) + said))
        if fault:
            return fault[0], {"error": fault[1]}
        choices = []
        for thought in thoughts:
            message = {"content": "x" if thought < limit else "", "reasoning": rng.choice([None, "hm " * thought])}
            choices.append({"message": message, "finish_reason": "stop" if thought < limit else "length"})
        usage = usage_of(rng.choice(self.styles), read, sum(thoughts), said)
        return 200, {"model": self.name, "choices": choices, "usage": usage}


class NoStore:
    def get(self, keys, author):
        return {}

    def put(self, replies, author):
        pass

    def author(self, *_):
        return ""


def test_random_mixes_of_usage_faults_and_concurrency_never_pass_the_cap(serve, monkeypatch):
    url = serve().url
    stopped = 0
    shares = []
    client = openai.OpenAI(base_url=url, api_key="none")
    monkeypatch.setattr("openai.OpenAI", lambda **_: client)  # a new client takes longer than a whole mix
    monkeypatch.setattr("totlab.models.chat.client.Store", lambda _: NoStore())
    monkeypatch.setattr("totlab.models.chat.dispatch.sleep", lambda _: None)
    for seed in range(200):
        rng = random.Random(-seed)
        caps = {"cap_tokens": rng.choice([600, 2000, 6000]), "cap_dollars": rng.choice([0.02, 0.05, 9])}
        model = ChatModel("m", url, concurrency=rng.choice([1, 2, 8, 32]), price=(2, 20), **caps)
        provider = model.server._create = Provider(seed)
        try:
            model(
                [f"{i} " * rng.randint(1, 40) for i in range(40)],
                rng.choice([1, 2, 5]),
                max_tokens=rng.choice([64, 512]),
            )
        except InputError as error:
            assert "Stopped at the cap" in str(error) or "failed 5 times" in str(error), seed
            stopped += "cap" in str(error)
        read, written = (sum(counts[i] for counts in provider.spent) for i in (0, 1))
        assert read + written <= model.bill.tokens <= model.cap_tokens, seed
        assert model.cost(read, written) <= model.cap_dollars, seed
        shares.append((read + written) / model.cap_tokens)
    assert stopped > 150 and max(shares) > 0.7  # the caps were really tried
