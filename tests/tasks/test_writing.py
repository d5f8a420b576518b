import random
from functools import partial

import pytest
from helpers import Scripted

from totlab import InputError, load_model
from totlab.experiment import attempt
from totlab.methods import bfs, cot, draft, io, vote
from totlab.parsing import parse_score
from totlab.tasks import writing

ENDS = ["It didn't rain.", 'She said "no".', "The café shut.", "끝이다."]
STORY = "One. It didn’t rain.\n\nTwo. She said “NO”!\n\n**Three. the café shut**\n\nFour, 끝이다."


@pytest.mark.parametrize(
    "passage, kept",
    [
        (STORY, 4),
        (f"A title\n{STORY}\nI hope you like it.", 4),
        (STORY.replace("rain.", "rain. Or did it?"), 3),
        (STORY.replace("\n", " "), 1),
        ("\n".join(STORY.split("\n")[::-1]), 1),
        ("It didn't rain.\n" * 4, 1),
        ("", 0),
    ],
)
def test_endings_ignore_case_and_quotes_but_not_order_or_place(passage, kept):
    assert writing.endings_kept(ENDS, passage) == kept


@pytest.mark.parametrize(
    "ending, paragraph, kept",
    [("He left.", "She left.", 0), ("He left.", "So—he left", 1), ("7 remain.", "17 remain.", 0),
     ("끝이다.", "손끝이다.", 0), ("他走了。", "于是他走了。", 1)],
)  # fmt: skip
def test_an_ending_begins_where_a_word_does(ending, paragraph, kept):
    assert writing.endings_kept([ending], paragraph) == kept


@pytest.mark.parametrize("heading", ["Passage:\n", "**Passage:** ", "## Passage\n", "passage: "])
def test_a_plan_that_quotes_the_endings_earns_nothing(heading):
    trial = attempt(cot, Scripted(lambda *_: f"Plan:\n{STORY}\n{heading}A passage: dull."), writing.start(ENDS))
    assert (trial.answer, trial.reason) == ("A passage: dull.", "0 of 4 endings kept")


def test_sentences_come_as_a_list_as_lines_or_run_together():
    assert {writing.start(given).state.endings for given in (ENDS, "\n".join(ENDS), " ".join(ENDS))} == {tuple(ENDS)}
    for bad, cause in [(ENDS[:3], "not 3"), ("", "not 0"), ([*ENDS[:3], "..."], "not 3"), (7, "four strings")]:
        with pytest.raises(InputError, match=cause):
            writing.start(bad)


@pytest.mark.parametrize(
    "reply, score",
    [
        ("The coherence score is 7.5.", 7.5),
        ('"The coherence score is 8"', 8),
        ("**Score:** 10/10", 10),
        ("It has 4 paragraphs. I would rate it a 6 out of 10.", 6),
        ("On a scale of 1 to 10, the score is 3", 3),
        ("9", 9),
        ("A score of 1 to 10 cannot be given.", None),
        ("The score is 4/5", None),
        ("The coherence score is 85", None),
        ("The score is -3", None),
        ("It has 4 paragraphs.", None),
        ("<think>the score is 5", None),
    ],
)
def test_parse_score(reply, score):
    assert parse_score(reply) == score


def test_any_reply_gives_a_score_in_range_or_none():
    rng = random.Random(0)
    pieces = ["score", " is ", "1", "0", "7", ".", "/", " out of ", "-", "\n", "*", "٣", "9" * 5000, ":"]
    scores = {parse_score("".join(rng.choices(pieces, k=rng.randrange(7)))) for _ in range(5000)}
    assert len(scores) > 4 and all(score is None or 1 <= score <= 10 for score in scores)


def test_empty_drafts_and_spoilt_votes_are_counted_and_the_search_goes_on():
    def script(prompt, sample):
        if "best choice" in prompt:
            return ["The best choice is 9", "None of them.", "The best choice is 2"][sample]
        return "" if sample == 0 else STORY if (sample, "Follow the plan" in prompt) == (2, True) else f"Dull {sample}"

    def tot(model, root):
        return bfs(root, partial(draft, model), partial(vote, model), writing.DEPTH, breadth=1)

    trial = attempt(tot, Scripted(script), writing.start(ENDS))
    assert trial.solved and trial.best.state.thoughts[0] == "Dull 2" and trial.root.unreadable == 2 + 4


@pytest.mark.parametrize("recording", ["smollm2-writing", "smollm2-word-problems", "smollm3-recording"])
def test_other_sentences_on_a_recording_get_advice_that_can_work(recording):
    with pytest.raises(InputError, match="Go back to the inputs.*call connect.*needs no key") as error:
        io(load_model(recording), writing.start(ENDS))
    assert "pocket" not in str(error.value)  # which cannot write prose
