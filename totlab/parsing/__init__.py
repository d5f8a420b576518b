"""Verdicts, votes and scores out of model text. What cannot be read comes back as None, never as a guess.

A reply that was cut off may be all thinking, so only its most explicit wording counts.
"""

from ..thinking import is_cut_off, visible
from .wordings import SCORES, VOTES, last_number, mentions, plain

__all__ = ["lines", "parse_score", "parse_verdict", "parse_vote"]


def lines(reply: str) -> list[str]:
    """The lines of a reply that are not blank. An empty reply gives one empty line, so that it is counted."""
    return [line.strip() for line in visible(reply).splitlines() if line.strip()] or [""]


def parse_verdict(reply: str) -> str | None:
    """The reply's last verdict: "sure", "likely", "impossible", or None. One that is declared beats a mere mention."""
    found = mentions(reply)
    if is_cut_off(reply):
        found = [mention for mention in found if mention.explicit]
    found = [mention for mention in found if mention.declared] or found
    return found[-1].verdict if found else None


def parse_vote(reply: str, n_choices: int) -> int | None:
    """The choice that a reply votes for, counting from 0, or None if it names none on the ballot."""
    choice = last_number(VOTES[:1] if is_cut_off(reply) else VOTES, plain(reply))
    return int(choice) - 1 if choice and choice <= n_choices else None


def parse_score(reply: str) -> float | None:
    """The score from 1 to 10 that a reply gives, or None."""
    if is_cut_off(reply):
        score = last_number(SCORES[:1], plain(reply).removesuffix("1"))  # a final 1 may be half of a 10
    else:
        score = last_number(SCORES, plain(reply))
    return score if score and 1 <= score <= 10 else None
