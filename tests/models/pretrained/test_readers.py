"""Both readers give what transformers gives, whatever the batch or what was kept, and the tree reads nothing twice."""

import random

import pytest
from tiny_models import PROMPTS, Plain, needs_pretrained, random_model

from totlab import InputError, load_model
from totlab.models import begun
from totlab.models.pretrained import GRANITE

pytestmark = needs_pretrained
SHARING = ["llama", "qwen2", "mistral", "gemma3_text"]
REAL = [pytest.param(source, marks=pytest.mark.slow) for source in ("HuggingFaceTB/SmolLM2-135M-Instruct", GRANITE)]
TEXTS = ["the old man saw a dog", "the old man saw a cat by the river", "the old", "the young man", "시를 써 주세요"]


@pytest.mark.parametrize("source", [*SHARING, "gpt2", "phimoe", "lfm2", *REAL])
def test_greedy_replies_and_scores_are_those_of_transformers(source, tmp_path):
    name = f"hf:{source}" if "/" in source else random_model(tmp_path, source)
    model = load_model(name)
    plain = Plain(name)
    if source in SHARING or "/" in source:
        assert type(model.reader).__name__ == "TreeReader"
    assert model(PROMPTS, temperature=0, max_tokens=10) == [[plain.greedy(prompt, 10)] for prompt in PROMPTS]
    for texts in (TEXTS[:1], TEXTS, [f"{text} again" for text in TEXTS]):  # each finds the one before it kept
        assert model.log_probability(texts) == pytest.approx([plain.log_probability(text) for text in texts], abs=1e-3)


@pytest.mark.parametrize("design", ["llama", "gemma3_text", "lfm2", "recurrent_gemma", "falcon_mamba"])
def test_samples_do_not_depend_on_their_batch_or_the_design_is_refused(design, tmp_path, monkeypatch):
    name = random_model(tmp_path / "model", design)
    try:
        together = load_model(name)(PROMPTS, n=5, max_tokens=10, stop=["e", "A"])
    except InputError as error:
        assert design in ("recurrent_gemma", "falcon_mamba")  # whether they run depends on transformers' version
        assert f"whose design is {design}" in str(error)
        return
    monkeypatch.setenv("TOTLAB_CACHE_DIR", str(tmp_path / "other"))
    model = load_model(name)
    model.memory = 1  # one sample at a time
    assert model(PROMPTS, n=2, max_tokens=10, stop=["e", "A"]) == [row[:2] for row in together]
    assert len(set(together[0])) > 1


@pytest.fixture
def model(tmp_path):
    return load_model(random_model(tmp_path / "model"))


def tokens_read(model, call, *arguments, **settings):
    before = model.reader.tokens_read
    call(*arguments, **settings)
    return model.reader.tokens_read - before


def test_a_beginning_is_read_once_and_a_last_token_never(model):
    assert tokens_read(model, model.log_probability, ["abcd", "abce", "abxy"]) == 4  # a, ab, abc, abx
    assert model.usage.tokens == 4
    assert tokens_read(model, model.log_probability, ["abcd1", "abcd2", "abcd3", "abxy1"]) == 2


def test_sampling_and_traces_use_what_is_kept(model):
    [[reply]] = model(PROMPTS[1:2], temperature=0, max_tokens=10)
    assert tokens_read(model, model.trace, PROMPTS[1], reply[:9]) == 0
    assert tokens_read(model, model, [begun(PROMPTS[1], reply)], n=8, max_tokens=1) == 1
    assert tokens_read(model, model.probability, [begun(PROMPTS[1], reply)], "Y") == 2


def test_the_least_recently_used_text_is_dropped_first(model):
    model.memory = 25 * model.reader.bytes_per_token
    for text in ("a" * 10 + "1", "b" * 10 + "1", "a" * 10 + "2", "c" * 10 + "1"):
        model.log_probability([text])
    assert tokens_read(model, model.log_probability, ["a" * 10 + "3"]) == 1
    assert tokens_read(model, model.log_probability, ["b" * 10 + "2"]) == 5  # it lost its end, and kept its start


@pytest.mark.parametrize("room", [1, 40, 1000])
def test_scores_do_not_depend_on_what_is_kept(model, room):
    model.memory = room * model.reader.bytes_per_token
    plain = Plain(model.name)
    rng = random.Random(room)
    texts = ["ab"]
    for _ in range(6):
        new = [rng.choice(texts) + "".join(rng.choices("ab", k=rng.randint(1, 25))) for _ in range(8)]
        assert model.log_probability(new) == pytest.approx([plain.log_probability(text) for text in new], abs=2e-3)
        texts += new
