"""`model.log_probability(texts)`: its cache in memory, its cost, and its form in a recording."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix
from typing import Any, NamedTuple

from ..errors import InputError, is_list_of
from .base import Model
from .batching import PendingCall, wait_for
from .usage import Usage, charge_beginnings, stand_in_here

Beginning = tuple[str, ...]  # the first tokens of a text, each as the characters that it covers
DECIMALS = 4  # a live model rounds as its recording does, so that a replay takes the same path


class Score(NamedTuple):
    log_probability: float
    read: Beginning  # all the text's tokens but the last, which need not be read to be scored


class ScoringModel(Model):
    """A model that can also say how likely a text is. A subclass supplies `_score`."""

    def __init__(self, name: str = "") -> None:
        super().__init__(name)
        self.known_scores: dict[str, Score] = {}  # the cache in memory

    def log_probability(self, texts: Sequence[str]) -> list[float]:
        """For each plain text, with no chat template, the log-probability of all its tokens after the first.

        It costs one prompt token for each beginning that the trial has not asked about before, cached or not.
        """
        if not is_list_of(str, texts):
            raise InputError("log_probability takes a list of strings: write log_probability([text]) for one text.")
        if stand_in_here():
            return super().log_probability(texts)
        missing = [text for text in texts if text not in self.known_scores]
        if missing:
            wait_for(PendingCall(self._fetch_scores, None, missing))
            self._fetch_scores(missing)  # after a batch, this has work only if the batch failed
        scores = [self.known_scores[text] for text in texts]
        asked = beginnings_of(score.read for score in scores)
        self.usage += Usage(prompt_tokens=charge_beginnings(self.name, asked))
        return [score.log_probability for score in scores]

    def _fetch_scores(self, texts: list[str], settings: None = None) -> None:
        missing = [text for text in dict.fromkeys(texts) if text not in self.known_scores]
        if not missing:
            return
        try:
            self.known_scores.update(self._score(missing))
        finally:
            self.after_new_replies()

    def _score(self, texts: list[str]) -> Iterator[tuple[str, Score]]:
        """Yield each text with its score, in any order."""
        raise NotImplementedError


def beginnings_of(reads: Iterable[Beginning]) -> set[Beginning]:
    """These beginnings, and all the shorter ones within them."""
    found: set[Beginning] = set()
    for beginning in reads:
        while beginning and beginning not in found:
            found.add(beginning)
            beginning = beginning[:-1]
    return found


def rows_of(scores: dict[str, Score]) -> list[list[Any]]:
    """Scores as a recording holds them, with a row for each beginning.

    A row has how many tokens it shares with the row before, its other tokens, and a score for each last token.
    "a red hat" and "a red car", after a row that begins with "a", are [1, [" red"], {" car": -9.1, " hat": -9.8}].
    """
    endings: dict[Beginning, dict[str, float]] = defaultdict(dict)
    for text in sorted(scores):
        score = scores[text]
        last_token = text.removeprefix("".join(score.read))
        endings[score.read][last_token] = score.log_probability
    rows = []
    before: Beginning = ()
    for beginning in sorted(endings):
        shared = len(commonprefix([before, beginning]))
        rows.append([shared, beginning[shared:], endings[beginning]])
        before = beginning
    return rows


def scores_from(rows: list[list[Any]]) -> dict[str, Score]:
    scores = {}
    beginning: Beginning = ()
    for shared, tokens, endings in rows:
        beginning = (*beginning[:shared], *tokens)
        start = "".join(beginning)
        for last_token, log_probability in endings.items():
            scores[start + last_token] = Score(float(log_probability), beginning)
    return scores
