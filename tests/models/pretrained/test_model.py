"""The calls of an hf: model, on tiny random networks."""

import json
import math

import numpy as np
import pytest
from tiny_models import PROMPTS, needs_pretrained, random_model

from totlab import InputError, load_model
from totlab.models import begun, save_recording
from totlab.thinking import is_cut_off

pytestmark = needs_pretrained


@pytest.fixture(scope="module")
def name(tmp_path_factory):
    return random_model(tmp_path_factory.mktemp("model"))


def test_a_stop_ends_the_writing_and_a_begun_reply_goes_on(name):
    model = load_model(name)
    [[whole]] = model(PROMPTS[:1], temperature=0, max_tokens=20)
    [[stopped]] = model(PROMPTS[:1], temperature=0, max_tokens=20, stop=whole[8:11])
    assert is_cut_off(whole) and not is_cut_off(stopped)
    assert stopped == whole.split(whole[8:11])[0]
    assert model.usage.completion_tokens == 20 + len(stopped) + 3
    assert model([begun(PROMPTS[0], whole[:7])], temperature=0, max_tokens=13) == [[whole[7:]]]


def test_a_trace_is_the_same_whether_the_reply_was_kept_or_not(name):
    model = load_model(name)
    [[reply], _] = model(PROMPTS[:2], temperature=0, max_tokens=20)
    kept = model.trace(PROMPTS[0], reply)
    read = load_model(name).trace(PROMPTS[0], reply)
    assert kept.tokens == read.tokens == list(reply)
    assert np.allclose(kept.log_probabilities, read.log_probabilities, atol=1e-3)
    assert np.allclose(kept.states, read.states, atol=1e-2)


def test_a_trace_gives_the_states_of_the_layer_that_is_set(name):
    model = load_model(name)
    model.trace(PROMPTS[0], "five")
    model.layer = 0  # the embeddings
    embeddings = model.network.get_input_embeddings().weight[model.tokenizer.encode("five")]
    assert np.allclose(model.trace(PROMPTS[0], "five").states, embeddings)


def test_traces_odds_and_probabilities_agree(name):
    model = load_model(name)
    [[reply]] = model(PROMPTS[:1], max_tokens=9, temperature=0.3)
    odds = model.odds(PROMPTS[0])
    assert sum(odds.values()) == pytest.approx(1)
    assert list(odds.values()) == sorted(odds.values(), reverse=True)
    expected = pytest.approx(math.exp(model.trace(PROMPTS[0], reply).log_probabilities[0]), rel=1e-3)
    assert odds[reply[0]] == expected
    assert model.probability(PROMPTS[:1], reply[0]) == [expected]


def test_samples_follow_the_odds(name):
    model = load_model(name)
    token, chance = next(iter(model.odds(PROMPTS[0], 0.7).items()))
    [replies] = model(PROMPTS[:1], n=600, max_tokens=1)
    assert replies.count(token) / 600 == pytest.approx(chance, abs=0.06)


def test_eight_bits_stay_close(name):
    exact = load_model(name).trace(PROMPTS[0], "It is five.")
    rounded = load_model(name.replace("hf:", "hf-int8:")).trace(PROMPTS[0], "It is five.")
    assert 0.98 < np.corrcoef(exact.states.ravel(), rounded.states.ravel())[0, 1] < 0.999999


def test_eight_bits_leave_the_users_number_of_threads_as_it_was(name):
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(3)
    load_model(name.replace("hf:", "hf-int8:"))(PROMPTS[:1], max_tokens=2)
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert after == 3


def test_an_interrupt_keeps_finished_replies_and_spoils_nothing(name, tmp_path, monkeypatch):
    model = load_model(name)
    model.memory = 1  # one sample at a time
    passes = []

    def interrupt(*_):
        passes.append(1)
        if len(passes) == 12:  # in the third reply, half way up the network
            raise KeyboardInterrupt

    model.network.model.layers[2].register_forward_hook(interrupt)
    with pytest.raises(KeyboardInterrupt):
        model(PROMPTS, temperature=0, max_tokens=5)
    again = load_model(name)
    again(PROMPTS[::3], temperature=0, max_tokens=5)
    assert again.usage.cached_replies == 2
    resumed = model(PROMPTS, temperature=0, max_tokens=5)
    monkeypatch.setenv("TOTLAB_CACHE_DIR", str(tmp_path / "other"))
    assert resumed == load_model(name)(PROMPTS, temperature=0, max_tokens=5)


def test_replies_and_scores_are_cached_and_recorded(name, tmp_path):
    texts = ["a red hat", "a red car", "시를 써", "a", ""]
    model = load_model(name)
    replies = model(PROMPTS, max_tokens=5)
    scores = model.log_probability(texts)
    assert scores[3:] == [0, 0]
    save_recording(model, tmp_path / "tape.json.gz")
    cached = load_model(name)
    read_before = cached.reader.tokens_read
    for other in (cached, load_model(tmp_path / "tape.json.gz")):
        assert other(PROMPTS, max_tokens=5) == replies
        assert other.log_probability(texts) == scores
        assert other.usage.tokens == model.usage.tokens
    assert cached.reader.tokens_read == read_before


@pytest.mark.parametrize("change", ["weights", "config.json", "generation_config.json", "chat_template.jinja"])
def test_the_cache_knows_all_that_decides_a_reply(tmp_path, change):
    folder = tmp_path / "model"
    name = random_model(folder)
    [[before]] = load_model(name)(PROMPTS[:1], temperature=0, max_tokens=20)
    end = load_model(name).tokenizer.encode(before[3])
    if change == "weights":
        random_model(folder, seed=1)
    elif change == "chat_template.jinja":
        (folder / change).write_text("Q: {{ messages[0].content }}")
    else:
        edit = {"hidden_act": "relu"} if change == "config.json" else {"eos_token_id": end}
        settings = json.loads((folder / change).read_text())
        (folder / change).write_text(json.dumps(settings | edit))
    assert load_model(name)(PROMPTS[:1], temperature=0, max_tokens=20) != [[before]]


def test_the_context_limits_prompts_replies_and_texts(name):
    model = load_model(name)
    with pytest.raises(InputError, match="prompt has 306 tokens.* room for 200"):
        model(["x" * 300])
    with pytest.raises(InputError, match="text has 201 tokens.* room for 200"):
        model.log_probability(["x", "x" * 201])
    with pytest.raises(InputError, match="reply have 207 tokens"):
        model.trace("x", "x" * 200)
    [[long], [short]] = model(["x" * 190, "x"], max_tokens=12, temperature=0)
    assert (len(long), len(short)) == (4, 12)
    assert is_cut_off(long)


def test_an_empty_list_gives_an_empty_list(name):
    model = load_model(name)
    assert model([]) == model.log_probability([]) == model.probability([], "Yes") == []
