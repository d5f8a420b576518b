"""What a server counts never passes the cap, however it reports its counts and however it fails."""

import json
import random
from types import SimpleNamespace

import openai
import pytest
from chat_server import completion, echo

from totlab import InputError
from totlab.models import ChatModel, base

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
    assert ChatModel("m", model._server.address, cap_tokens=0)(["a"], n=30) == replies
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
        self.seed, self.spent = seed, []
        self.styles = rng.sample(STYLES, rng.choice([1, 1, 3]))
        self.n, self.faults = rng.choice(["honours", "ignores", "rejects"]), rng.choice([0, 0.1, 0.3])
        self.name = rng.choice(["m", "m", "m", "m@main"])  # the first reply of `transformers serve` is thrown away
        self.template = rng.choice([0, 20, 260])
        self.tickets = iter(range(10**6))

    def __call__(self, messages, extra_body, **_):
        status, body = self.answer(messages[0]["content"], extra_body)
        text = json.dumps(body)
        reply = SimpleNamespace(status_code=status, content=text, text=text, headers={"retry-after": "0"})
        return SimpleNamespace(http_response=reply)

    def answer(self, prompt, parameters):
        rng, limit = random.Random(f"{self.seed} {next(self.tickets)}"), parameters["max_tokens"]
        if self.n == "rejects" and "n" in parameters:
            return 400, {"error": "Invalid request"}
        fault = rng.choice(FREE_FAULTS + PAID_FAULTS) if rng.random() < self.faults else None
        n = parameters.get("n", 1) if self.n == "honours" else 1
        thoughts = [rng.choice([0, limit - 1, limit, rng.randrange(limit)]) for _ in range(n)]
        read, said = self.template + rng.randint(1, len(prompt)), sum(thought < limit for thought in thoughts)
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
    url, stopped, shares = serve().url, 0, []
    client = openai.OpenAI(base_url=url, api_key="none")
    monkeypatch.setattr("openai.OpenAI", lambda **_: client)  # a new client takes longer than a whole mix
    monkeypatch.setattr("totlab.models.chat.client.Store", lambda _: NoStore())
    monkeypatch.setattr("totlab.models.chat.dispatch.sleep", lambda _: None)
    for seed in range(200):
        rng = random.Random(-seed)
        caps = {"cap_tokens": rng.choice([600, 2000, 6000]), "cap_dollars": rng.choice([0.02, 0.05, 9])}
        model = ChatModel("m", url, concurrency=rng.choice([1, 2, 8, 32]), price=(2, 20), **caps)
        provider = model._server._create = Provider(seed)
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
