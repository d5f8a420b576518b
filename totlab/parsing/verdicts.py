"""Reading "sure", "likely" or "impossible" out of a reply."""

import re
from typing import NamedTuple

from ..thinking import is_cut_off
from .prose import DENIAL, NOT, as_prose, follows

# Each use of a verdict word is of one kind: the first here that fits it.
USES = {
    "filler": [
        r"\A\W{0,9}sure(?:[,!]| thing)\W+(?:let|here|i)\b",  # Sure! Let me see.
        r"\b(?:make|making|be|for) sure\b|\bimpossible to (?:say|tell|know)\b",
        r"\bsure\W{1,3}likely\W{1,3}(?:or )?impossible",  # the question, repeated
    ],
    "denied": [
        rf"{DENIAL}(?:sure|likely|impossible|not possible)\b",  # not at all likely
        r"[不非].{0,2} (?:sure|likely|impossible)\b|\b(?:sure|likely|impossible)(?: \w{1,4}){0,2} (?:아[니닙닌님]|않)",
        r"\b(?:un|less |least )(?:likely|sure)\b|\b(?:sure|likely|impossible)\?",
        rf"\b(?:sure|likely|maybe) (?:that )?(?:(?:it|they|we|this|there)\S{{0,3}} )?(?:\w{{1,5}} ?)?"
        rf"(?:{NOT}|\b(?:no|too|fails?))\b(?! possible)",  # likely not; sure that they cannot
    ],
    "impossible": [r"(?:\bimpossible|\bnot possible|n't possible)\b"],
    "likely": [r"\b(?:likely|maybe)\b"],
    "sure": [r"\bsure\b"],
}
VERDICT = re.compile("|".join(f"(?P<{use}>{'|'.join(USES[use])})" for use in USES))

# A verdict is declared, and not just mentioned, if it has a label, or opens and closes a sentence of its own.
SUBJECT = r"(?:(?:it|this|that|they)(?: is| are|'s| seems) )?"
LABEL = re.compile(
    r"(?:(?<!/)\b(?:verdict|answer|conclusion|judge?ment|assessment|evaluation|result(?=:))(?: is|\"? ?[-:>\n])\W*"
    rf"|\bactually,? (?:i am |i'm |{SUBJECT}))\Z"  # this corrects whatever came before
)
OPENING = re.compile(
    rf"(?m)(?:(?:^|[.!?] |\b(?:so|thus|hence|therefore|overall|no)\b)\W*{SUBJECT}"  # So it is
    r"|(?:24|target) is |numbers are "  # Making 24 is
    r"|\b(?:wait|correction|on second thoughts?)\b.*)\Z"  # a change of mind
)
GOAL = r"(?: to (?:make|reach|get) 24(?: (?:with|from|using) these(?: numbers)?)?)?"
CLOSING = re.compile(GOAL + r"[ \"')}]{0,9}(?:[-.:;(\r\n]|,? ?(?:because|since|as|i'm)\b|\Z)")
FIRST = re.compile(rf"\A\W*{SUBJECT}\Z")
LINE_START = re.compile(r"\n\W*\Z")
LINE_END = re.compile(r"[^\w\n]*\n")


class Mention(NamedTuple):
    verdict: str | None  # None if it is denied, as in "not likely"
    declared: bool  # it has a label, or a sentence of its own
    explicit: bool  # it has a label, a line of its own, or the reply's first sentence


def parse_verdict(reply: str) -> str | None:
    """The reply's last verdict: "sure", "likely", "impossible", or None. One that is declared beats a mere mention."""
    text = as_prose(reply).lower()
    found = [mention_at(match) for match in VERDICT.finditer(text) if match.lastgroup != "filler"]
    if is_cut_off(reply):
        found = [mention for mention in found if mention.explicit]
    found = [mention for mention in found if mention.declared] or found
    return found[-1].verdict if found else None


def mention_at(match: re.Match[str]) -> Mention:
    verdict = None if match.lastgroup == "denied" else match.lastgroup
    if follows(LABEL, match):
        return Mention(verdict, declared=True, explicit=True)
    is_sentence = follows(OPENING, match) and CLOSING.match(match.string, match.end())
    if not verdict or not is_sentence:
        return Mention(verdict, declared=False, explicit=False)
    is_line = follows(LINE_START, match) and LINE_END.match(match.string, match.end())
    return Mention(verdict, declared=True, explicit=follows(FIRST, match) or bool(is_line))
