"""What a run will cost, found with nothing sent."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from chat_server import perfect

from totlab import InputError, load_model
from totlab.experiment import attempt, compare, estimate, scale
from totlab.methods import cot, io, tot
from totlab.models import ChatModel, Model
from totlab.tasks import game24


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


def with_its_own_model(holder, chat, _, root):
    """A method that does not use the model that it is given."""
    match holder:
        case "chat model":
            return cot(chat, root)
        case "partial":
            return cot(partial(chat, max_tokens=500), root)
        case "thread":
            return in_a_thread(chat, root)
        case "experiment":
            return compare({"cot": cot}, chat, [root.state])
        case "subclass":
            return cot(Paid(), root)
        case "function":
            return attempt(cot, paid, root)
    return cot(load_model(holder), root)


@pytest.mark.parametrize("holder", ["chat model", "partial", "thread", "experiment", "subclass", "function", "pocket"])
def test_an_estimate_sends_nothing_and_is_true_whichever_model_the_method_holds(serve, holder):
    server = serve(perfect)
    chat = ChatModel("m", server.url)
    assert estimate(partial(with_its_own_model, holder, chat), ["4 5 6 10"]) == estimate(cot, ["4 5 6 10"])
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
