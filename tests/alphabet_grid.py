"""A crossword whose grid is the alphabet, and a scripted model that knows its words."""

from helpers import Scripted

from totlab.tasks import crosswords

ROWS = ["ABCDE", "FGHIJ", "KLMNO", "PQRST", "UVWXY"]
WORDS = dict(zip(crosswords.SLOTS, ROWS + ["".join(column) for column in zip(*ROWS)]))
PUZZLE = crosswords.Puzzle(list(WORDS), ROWS)  # each clue is the name of its slot


def speller(**replies):
    """Knows every word but those given."""
    return Scripted(lambda prompt, _: (WORDS | replies)[prompt.rpartition("Clue: ")[2][:2]])
