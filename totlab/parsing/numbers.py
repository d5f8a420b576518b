"""The numbers in a text, each whole or not at all.

First take all the text that belongs with some digits. Only then ask whether that is one number.
"""

import re
import unicodedata
from decimal import Decimal
from math import prod

SCALES = {
    "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9,
    "trillion": 10**12, "백": 100, "천": 10**3, "만": 10**4, "억": 10**8, "万": 10**4, "亿": 10**8,
}  # fmt: skip
SCALE = rf"(?i:{'|'.join(SCALES)})(?![a-z큼])"
UNIT = r"h|hrs?|hours?|min(?:ute)?s?|days?|weeks?|years?|f(?:ee|oo)?t|m|meters?|km|kg|lbs?|pounds?|dollars?|시간"

BEFORE = r"(?:not |between \d+ and |[a-z]+ and (?=\d+/)|negative |minus |√\(?|\\sqrt\(|-)?"
JOINS = [  # what may stand between the digits of one amount
    r"[.,:/'’ ]|[eE][-+]?|\)?\^[({]?-?|\)?\(|, (?=\d{3}\b|\d+(?:\.?$|,| and\b| or\b))",  # 1,200  3:30  1e6  2^3
    r"(?:%| [A-Za-z]{1,12})?\)* ?(?:[-+×÷/~±]|(?<![a-z])x) ?\(*-?",  # 9 eggs × 2  5-6
    r"%? (?:to|times|plus|minus|point|divided by|multiplied by) |% of |(?:%| \w+)?,? or | and (?=\d+/)",
    rf" ?(?:{UNIT})(?:,| and)? |(?: ?{SCALE})+(?:,| and)? ",  # 2 hours 30 minutes
]
AFTER = [  # and what may follow them
    rf"[ -]?(?:{SCALE}|dozen|thirds|fifths|tenths|squared|π|√|\\pi|\\sqrt)",
    r" and an? (?:half|third|quarter)\b|(?:[kKMB]|bn)\b",
    r"(?<= \d{3})-[a-z]",  # 12 200-gram bags
]
START = r"(?<![A-Za-z\d^])(?<!\^[({])"  # not in a name, such as H2O, nor in a unit's power
AMOUNT = re.compile(rf"{START}{BEFORE}\.?\d+(?:(?:{'|'.join(JOINS)})\.?\d+)*(?:{'|'.join(AFTER)})*")

NUMBER = re.compile(
    rf"""(?P<minus>-|negative\ |minus\ )?
    (?P<whole>[1-9]\d{{0,2}}(?P<comma>[,'\ ])\d{{3}}(?:(?P=comma)\d{{3}})*(?:\.\d+)?|\d+|\d*\.\d+)??(?::00)?
    (?:(?:^|(?<=[- ])|\ |\ and\ )(?P<top>\d+)\ ?/\ ?(?P<bottom>0*[1-9]\d*))?
    (?P<scales>(?:[ -]?{SCALE})*)""",
    re.VERBOSE,
)


def with_long_fractions(text: str) -> str:
    """2½ becomes 2 1⁄2."""
    return re.sub("[\u00bc-\u00be\u2150-\u215e]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)


def numbers_in(prose: str) -> list[str]:
    """Each amount in its plainest form, so 1,200.00 is "1200". It is "" for a range, a time or a calculation."""
    text = re.sub("(?=[²³⁴-⁹])", "^", with_long_fractions(prose))
    text = unicodedata.normalize("NFKC", text).replace("\u2044", "/")
    text = re.sub(r"[€£¥₩₹]|(?<= ) ", "", text).replace(" and a half", " 1/2")
    return [value_of(amount) for amount in AMOUNT.findall(text)]


def value_of(amount: str) -> str:
    number = NUMBER.fullmatch(amount)
    if not number or len(amount) > 60:
        return ""
    value = Decimal(re.sub("[,' ]", "", number["whole"] or "0"))
    if number["top"]:
        value += Decimal(number["top"]) / Decimal(number["bottom"])
    value *= prod(SCALES[word.lower()] for word in re.findall(SCALE, number["scales"]))
    if number["minus"]:
        value = -value
    return f"{value.normalize():f}"
