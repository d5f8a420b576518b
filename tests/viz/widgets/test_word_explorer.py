"""The word explorer, on the recording and on a model that takes any sentence."""

from functools import cache

import pytest

from totlab import InputError, load_model
from totlab.models.scores import Score, ScoringModel
from totlab.tasks import word_order
from totlab.viz import explore_words

EVALUATORS = {"ahead": word_order.look_ahead, "so far": word_order.likelihood, "no model": word_order.neighbours}


class Alphabetical(ScoringModel):
    def _score(self, texts):
        for text in texts:
            words = text.partition(":")[2].split()
            yield text, Score(0.0 if words == sorted(words) else -1.0, ())


@cache
def recording():
    return load_model("granite-words")


def test_a_live_model_takes_any_sentence_and_it_stays_text():
    viewer = explore_words(word_order.tot, EVALUATORS, Alphabetical(), "a b", breadth=64)
    viewer.controls["sentence"].value = "$x^$ <b>bold</b> 한글."
    assert "Solved: $x^$ &lt;b&gt;bold&lt;/b&gt; 한글" in viewer.message.value
    assert viewer._repr_mimebundle_()[0]["image/png"]
    viewer.controls["sentence"].value = "alone"
    assert viewer.error.startswith("A sentence needs 2 to 20 words")


def test_a_recording_offers_only_its_sentences():
    sentences = word_order.held_out_puzzles()
    viewer = explore_words(word_order.tot, EVALUATORS, recording(), sentences[5])
    assert sorted(viewer.controls["sentence"].options) == sorted(sentences)
    assert viewer.settings == {"sentence": sentences[5], "breadth": 1, "evaluator": "ahead"}
    with pytest.raises(InputError, match="needs the live model"):
        explore_words(word_order.tot, EVALUATORS, recording(), "a new sentence")


@pytest.mark.parametrize("stride", [30, pytest.param(1, marks=pytest.mark.slow)])
def test_the_recording_has_every_setting_that_is_offered(stride):
    controls = explore_words(word_order.tot, EVALUATORS, recording(), word_order.held_out_puzzles()[0]).controls
    for sentence in controls["sentence"].options[::stride]:
        for breadth in range(controls["breadth"].min, controls["breadth"].max + 1):
            for evaluator in EVALUATORS.values():
                assert word_order.passes(word_order.tot(recording(), word_order.start(sentence), breadth, evaluator))
