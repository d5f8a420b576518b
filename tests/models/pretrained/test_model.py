"""The hf: models, on tiny random networks of several designs, and on two real ones."""

import math
import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from totlab import InputError, load_model
from totlab.models import begun, pretrained, save_recording
from totlab.thinking import is_cut_off

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not pretrained.installed(), reason="needs the pretrained extra")]
PROMPTS = ["What is 2 + 3?", "What is the capital of France, and of Peru?", "시를 써 주세요", "What is 2 + 4?"]
DESIGNS = {
    "llama": {},
    "qwen2": {},  # with biases
    "gemma3_text": {"sliding_window": 8, "head_dim": 16, "layer_types": ["sliding_attention", "full_attention"] * 2},
    "lfm2": {"layer_types": ["conv", "full_attention"] * 2},
}


def make(folder, design="llama", seed=0, template="U: {{ messages[0].content }}\nA:"):
    """Save a random network with one token for each byte."""
    import tokenizers
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

    alphabet = ["<end>", *sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())]
    inner = tokenizers.Tokenizer(tokenizers.models.BPE({token: i for i, token in enumerate(alphabet)}, []))
    inner.pre_tokenizer, inner.decoder = tokenizers.pre_tokenizers.ByteLevel(False), tokenizers.decoders.ByteLevel()
    PreTrainedTokenizerFast(tokenizer_object=inner, eos_token="<end>", chat_template=template).save_pretrained(folder)
    shape = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 4, "max_position_embeddings": 200}
    shape |= {"num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 257, "initializer_range": 0.2}
    torch.manual_seed(seed)
    config = AutoConfig.for_model(design, **shape, **DESIGNS[design], eos_token_id=0, pad_token_id=0, bos_token_id=0)
    network = AutoModelForCausalLM.from_config(config)
    with torch.no_grad():  # it writes ASCII only, so that its text reads back as the same tokens
        network.get_output_embeddings().weight[95:] = 0
    network.save_pretrained(folder)
    return f"hf:{folder}"


@pytest.fixture
def name(tmp_path):
    return make(tmp_path / "model")


def greedy(source, prompts, most):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    revision = pretrained.REVISIONS.get(source)
    tokenizer = AutoTokenizer.from_pretrained(source, revision=revision)
    network = AutoModelForCausalLM.from_pretrained(source, revision=revision, dtype="float32")
    for prompt in prompts:
        chat = [{"role": "user", "content": prompt}]
        inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
        [row] = network.generate(**inputs, do_sample=False, max_new_tokens=most)
        yield [tokenizer.decode(row[inputs["input_ids"].shape[1] :], skip_special_tokens=True)]


@pytest.mark.parametrize("source", [*DESIGNS, "HuggingFaceTB/SmolLM2-135M-Instruct", pretrained.GRANITE])
def test_greedy_replies_are_those_of_generate(source, tmp_path):
    name = make(tmp_path, source) if source in DESIGNS else f"hf:{source}"
    expected = list(greedy(name.removeprefix("hf:"), PROMPTS, 16))
    assert load_model(name)(PROMPTS, temperature=0, max_tokens=16) == expected


@pytest.mark.parametrize("design", DESIGNS)
def test_samples_do_not_depend_on_their_batch(design, tmp_path, monkeypatch):
    name = make(tmp_path / "model", design)
    together = load_model(name)(PROMPTS, n=5, max_tokens=20, stop=["e", "A"])
    monkeypatch.setenv("TOTLAB_CACHE_DIR", str(tmp_path / "other"))
    model = load_model(name)
    model.memory = 1  # one row at a time
    assert model(PROMPTS, n=3, max_tokens=20, stop=["e", "A"]) == [row[:3] for row in together]
    assert len(set(together[0])) > 1


def test_a_stop_ends_the_writing_and_a_begun_reply_goes_on(name):
    model = load_model(name)
    [[whole]] = model(PROMPTS[:1], temperature=0, max_tokens=20)
    [[stopped]] = model(PROMPTS[:1], temperature=0, max_tokens=20, stop=whole[8:11])
    assert is_cut_off(whole) and not is_cut_off(stopped) and stopped == whole.split(whole[8:11])[0]
    assert model.usage.completion_tokens == 20 + len(stopped) + 3
    assert model([begun(PROMPTS[0], whole[:7])], temperature=0, max_tokens=13) == [[whole[7:]]]


@pytest.mark.parametrize("stop_length", [0, 1, 3])
def test_a_trace_covers_its_whole_reply_however_that_ended(name, stop_length):
    [[whole]] = load_model(name)(PROMPTS[:1], temperature=0, max_tokens=20)
    start = max(whole.index(letter) for letter in whole[:17])  # so that the stop comes no sooner
    model = load_model(name)
    [[reply], _] = model(PROMPTS[:2], temperature=0, max_tokens=21, stop=whole[start : start + stop_length])
    kept, read = model.trace(PROMPTS[0], reply), load_model(name).trace(PROMPTS[0], reply)
    assert reply and kept.tokens == read.tokens == list(reply)
    assert np.allclose(kept.log_probabilities, read.log_probabilities, atol=1e-3)
    assert np.allclose(kept.states, read.states, atol=1e-2)


def test_traces_odds_and_probabilities_agree(name):
    model = load_model(name)
    [[reply]] = model(PROMPTS[:1], max_tokens=9, temperature=0.3)
    odds, first = model.odds(PROMPTS[0]), reply[0]
    assert sum(odds.values()) == pytest.approx(1) and list(odds.values()) == sorted(odds.values(), reverse=True)
    expected = pytest.approx(math.exp(model.trace(PROMPTS[0], reply).log_probabilities[0]), rel=1e-3)
    assert odds[first] == expected and model.probability(PROMPTS[:1], first) == [expected]


def test_samples_follow_the_odds(name):
    model = load_model(name)
    token, chance = next(iter(model.odds(PROMPTS[0], 0.7).items()))
    [replies] = model(PROMPTS[:1], n=600, max_tokens=1)
    assert replies.count(token) / 600 == pytest.approx(chance, abs=0.06)


def test_eight_bits_stay_close(name):
    exact, rounded = (load_model(n).trace(PROMPTS[0], "It is five.") for n in (name, name.replace("hf:", "hf-int8:")))
    assert 0.98 < np.corrcoef(exact.states.ravel(), rounded.states.ravel())[0, 1] < 1


def test_an_interrupt_keeps_finished_replies_and_other_weights_do_not_get_them(name, tmp_path, monkeypatch):
    model = load_model(name)
    model.memory, write, calls = 1, model._write_batch, []

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return write(*arguments)

    monkeypatch.setattr(model, "_write_batch", interrupted)
    with pytest.raises(KeyboardInterrupt):
        model(PROMPTS, max_tokens=5)
    again = load_model(name)
    replies = again(PROMPTS, max_tokens=5)
    save_recording(again, tmp_path / "replies.json")
    assert again.usage.cached_replies == 2 and load_model(tmp_path / "replies.json")(PROMPTS, max_tokens=5) == replies
    assert load_model(make(tmp_path / "model", seed=1))(PROMPTS, max_tokens=5) != replies


def test_the_context_limits_prompts_and_replies(name):
    model = load_model(name)
    with pytest.raises(InputError, match="has 306 tokens.* room for 200"):
        model(["x" * 300])
    [[long], [short]] = model(["x" * 190, "x"], max_tokens=12, temperature=0)
    assert (len(long), len(short)) == (4, 12) and is_cut_off(long)


def test_a_model_with_no_template_or_with_code_of_its_own_is_refused(tmp_path):
    with pytest.raises(InputError, match="no chat template"):
        load_model(make(tmp_path / "base", template=None))
    name = make(tmp_path / "custom")
    (tmp_path / "custom/own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    auto = '{"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}'
    (tmp_path / "custom/config.json").write_text(f'{{"model_type": "own", "auto_map": {auto}}}')
    with pytest.raises(InputError, match="no code of its own"):
        load_model(name)
    assert not (tmp_path / "ran").exists()


def test_no_network_is_one_line(tmp_path):
    with socket.socket() as closed:  # bound, but not listening
        closed.bind(("127.0.0.1", 0))
        endpoint = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "no_proxy": "127.0.0.1"}
        command = [sys.executable, "-m", "totlab", "solve", "4 5 6 10", "--model", "hf:nobody/nothing"]
        run = subprocess.run(command, env=os.environ | endpoint, capture_output=True, text=True)
    assert run.returncode == 2 and len(run.stderr.splitlines()) == 1 and "your connection" in run.stderr
