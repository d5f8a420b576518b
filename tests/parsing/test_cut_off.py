"""A reply that was cut off gives no answer, verdict or word, unless it had declared one."""

import pytest

from totlab import load_model
from totlab.experiment import attempt
from totlab.methods import cot, cot_sc, io, value
from totlab.models import Model, save_recording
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
