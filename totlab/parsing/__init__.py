"""Verdicts, votes and scores out of model text. What cannot be read comes back as None, never as a guess.

A reply that was cut off may be all thinking, so only its most explicit wording counts.
"""

from ..thinking import visible
from .verdicts import parse_verdict
from .votes_and_scores import parse_score, parse_vote

__all__ = ["lines", "parse_score", "parse_verdict", "parse_vote"]


def lines(reply: str) -> list[str]:
    """The lines of a reply that are not blank. An empty reply gives one empty line, so that it is counted."""
    return [line.strip() for line in visible(reply).splitlines() if line.strip()] or [""]
