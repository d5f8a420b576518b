"""Reading a step, `a + b = c (left: ...)`, out of a line. Whether it is legal is for the checker to say."""

import re
from fractions import Fraction

from ...parsing.latex import SIMPLE_FRACTION, rewrite
from .notation import as_arithmetic
from .rules import Number, State, tidy

LONGEST_LINE = 200  # characters in an expression or a step, which also bounds the nesting
NUMBER = r"-?\d+(?:\.\d+|/0*[1-9]\d*)?"
MIXED = r"-?\d+[ ][1-9]\d*/[1-9]\d*"  # 3 1/2
VALUE = rf"{MIXED}|{NUMBER}"

AS_PROMPTED = re.compile(r"(\d+) ([-+*/]) (\d+) = (\d+) \(left: (\d+(?: \d+)*)\)")
SPELLINGS = [
    SIMPLE_FRACTION,
    (r"(?<![\d)] )(?<![\d)])- (?=\d+/)", "-"),
    (r"(\.\d+)(?:\.{2,}|\u2026|\u0305)", r"\1"),  # 2.666...
    (r"(?i)\((?:approx\w*\.?|repeating|recurring|rounded)\)|\b(?:approx\w*\.?|about|repeating|recurring)", ""),
    (r" +", " "),
]
LABEL = r"""
    [-*>#\u2022 ]*
    (?: \(?(?:\d+|[a-z])[.)]\ )?                            # 1.  a)  (2)
    (?: step\ \d+[-.:) ]+ )?
    (?: (?![^:]*\b(?:not|wrong|invalid|illegal|avoid)\b)
        [^\W\d][^=]{0,60}:\ ?                               # Answer:  Expert B:  Take 5 from 9:
      | (?:first|second|third|then|next|now|finally|try),?\s
      | [a-z ]{0,40}\b(?:step|move)\ (?:is|would\ be)\s
    )?"""
STEP = re.compile(
    rf"""(?:{LABEL})??
    \(?(?P<a>{VALUE})\)?\ ?(?P<op>[-+*/])\ ?\(?(?P<b>{VALUE})\)?\ ?=\ ?(?P<result>{VALUE})
    (?:[-,;.|>*\ \u2192\u21d2]|=>)*(?P<open>\()?\ ?
    (?:numbers\ )?(?:left|remaining|leaving|leaves)(?:\ numbers|\ ?over|\ with)?\ ?:?\ ?
    (?:\((?=[-\d/.,\ ]+\)(?(open)\ ?\))))?                   # the list may have brackets of its own
    (?P<left>(?:[^()]|\(-\d+\))*)
    """,
    re.IGNORECASE | re.VERBOSE,
)
RESTATED = re.compile(rf"(?<![\d./])({VALUE})(?: ?= ?({VALUE})| ?\((?:= ?|or | )?({VALUE})\))")  # 8/3 = 2.67
REMARK = re.compile(r"(?i)[.,;] (?!and\b)[a-z]")  # where words follow the numbers left


def number(text: str) -> Number:
    """The exact value of 7, 3.5, 7/2 or 3 1/2."""
    if text.isdigit():
        return int(text)
    size = sum(map(Fraction, text.lstrip("-").split()))
    return tidy(-size if text.startswith("-") else size)


def stands_for(text: str, value: Number) -> bool:
    """Is the text this value, or this value cut to so many decimals? Past nine, they are a float's noise."""
    if "." not in text:
        return number(text) == value
    decimals = min(len(text.partition(".")[2]), 9)
    return abs(Fraction(text) - value) < Fraction(1, 10**decimals)


def said_once(restated: re.Match[str]) -> str:
    """The first of two spellings of a number, or both if they are not the same number."""
    first = restated[1]
    second = restated[2] or restated[3]
    same = stands_for(first, number(second)) or stands_for(second, number(first))
    return first if same and first != second else restated[0]


def numbers_left(text: str, state: State, result: str) -> list[str]:
    """The numbers in a list. "3 1/2" is two of them, unless that makes too many and it is known to be one."""
    words = re.findall(NUMBER, text)
    for mixed in re.findall(rf"(?<![\d./]){MIXED}", text):
        parts = mixed.split()
        known = "," in text or number(mixed) in (*state, number(result))
        places = [i for i in range(len(words)) if words[i : i + 2] == parts]
        if places and known and len(words) >= len(state):
            words[places[0] : places[0] + 2] = [mixed]
    return words


def find_step(state: State, text: str) -> tuple[str, str, str, str, list[str]] | None:
    """The a, op, b, result and numbers left of the step that a text begins with, as written, or None."""
    if len(text) > LONGEST_LINE:
        return None
    if match := AS_PROMPTED.fullmatch(text):  # most steps, so they are spared the rest
        return match[1], match[2], match[3], match[4], match[5].split()
    if not re.search("(?i)left|remaining|leav", text):
        return None
    calculation, equals, rest = rewrite(as_arithmetic(text), SPELLINGS).partition("=")
    match = STEP.match(calculation.lstrip() + equals + RESTATED.sub(said_once, rest))
    if not match:
        return None
    left = numbers_left(REMARK.split(match["left"])[0], state, match["result"])
    return (match["a"], match["op"], match["b"], match["result"], left) if left else None
