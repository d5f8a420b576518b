"""The ways in which models word a verdict, a vote or a score. `parsing.py` chooses among what is found here."""

import re
from typing import NamedTuple

from ..thinking import visible


class Mention(NamedTuple):
    verdict: str | None  # None if it is denied, as in "not likely"
    declared: bool  # it has a label, or a sentence of its own
    explicit: bool  # it has a label, a line of its own, or the reply's first sentence


def plain(reply: str) -> str:
    """A reply in lower case, without its markdown and LaTeX, and with one kind of each punctuation mark."""
    text = re.sub(r"(?<=[\d)])(?:\*| \* | ?\\times ?)(?=[\d(])", " × ", visible(reply).lower())
    text = re.sub(r"[*_`$]|\\(?:boxed|fbox|text\w{0,2}|math\w\w|[][()])", "", text)
    if not text.isascii():  # an English word or a number ends where Korean or Chinese begins
        text = re.sub(rf"(?<={_CJK})(?=[a-z\d])|(?<=[a-z\d])(?={_CJK})", " ", text.translate(_PUNCTUATION))
    return text.strip()


def mentions(reply: str) -> list[Mention]:
    """Each use of a verdict word, in order."""
    found = []
    for match in _VERDICT.finditer(text := plain(reply)):
        verdict = None if match.lastgroup == "denied" else match.lastgroup
        labelled = _follows(_LABEL, match)
        sentence = bool(verdict and _follows(_OPENING, match) and _CLOSING.match(text, match.end()))
        apart = _follows(_FIRST, match) or (_follows(_LINE_START, match) and _LINE_END.match(text, match.end()))
        if verdict != "filler":
            found.append(Mention(verdict, labelled or sentence, labelled or bool(sentence and apart)))
    return found


def last_number(patterns: list[re.Pattern[str]], text: str) -> float | None:
    """The last number, not denied, that is given in the first of these wordings to give any."""
    for pattern in patterns:
        if found := [match[1] for match in pattern.finditer(text) if match[1] and not _follows(_DENIED, match)]:
            return float(found[-1])
    return None


def _follows(pattern: re.Pattern[str], match: re.Match[str]) -> bool:
    """Does the text just before a match end in this pattern?"""
    return bool(pattern.search(match.string, max(0, match.start() - 60), match.start()))


_PUNCTUATION = str.maketrans("–—’：，。！？（）／", "--':,.!?()/")
_CJK = r"[\u3040-\u9fff\uac00-\ud7af]"

# A negation reaches over the next few words, as far as punctuation or a word that begins a new clause.
_NOT = r"(?:n't|\b(?:not|cannot|never|hardly|neither|nor|none|nothing|doubt|far from|no (?:way|means|longer|\w+ is)))"
_DENIAL = rf"{_NOT} (?:(?!(?:but|so|and|because|thus|hence|therefore)\b)[\w']{{1,20}} ){{0,8}}\"?"

# Each use of a verdict word is of one kind: the first here that fits it.
_USES = {
    "filler": [
        r"\A\W{0,9}sure(?:[,!]| thing)\W+(?:let|here|i)\b",  # Sure! Let me see.
        r"\b(?:make|making|be|for) sure\b|\bimpossible to (?:say|tell|know)\b",
        r"\bsure\W{1,3}likely\W{1,3}(?:or )?impossible",  # the question, repeated
    ],
    "denied": [
        rf"{_DENIAL}(?:sure|likely|impossible|not possible)\b",  # not at all likely
        r"[不非].{0,2} (?:sure|likely|impossible)\b|\b(?:sure|likely|impossible)(?: \w{1,4}){0,2} (?:아[니닙닌님]|않)",
        r"\b(?:un|less |least )(?:likely|sure)\b|\b(?:sure|likely|impossible)\?",
        rf"\b(?:sure|likely|maybe) (?:that )?(?:(?:it|they|we|this|there)\S{{0,3}} )?(?:\w{{1,5}} ?)?"
        rf"(?:{_NOT}|\b(?:no|too|fails?))\b(?! possible)",  # likely not; sure that they cannot
    ],
    "impossible": [r"(?:\bimpossible|\bnot possible|n't possible)\b"],
    "likely": [r"\b(?:likely|maybe)\b"],
    "sure": [r"\bsure\b"],
}
_VERDICT = re.compile("|".join(f"(?P<{use}>{'|'.join(patterns)})" for use, patterns in _USES.items()))

