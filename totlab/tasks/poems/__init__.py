"""Poems in rhymed couplets, with 7 to 9 syllables in a line. A puzzle is a topic, and a thought is a line."""

from functools import partial
from math import inf

from .asking import next_lines, prompt_for, verses
from .methods import BUDGET, END_WORDS, Rank, look_ahead, pooled, promise, search, whole_poems
from .rules import (
    DEPTH,
    Poem,
    advance,
    answer,
    fault,
    flaw,
    held_out_puzzles,
    read_puzzles,
    show,
    solved,
    start,
    tuning_puzzles,
)  # fmt: skip
from .sounds import dictionary, pronunciations, rhyme, rhymes, syllables, words

THOUGHTS_ARE_LINES = True
METHODS = {
    "best_of_k": whole_poems,
    "pooled": pooled,
    "forward": partial(search, patience=inf),
    "dfs": search,
    "look_ahead": partial(search, patience=inf, rank=look_ahead),
    "tot": partial(search, rank=look_ahead),
}
ON_REQUEST = ["look_ahead"]

__all__ = [
    "Poem", "DEPTH", "THOUGHTS_ARE_LINES", "start", "advance", "show", "answer", "fault", "solved",
    "held_out_puzzles", "tuning_puzzles", "read_puzzles",
    "flaw", "words", "syllables", "rhyme", "rhymes", "pronunciations", "dictionary",
    "prompt_for", "verses", "next_lines", "whole_poems", "pooled", "search", "BUDGET",
    "Rank", "promise", "look_ahead", "END_WORDS", "METHODS", "ON_REQUEST",
]  # fmt: skip
