"""A reply's words without their markup, and what all the readers of those words share."""

import re
from functools import lru_cache

from ..thinking import visible
from .latex import SIMPLE_FRACTION, rewrite, without_latex

PUNCTUATION = str.maketrans("–—−’：，。！？（）／", "---':,.!?()/")
CJK = r"[\u3040-\u9fff\uac00-\ud7af]"
MARKUP = [
    SIMPLE_FRACTION,
    (r"\$", ""),
    (r"(?:(?<=[\d)])\*|(?<=[\w)%]) \* )(?=[\d(])", " × "),  # any other star is markdown
    (r"[*_`]", ""),
    (r"  +", " "),
]

# A negation reaches over the next few words, as far as punctuation or a word that begins a new clause.
NOT = r"(?:n't|\b(?:not|cannot|never|hardly|neither|nor|none|nothing|doubt|far from|no (?:way|means|longer|\w+ is)))"
DENIAL = rf"{NOT} (?:(?!(?:but|so|and|because|thus|hence|therefore)\b)[\w']{{1,20}} ){{0,8}}\"?"


@lru_cache(maxsize=1000)  # the same verdicts come again and again
def as_prose(reply: str) -> str:
    """A reply without its thinking, markdown and LaTeX, and with one kind of each punctuation mark."""
    text = without_latex(visible(reply))
    if not text.isascii():  # an English word or a number ends where Korean or Chinese begins
        text = text.translate(PUNCTUATION)
        text = re.sub(rf"(?<={CJK})(?=[A-Za-z\d])|(?<=[A-Za-z\d])(?={CJK})", " ", text)
    return rewrite(text, MARKUP).strip()


def follows(pattern: re.Pattern[str], match: re.Match[str]) -> bool:
    """Does the text just before a match end in this pattern?"""
    return bool(pattern.search(match.string, max(0, match.start() - 60), match.start()))
