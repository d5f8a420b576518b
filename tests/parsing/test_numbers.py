import random
from fractions import Fraction

import pytest

from totlab.parsing.numbers import numbers_in
from totlab.parsing.prose import as_prose

NUMBERS = {
    "2.5": ["2 1/2", "2½", "2 ½", "2 and 1/2", "2 and a half", "2\\frac{1}{2}", "2\\,\\tfrac12", "2\\ 1/2", "5 / 2"],
    "-2.5": ["-2 1/2", "−$2.50", "-\\frac{5}{2}", "\\frac{-5}{2}", "negative 2.5", "-€2.50"],
    "70000": ["70,\\!000", "70\\,000", "70{,}000", "70 000", "70\u202f000", "7만 원"],
    "1500000": ["1.5 million", "\\$1.5\\text{ Million}", "1 1/2 million", "15 hundred thousand", "１５０００００"],
    "12.5": ["12.5%", "12.5\\%", "12.50 percent", "12.5 m²"],
    "70000000": ["70 million", "7천만 원"],
    "0": ["0", "-0", "0.00"],
    "": ["1.5M", "18k", "2 dozen", "5²", "4\\pi", "√2", "1,5", "1.000,50", "70, 000", "1.2.3", "2 and a third", "1/0"],
}  # fmt: skip


@pytest.mark.parametrize("text, number", [(text, number) for number in NUMBERS for text in NUMBERS[number]])
def test_a_number_is_read_whole_or_not_at_all(text, number):
    assert numbers_in(as_prose(f"It is {text} in all.")) == [number]


def test_numbers_that_only_share_a_sentence_stay_apart():
    assert numbers_in("In week 2, 18 millionaires sold 5 hats and 6 caps to H2O (3 more).") == [
        "2",
        "18",
        "5",
        "6",
        "3",
    ]


def test_any_mixed_number_with_any_scale():
    rng = random.Random(0)
    for _ in range(300):
        whole, top, bottom = rng.randint(1, 9999), rng.randint(1, 7), rng.choice([8, 10, 16, 25])
        word, scale = rng.choice([("", 1), (" thousand", 1000), (" billion", 10**9)])
        text = rng.choice(["{} {}/{}", "{:,} {}/{}", "{}\\dfrac{{{}}}{{{}}}"]).format(whole, top, bottom) + word
        [number] = numbers_in(as_prose(text))
        assert Fraction(number) == (whole + Fraction(top, bottom)) * scale, text
