"""Word order: put the shuffled words of a sentence back. Lesson 15 builds the tree, which is in `beam.py`.

The methods need a model with `log_probability`, except for `ask` and `no_model`.
"""

from .beam import NEUTRAL, OPENING, likelihood, log_probabilities, look_ahead, next_words, text_of, tot
from .local_search import swaps
from .puzzles import held_out_puzzles, puzzles_by_length, read_puzzles, tuning_puzzles
from .rivals import ask, best_of_k, budget, greedy, neighbours, no_model, pairs, restarts
from .rules import (
    Order,
    advance,
    answer,
    follow,
    moves,
    passes,
    picture_details,
    picture_label,
    show,
    solved,
    start,
    words_of,
)  # fmt: skip

METHODS = {
    "ask": ask,
    "greedy": greedy,
    "best_of_k": best_of_k,
    "tot": tot,
    "restarts": restarts,
    "pairs": pairs,
    "swaps": swaps,
    "no_model": no_model,
}
ON_REQUEST = ["restarts", "pairs", "swaps", "no_model"]

__all__ = [
    "Order", "start", "advance", "moves", "follow", "answer", "passes", "solved", "words_of",
    "show", "picture_label", "picture_details",
    "held_out_puzzles", "tuning_puzzles", "puzzles_by_length", "read_puzzles",
    "OPENING", "NEUTRAL", "next_words", "log_probabilities", "text_of", "likelihood", "look_ahead", "tot",
    "budget", "ask", "greedy", "restarts", "best_of_k", "pairs", "swaps", "neighbours", "no_model",
    "METHODS", "ON_REQUEST",
]  # fmt: skip
