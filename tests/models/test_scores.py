"""log_probability's cost, batching and recording, on a scripted model that needs no torch."""

import json
import random
import re
from functools import partial

import pytest

from totlab import InputError, load_model
from totlab.experiment import compare
from totlab.models import save_recording
from totlab.models.function import as_model
from totlab.models.scores import Score, ScoringModel, rows_of, scores_from
from totlab.models.usage import metered


class ByLength(ScoringModel):
    """Each word is a token, and a longer text is less likely."""

    def __init__(self):
        super().__init__("hf:by-length")
        self.batches = []

    def _score(self, texts):
        self.batches.append(texts)
        for text in texts:
            tokens = re.findall(r" ?[^ ]+| ", text)
            yield text, Score(-len(text) / 8, tuple(tokens[:-1]))


def two_levels(model, root):
    model.log_probability(["the red", "the old"])
    model.log_probability(["the red hat", "the red car", f"the old {root.state[0]}"])


@pytest.mark.parametrize("at_once", [1, 1000])
def test_each_trial_pays_once_for_each_beginning_whether_cached_or_not(at_once):
    model = ByLength()
    results = compare({"a": two_levels}, model, ["1 2 3 4", "4 5 6 10"], at_once=at_once)
    assert [trial.tokens for trial in results["a"].trials] == [3, 3]  # the, the red, the old
    assert model.usage.tokens == 6
    assert len(model.batches) == (3 if at_once == 1 else 2)


def test_outside_a_trial_a_beginning_counts_once_in_each_call():
    model = ByLength()
    assert model.log_probability(["a b c", "a b d", "a b c"]) == [-0.625] * 3
    model.log_probability(["a b c"])
    assert model.usage.prompt_tokens == 4
    assert model.batches == [["a b c", "a b d"]]


@pytest.mark.parametrize("file", ["scores.json", "scores.json.gz"])
def test_a_replay_gives_the_same_scores_at_the_same_cost(tmp_path, file):
    texts = ["the red hat", "the red car", "the old", "", "one", "시를 써 주세요"]
    for part in (texts[:2], texts[2:]):  # the second is added to the first
        model = ByLength()
        model.log_probability(part)
        save_recording(model, tmp_path / file)
    live = ByLength()
    replay = load_model(tmp_path / file)
    with metered():
        for part in (texts[:1], texts):
            assert replay.log_probability(part) == live.log_probability(part)
    assert replay.usage == live.usage
    with pytest.raises(InputError, match="lacks the log-probability of the text that ends 'the red'"):
        replay.log_probability(["the red"])


def test_any_scores_survive_their_stored_form():
    rng = random.Random(0)
    for _ in range(100):
        scores = {}
        for _ in range(20):
            tokens = rng.choices(["a", " a", "ab", "b", "", "\n", "시"], k=rng.randrange(5))
            scores["".join(tokens)] = Score(round(-rng.random(), 4), tuple(tokens[:-1]))
        assert scores_from(json.loads(json.dumps(rows_of(scores)))) == scores


def test_a_recording_in_format_1_is_added_to_as_format_2(tmp_path):
    reply = {"sample": 0, "text": ["Hello"], "prompt_tokens": 1, "completion_tokens": 1, "flaw": ""}
    call = {"prompt": ["Hi"], "temperature": 0.7, "max_tokens": 512, "stop": [], "seed": 0, "replies": [reply]}
    head = {"format": "totlab recording", "version": 1, "model": "hf:by-length", "remote": True}
    path = tmp_path / "old.json"
    path.write_text(json.dumps(head | {"date": "2026-01-02", "note": "", "calls": [call]}))
    model = ByLength()
    model.log_probability(["a red hat"])
    save_recording(model, path)
    saved = json.loads(path.read_text())
    assert saved["version"] == 2
    assert saved["scores"] == [[0, ["a", " red"], {" hat": -1.125}]]
    assert load_model(path)(["Hi"]) == [["Hello"]]


def test_a_compressed_recording_that_is_cut_short_is_named(tmp_path):
    path = tmp_path / "scores.json.gz"
    save_recording(ByLength(), path)
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match="not a whole gzip file"):
        load_model(path)


def test_bad_input():
    assert ByLength().log_probability([]) == []
    with pytest.raises(InputError, match="takes a list"):
        ByLength().log_probability("one text")
    with pytest.raises(InputError, match="pocket has no log_probability"):
        load_model("pocket").log_probability(["a b"])


def test_a_model_with_settings_bound_to_it_still_scores():
    assert as_model(partial(ByLength(), max_tokens=9)).log_probability(["a b"]) == [-0.375]
