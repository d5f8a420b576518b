"""The problems, and reading a number out of a reply."""

import os
import re
from decimal import Decimal
from typing import NamedTuple

from ...errors import InputError
from ...parsing.wordings import plain
from ...support.downloads import GitHubFiles
from ...support.files import read_json
from ...thinking import is_cut_off, visible

TEST = "grade_school_math/data/test.jsonl"
CHECKSUMS = {
    "LICENSE": "86bbb73e855821d7c401912fd4bf82e34313e6e3b6fd6f909f2b6cc9e209a53b",
    TEST: "3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14",
}
FILES = GitHubFiles("gsm8k", "openai/grade-school-math", "3101c7d5072418e28b9008a6636bde82a006892c", CHECKSUMS)
NUMBER = re.compile(r"(?<![\w.)])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:/\d+)?", re.ASCII)
LABEL = re.compile(r"(?im)\banswer\W{0,3}(?:is\b|:)|####(?= *[-$\d][\d,.]*\s*$)|\\boxed")


class Problem(NamedTuple):
    """A question, its answer if that is known, and the steps so far. No prompt holds the key."""

    question: str
    key: str = ""
    steps: tuple[str, ...] = ()


def numbers_in(text: str) -> list[str]:
    """Each number in its plainest form, so that $1,200.00 is 1200."""
    text = re.sub(r"\\d?frac{(\d+)}{(\d+)}", r"\1/\2", plain(text))
    text = text.replace("{,}", ",").replace("\\", "").replace("\u2212", "-")
    parts = [number.replace(",", "").partition("/") for number in NUMBER.findall(text)]
    return [f"{(Decimal(a) / Decimal(b or 1)).normalize() + 0:f}" for a, _, b in parts if Decimal(b or 1)]


def read_answer(reply: str) -> str:
    """The number that a reply declares, or else the one in its last sentence. A reply that was cut off has none.

    Of several, as in "It goes 160 km in 2 hours", only the result of the reply's last equation counts.
    """
    text = re.sub(r"≈|\\approx", "=", visible(reply))
    *labelled, ending = LABEL.split(text)
    lines = [line for line in ending.splitlines() if re.search(r"\w", line)]
    if is_cut_off(reply) or not lines:
        return ""
    sentence = lines[0].split(". ")[0] if labelled else lines[-1].split(". ")[-1]
    numbers = numbers_in(sentence.rpartition("=")[2])
    if numbers and ("=" in sentence or len(set(numbers)) == 1 or labelled and re.match(r"\W*\d", sentence)):
        return numbers[0]
    results = numbers_in(text.rpartition("=")[2])[:1] if "=" in text else []
    return next((result for result in results if result in numbers), "")


def read_puzzles(path: str | os.PathLike[str]) -> list[Problem]:
    """Problems from JSON Lines, or from a JSON list. Each has a "question", and an "answer" that ends in its number."""
    problems = []
    for line, value in read_json(path):
        for entry in value if isinstance(value, list) else [value]:
            match entry:
                case {"question": str(question), "answer": answer} if question and (key := read_answer(str(answer))):
                    problems.append(Problem(question, key))
                case _:
                    raise InputError(f'{path}, line {line}: a problem needs a "question", and a number as "answer".')
    if not problems:
        raise InputError(f"{path} has no problems.")
    return problems


def held_out_puzzles() -> list[Problem]:
    """Test problems 161 to 460. The first 160 were used to choose the verifier's layer."""
    return read_puzzles(FILES.locate(TEST))[160:460]