# A verdict is declared, and not just mentioned, if it has a label, or opens and closes a sentence of its own.
_SUBJECT = r"(?:(?:it|this|that|they)(?: is| are|'s| seems) )?"
_LABEL = re.compile(
    r"(?:(?<!/)\b(?:verdict|answer|conclusion|judge?ment|assessment|evaluation|result(?=:))(?: is|\"? ?[-:>\n])\W*"
    rf"|\bactually,? (?:i am |i'm |{_SUBJECT}))\Z"  # this corrects whatever came before
)
_OPENING = re.compile(
    rf"(?m)(?:(?:^|[.!?] |\b(?:so|thus|hence|therefore|overall|no)\b)\W*{_SUBJECT}"  # So it is
    r"|(?:24|target) is |numbers are "  # Making 24 is
    r"|\b(?:wait|correction|on second thoughts?)\b.*)\Z"  # a change of mind
)
_GOAL = r"(?: to (?:make|reach|get) 24(?: (?:with|from|using) these(?: numbers)?)?)?"
_CLOSING = re.compile(_GOAL + r"[ \"')}]{0,9}(?:[-.:;(\r\n]|,? ?(?:because|since|as|i'm)\b|\Z)")
_FIRST = re.compile(rf"\A\W*{_SUBJECT}\Z")
_LINE_START, _LINE_END = re.compile(r"\n\W*\Z"), re.compile(r"[^\w\n]*\n")

# A number is no vote or score if it goes on as a longer number, as a calculation, or as one of two.
_ALONE = r"(?!\d|\.\d| ?[+×÷^] ?[\d(]| ?[-/x] ?[\d.]{1,9}(?: ?=|\) ?[-+×÷/=] ?[\d(])| or (?:choice |option )?\d)"
_CHOICE = rf"[\s:#\"'(\[{{]{{0,9}}(?:(?:choice|option|number|no\.)[\s#]{{0,3}})?(\d{{1,6}}){_ALONE}"
VOTES = [  # from the most explicit wording to the least
    re.compile(rf"(?<!second.)(?<!next.)\bbest (?:choice|option|one)(?: is| would be)?{_CHOICE}"),
    re.compile(r"\b(?:choice|option) #?(\d{1,6}) (?:is|looks|seems) (?:the )?(?:best|most promising)"),
    re.compile(rf"\b(?:i(?: would|'d)? (?:choose|pick|vote for)|answer(?: is)?){_CHOICE}"),
    re.compile(rf"\A{_CHOICE}\W*\Z"),  # a number and nothing else
]

# Nor is a score a range, a percentage, or a mark out of anything but 10.
_MARK = rf"(?<![\w.-])(\d{{1,6}}(?:\.\d{{1,6}})?){_ALONE}(?! ?(?:to|-|\() ?\d| ?%| ?(?:/|out of) ?(?!10\b)\d)"
_GAP = r"(?: \((?:1-10|out of 10)\))?[\s:=\"'(\[{]{0,9}"
# A bare 4/10 is only a fraction if a calculation leads up to it, or if it goes on as one or counts something.
_WORKED_OUT = r"(?:[\d)] ?[-+×÷/=] ?\(?|\b(?:divid|halv|multiply)[^.\n]{0,30}?)[\d.]{1,9} ?/ ?10"
_COUNTS = rf"(?:is [\d.]+|of|(?!points|seems|feels|sounds)\w{{3,20}}s)\b|(?![점分点]|입니다){_CJK}"
_GOES_ON = rf"[)}}]? ?(?:[+×÷=≈/]|[-x] ?\d|\.\d|{_COUNTS})"
_SCORE = r"\b(?:score|rating|점수|[评得]分|(?:rate|give) it(?: a score of)?)"
SCORES = [  # "the score is 7", then "a score of 7", then "7/10"
    re.compile(rf"{_SCORE}(?: is| an?| as){{0,3}}{_GAP}{_MARK}"),
    re.compile(rf"\b(?:score|rating)(?: is| of| would be| an?| as){{1,3}}{_GAP}{_MARK}"),
    re.compile(rf"{_WORKED_OUT}|{_MARK} ?(?:/|out of) ?10\b(?!{_GOES_ON})"),
    re.compile(rf"\A[\s\"'{{]{{0,9}}{_MARK}\W*\Z"),  # a number and nothing else
]
_DENIED = re.compile(rf"{_DENIAL}\Z")
