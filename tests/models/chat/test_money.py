from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from chat_server import completion, echo, perfect

from totlab import InputError, load_model
from totlab.experiment import attempt, compare, estimate, scale
from totlab.methods import cot, io, tot
from totlab.models import PRICES, ChatModel, Model
from totlab.tasks import game24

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


def test_an_estimate_comes_before_a_large_run(serve, capsys):
    server = serve(perfect)
    with pytest.raises(InputError, match="cap"):
        compare({"ToT": tot}, ChatModel("m", server.url, cap_tokens=1, price=(1, 1)), game24.tuning_puzzles())
    assert server.requests == []
    assert "Estimate for 100 puzzles" in (said := capsys.readouterr().err) and "may stop the run" in said


def test_an_estimate_counts_whole_prompts_and_grows_with_the_puzzles():
    few, many = (estimate(io, game24.tuning_puzzles()[:n]) for n in (3, 30))
    assert many.tokens == 10 * few.tokens and few.prompt_tokens > 3 * len(game24.io_prompt((1, 2, 3, 4)).split())


class Paid(Model):
    def write(self, prompts, *_):
        raise AssertionError("money was spent")


def paid(prompts, **_):
    raise AssertionError("money was spent")


def in_a_thread(model, root):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(cot, model, root).result()


HOLDERS = {
    "chat model": lambda chat: lambda _, root: cot(chat, root),
    "partial": lambda chat: lambda _, root: cot(partial(chat, max_tokens=500), root),
    "thread": lambda chat: lambda _, root: in_a_thread(chat, root),
    "experiment": lambda chat: lambda _, root: compare({"cot": cot}, chat, [root.state]),
    "subclass": lambda _: lambda _, root: cot(Paid(), root),
    "function": lambda _: lambda _, root: attempt(cot, paid, root),
    "pocket": lambda _: lambda _, root: cot(load_model("pocket"), root),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_an_estimate_sends_nothing_and_is_true_whichever_model_the_method_holds(serve, holder):
    server = serve(perfect)
    chat = ChatModel("m", server.url)
    assert estimate(HOLDERS[holder](chat), ["4 5 6 10"]) == estimate(cot, ["4 5 6 10"])
    assert server.requests == [] and chat.usage.tokens == 0
    assert attempt(cot, chat, game24.start("4 5 6 10")).solved and len(server.requests) == 1


def test_an_estimate_that_cannot_be_made_says_why(serve):
    server, calls = serve(), []
    chat = ChatModel("m", server.url)
    with pytest.raises(InputError, match="No estimate.*not trained for the query"):
        estimate(lambda *_: chat(["Write a poem."]), ["4 5 6 10"])
    assert server.requests == [] and chat(["Write a poem."])[0][0].startswith("Write")

    def unseen(prompts, n=1, **_):
        calls.append(prompts)
        return [["4 + 5 = 9 (left: 6 9 10)"] * n for _ in prompts]

    with pytest.raises(InputError, match="No estimate.*plain function"):
        estimate(lambda _, root: tot(unseen, root), ["4 5 6 10"] * 3)
    assert len(calls) == 1


def test_an_estimate_within_one_trial_leaves_the_others_their_real_model(serve):
    def thrifty(model, root):
        estimate(io, [root.state])
        return io(model, root)

    server = serve(perfect)
    results = compare({"thrifty": thrifty, "cot": cot}, ChatModel("m", server.url), ["4 5 6 10"])
    assert len(server.requests) == 2 and results["cot"].tokens == 15


def test_the_estimate_before_a_run_counts_a_held_chat_model_and_no_free_one(serve, pocket):
    def forecast(method):
        with pytest.raises(InputError, match="cap"):
            compare({"method": method, "io": io}, model, game24.tuning_puzzles()[:10])
        return model.notices[-1]

    model = ChatModel("m", serve().url, cap_tokens=0)
    assert forecast(lambda _, root: cot(model, root)) == forecast(cot) != forecast(lambda *_: None)
    assert forecast(lambda _, root: cot(pocket, root)) == forecast(lambda *_: None)


def test_lessons_shrink_on_a_remote_model_and_say_so(serve, capsys):
    assert (scale(load_model(), 100, 5), capsys.readouterr().out) == (100, "")
    assert scale(ChatModel("m", serve().url), 100, 5) == 5 and "5 puzzles instead of 100" in capsys.readouterr().out


@pytest.mark.parametrize("reported", [80, 320])
def test_a_server_that_counts_only_one_of_n_choices_is_not_believed(serve, reported):
    payload = completion(*["word " * 80] * 4)[1] | {"usage": {"prompt_tokens": 1, "completion_tokens": reported}}
    model = ChatModel("m", serve(lambda _: (200, payload)).url)
    model(["p"], n=4)
    assert model.bill.completion_tokens == model.usage.completion_tokens == 320
