"""A reply that was cut off gives no answer, verdict or word, unless it had declared one."""

import pytest

from totlab import load_model
from totlab.experiment import attempt
from totlab.methods import cot, cot_sc, io, value
from totlab.models import Model, save_recording
from totlab.parsing import parse_score, parse_verdict, parse_vote
from totlab.tasks import crosswords, game24
from totlab.thinking import said

STEPS = "10 - 4 = 6 (left: 5 6 6)\n5 * 6 = 30 (left: 6 30)\n30 - 6 = 24 (left: 24)\n"


class Fixed(Model):
    def __init__(self, reply, cut_off):
        super().__init__()
        self.reply, self.length = reply, 512 if cut_off else 1

    def write(self, prompts, *_):
        return [self.reply] * len(prompts)

    def count_tokens(self, text):
        return self.length


@pytest.mark.parametrize("method", [io, cot, cot_sc])
@pytest.mark.parametrize(
    "reply, declared",
    [
        ("Perhaps (10 - 4) * 5 - 6 = 24.\nLet me look for", False),
        ("Let me see.\n" + STEPS + "Or perhaps", False),
        ("Answer: (10 - 4) * 5 - 6 = 24\nLet me explain", True),
        ("So \\boxed{(10 - 4) * 5 - 6}, and", True),
    ],
)
def test_an_answer(method, reply, declared):
    assert attempt(method, Fixed(reply, cut_off=False), game24.start("4 5 6 10")).solved
    trial = attempt(method, Fixed(reply, cut_off=True), game24.start("4 5 6 10"))
    assert trial.solved == bool(trial.answer) == declared


def test_a_word_of_a_crossword():
    for reply, declared in [("Let me think.\nHORSE\nNo, that", ""), ("ZEBRA\nIt has", "ZEBRA")]:
        assert crosswords.read_word(reply) and crosswords.read_word(said(reply, cut_off=True)) == declared


def test_it_is_still_cut_off_behind_a_function_and_in_a_recording(tmp_path):
    model = Fixed("That looks impossible, but", cut_off=True)
    assert value(model, [game24.start("4 5 6 10")]) == [0.5]
    save_recording(model, tmp_path / "tape.json")
    for other in (load_model(tmp_path / "tape.json"), lambda prompts, **settings: model(prompts, **settings)):
        trial = attempt(lambda model, root: value(model, [root]) and root, other, game24.start("4 5 6 10"))
        assert (trial.root.value, trial.root.unreadable) == (0.5, 3)


READERS = {"verdict": parse_verdict, "score": parse_score, "vote": lambda reply: parse_vote(reply, 3)}


@pytest.mark.parametrize(
    "kind, reply, wanted",
    [
        ("verdict", "4 + 5 = 9 looks likely, but then 9 + 6", None),
        ("verdict", "4 + 5 = 9. So it is impossible. Wait, let me try", None),
        ("verdict", "Try 4 * 6.\nLikely", None),
        ("verdict", "Try 4 * 6.\nVerdict: sure\nbecause 4 *", "sure"),
        ("verdict", "Try 4 * 6.\n**sure**\n\nA sum would be impossible, as", "sure"),
        ("verdict", "Impossible. The most likely try", "impossible"),
        ("verdict", "sure", "sure"),
        ("vote", "Choice 1 looks most promising, so I would pick 1, but", None),
        ("vote", "The best choice is 2, since", 1),
        ("score", "The start is 4/10, which would be a score of 4, and", None),
        ("score", "Score: 1", None),
        ("score", "Score: 8\nThe second paragraph", 8),
    ],
)
def test_a_reply_that_was_cut_off_gives_only_what_it_had_declared(kind, reply, wanted):
    assert READERS[kind](said(reply, cut_off=True)) == wanted
    assert READERS[kind](reply) is not None
