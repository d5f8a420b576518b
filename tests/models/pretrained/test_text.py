"""Prompts as they are rendered and tokenized, on networks that follow a script."""

import pytest
from tiny_models import needs_pretrained, scripted_model

from totlab import load_model
from totlab.models import begun
from totlab.thinking import thinking_of

pytestmark = needs_pretrained
THINKING = ["Q", "<think>", "Perhaps 5.", "\n", "No, more.", "</think>", "It is 12.", "<end>"]
THINKS = dict(zip(THINKING, THINKING[1:]))


@pytest.mark.parametrize("special", [[], ["<think>", "</think>"]])
@pytest.mark.parametrize("opening", ["", "<think>"])
def test_thinking_is_never_the_reply(tmp_path, opening, special):
    model = load_model(scripted_model(tmp_path, THINKS, "{{ messages[0].content }}" + opening, special=special))
    [[reply]] = model(["Q"], stop="\n")
    assert reply == "It is 12."
    assert thinking_of(reply) == "Perhaps 5.\nNo, more."
    assert model(["Q"], max_tokens=3) == [[""]]


def test_a_begun_reply_comes_after_the_thinking_that_the_template_opens(tmp_path):
    follows = THINKS | {"So": " yes", " yes": "<end>"}
    model = load_model(scripted_model(tmp_path, follows, "{{ messages[0].content }}<think>"))
    assert model([begun("Q", "So")]) == [[" yes"]]


def test_a_space_at_the_end_of_a_begun_reply_joins_the_next_word(tmp_path):
    follows = {"Q": "is", "is": " Paris", " Paris": "<end>", " ": "<end>"}
    model = load_model(scripted_model(tmp_path, follows))
    assert model([begun("Q", "is"), begun("Q", "is ")]) == [[" Paris"], ["Paris"]]
    assert model.odds(begun("Q", "is "))["Paris"] > 0.99
    assert model.probability([begun("Q", "is ")], "Paris") == [pytest.approx(1, abs=0.01)]
    assert model.trace(begun("Q", "is "), "Paris").tokens == ["Paris"]


@pytest.mark.parametrize("ending, written", [("\n", "Yes"), ("]", "▁Yes")])
def test_a_sentencepiece_tokenizer_gives_a_word_the_probability_that_odds_gives(tmp_path, ending, written):
    follows = {ending: written, written: "<end>"}
    template = "{{ messages[0].content }}{{ " + repr(ending) + " }}"
    others = ["▁", "▁Q", "Yes", "▁Yes"]
    model = load_model(scripted_model(tmp_path, follows, template, others, sentencepiece=True))
    assert model.odds("Q")["Yes"] > 0.99
    assert model.probability(["Q"], "Yes") == [pytest.approx(model.odds("Q")["Yes"])]
    [[reply]] = model(["Q"])
    assert model.trace("Q", reply).log_probabilities.sum() > -0.01


def test_a_trace_is_the_same_on_a_cached_rerun(tmp_path):
    name = scripted_model(tmp_path, {"Q": "clear", "clear": "ing", "ing": "<end>"}, others=["clearing"])
    for _ in range(2):
        model = load_model(name)
        assert model(["Q"]) == [["clearing"]]
        assert model.trace("Q", "clearing").tokens == ["clearing"]


def test_a_template_is_always_given_the_same_date(tmp_path):
    follows = {"2026-01-01": "same", "same": "<end>"}
    model = load_model(scripted_model(tmp_path, follows, "{{ strftime_now('%Y-%m-%d') }}"))

    assert model(["Q"]) == [["same"]]
