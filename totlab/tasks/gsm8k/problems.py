"""The problems: GSM8K's own, and a learner's."""

import re
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...support.downloads import GitHubFiles
from ...support.files import FilePath
from ...support.tables import read_table
from .answers import read_answer

TEST = "grade_school_math/data/test.jsonl"
CHECKSUMS = {
    "LICENSE": "86bbb73e855821d7c401912fd4bf82e34313e6e3b6fd6f909f2b6cc9e209a53b",
    TEST: "3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14",
}
FILES = GitHubFiles("gsm8k", "openai/grade-school-math", "3101c7d5072418e28b9008a6636bde82a006892c", CHECKSUMS)

# What spreadsheets make of a number.
EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][-+]?\d\d?")
THOUSANDS_POINT = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
NO_KEY = re.compile(r"#[A-Z].*|\(.*\)|.*\d-|\d+-[A-Za-z]{3}|[A-Za-z]{3}-\d+")  # #DIV/0!, (7), 7-, and 2-Jan for 1/2


class Problem(NamedTuple):
    """A question, its answer if that is known, and the steps so far. No prompt holds the key."""

    question: str
    key: str = ""
    steps: tuple[str, ...] = ()


def read_puzzles(path: FilePath) -> list[Problem]:
    """Problems from a table. Each has a "question", and an "answer" that ends in its number."""

    def problem_of(question: object, answer: object) -> Problem:
        text = str(answer).strip()
        if EXPONENT.fullmatch(text):
            text = f"{Decimal(text):f}"
        if THOUSANDS_POINT.fullmatch(text) and "json" not in Path(path).suffix.lower():
            raise InputError(f"{text} could be thousands or a decimal. Write {text.replace('.', '')} or {text}0.")
        if not isinstance(question, str) or not question.strip():
            raise InputError('A problem needs some text as its "question".')
        key = read_answer(text, question)
        if not key or NO_KEY.fullmatch(text):
            raise InputError(f'A problem needs one number as its "answer", such as -1200.5, not {text[-30:]!r}.')
        return Problem(question.strip(), key)

    return read_table(path, ["question|problem", "answer|final answer|target|solution"], problem_of)


def held_out_puzzles() -> list[Problem]:
    """Test problems 161 to 460. The first 160 were used to choose the verifier's layer."""
    return read_puzzles(FILES.locate(TEST))[160:460]
