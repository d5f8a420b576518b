import random

from alphabet_grid import PUZZLE

from totlab.tasks import crosswords


def test_no_reply_breaks_the_parsers_or_the_board():
    rng, root = random.Random(0), crosswords.start(PUZZLE)
    pieces = [
        "h1. ",
        "v5.",
        "h9. ",
        "Word:",
        " is ",
        "ß",
        "ABCDE",
        "abc",
        " ",
        "\n",
        "(",
        ")",
        "*",
        "_",
        "말",
        "é",
        "7",
    ]
    for _ in range(3000):
        reply = "".join(rng.choices(pieces, k=rng.randrange(8)))
        assert crosswords.read_word(reply).isalpha() or crosswords.read_word(reply) == ""
        node = root.grow(reply)
        assert len(node.state.letters) == 25 and 0 <= crosswords.marks(node)["letters"] <= 1
    assert crosswords.read_word("word " * 200_000) == ""


def test_marks_count_rows_and_columns():
    node = crosswords.start(PUZZLE).grow("h1. abcde\nh2. FGHIJ\nh3. KLMNO\nh4. PQRST\nh5. UVWXZ")
    assert crosswords.marks(node) == {"letters": 24 / 25, "words": 0.8}
    assert crosswords.solved(node).reason == "8 of 10 words are right" and not crosswords.alive(node)
