import pytest

from totlab.tasks import crosswords


@pytest.mark.parametrize(
    "reply, word",
    [
        ("M O T O R", "MOTOR"),
        ("motor.", "MOTOR"),
        ("Word: M-O-T-O-R", "MOTOR"),
        ("Sure!\nThe word is **motor**.", "MOTOR"),
        ("Sure!\nMOTOR", "MOTOR"),
        ("The answer that fits is: “Motor” (an engine)", "MOTOR"),
        ("<think>rotor</think>MOTOR", "MOTOR"),
        ("M O T O R\n\nClue: Another\nWord: O T H E R", "MOTOR"),
        ("engine", "ENGINE"),
        ("M O _ O R", ""),
        ("I cannot help with that.", ""),
        ("", ""),
    ],
)
def test_read_word(reply, word):
    assert crosswords.read_word(reply) == word


@pytest.mark.parametrize(
    "reply",
    [
        r"The answer is $\boxed{\text{MOTOR}}$.",
        r"\[ \fbox{M O T O R} \]",
        "Maybe\n<answer>motor</answer>",
        '{"word": "MOTOR"}',
        "Right\n**Answer:**\nMOTOR",
        "MOTOR\nAnswer:",
        "Answer: **MOTOR** - an engine of any kind",
        "MOTOR — a small engine",
        "The answer is MOTOR, because it drives things.",
        "Answer: MOTOR. It drives things.",
    ],
)
def test_a_crossword_guess_in_a_box_or_before_its_reason(reply):
    assert crosswords.read_word(reply) == "MOTOR"


@pytest.mark.parametrize("reply", ["It is not MOTOR", "Answer: MOTOR or ROTOR", "The answer is unclear, as I said."])
def test_a_crossword_guess_that_is_not_made(reply):
    assert crosswords.read_word(reply) == ""
