"""Reading the number of a choice, or a score out of 10, out of a reply."""

import re

from ..thinking import is_cut_off
from .prose import CJK, DENIAL, as_prose, follows

# A number is no vote or score if it goes on as a longer number, as a calculation, or as one of two.
ALONE = r"(?!\d|\.\d| ?[+×÷^] ?[\d(]| ?[-/x] ?[\d.]{1,9}(?: ?=|\) ?[-+×÷/=] ?[\d(])| or (?:choice |option )?\d)"
CHOICE = rf"[\s:#\"'(\[{{]{{0,9}}(?:(?:choice|option|number|no\.)[\s#]{{0,3}})?(\d{{1,6}}){ALONE}"
VOTES = [  # from the most explicit wording to the least
    re.compile(rf"(?<!second.)(?<!next.)\bbest (?:choice|option|one)(?: is| would be)?{CHOICE}"),
    re.compile(r"\b(?:choice|option) #?(\d{1,6}) (?:is|looks|seems) (?:the )?(?:best|most promising)"),
    re.compile(rf"\b(?:i(?: would|'d)? (?:choose|pick|vote for)|answer(?: is)?){CHOICE}"),
    re.compile(rf"\A{CHOICE}\W*\Z"),  # a number and nothing else
]

# Nor is a score a range, a percentage, or a mark out of anything but 10.
MARK = rf"(?<![\w.-])(\d{{1,6}}(?:\.\d{{1,6}})?){ALONE}(?! ?(?:to|-|\() ?\d| ?%| ?(?:/|out of) ?(?!10\b)\d)"
GAP = r"(?: \((?:1-10|out of 10)\))?[\s:=\"'(\[{]{0,9}"
# A bare 4/10 is only a fraction if a calculation leads up to it, or if it goes on as one or counts something.
WORKED_OUT = r"(?:[\d)] ?[-+×÷/=] ?\(?|\b(?:divid|halv|multiply)[^.\n]{0,30}?)[\d.]{1,9} ?/ ?10"
COUNTS = rf"(?:is [\d.]+|of|(?!points|seems|feels|sounds)\w{{3,20}}s)\b|(?![점分点]|입니다){CJK}"
GOES_ON = rf"[)}}]? ?(?:[+×÷=≈/]|[-x] ?\d|\.\d|{COUNTS})"
SCORE = r"\b(?:score|rating|점수|[评得]分|(?:rate|give) it(?: a score of)?)"
SCORES = [  # "the score is 7", then "a score of 7", then "7/10"
    re.compile(rf"{SCORE}(?: is| an?| as){{0,3}}{GAP}{MARK}"),
    re.compile(rf"\b(?:score|rating)(?: is| of| would be| an?| as){{1,3}}{GAP}{MARK}"),
    re.compile(rf"{WORKED_OUT}|{MARK} ?(?:/|out of) ?10\b(?!{GOES_ON})"),
    re.compile(rf"\A[\s\"'{{]{{0,9}}{MARK}\W*\Z"),  # a number and nothing else
]
DENIED = re.compile(rf"{DENIAL}\Z")


def parse_vote(reply: str, n_choices: int) -> int | None:
    """The choice that a reply votes for, counting from 0, or None if it names none on the ballot."""
    wordings = VOTES[:1] if is_cut_off(reply) else VOTES
    choice = last_number(wordings, as_prose(reply).lower())
    return int(choice) - 1 if choice and choice <= n_choices else None


def parse_score(reply: str) -> float | None:
    """The score from 1 to 10 that a reply gives, or None."""
    text = as_prose(reply).lower()
    if is_cut_off(reply):
        text = text.removesuffix("1")  # it may be half of a 10
    wordings = SCORES[:1] if is_cut_off(reply) else SCORES
    score = last_number(wordings, text)
    return score if score and 1 <= score <= 10 else None


def last_number(wordings: list[re.Pattern[str]], text: str) -> float | None:
    """The last number, not denied, that is given in the first of these wordings to give any."""
    for wording in wordings:
        found = [match[1] for match in wording.finditer(text) if match[1] and not follows(DENIED, match)]
        if found:
            return float(found[-1])
    return None
