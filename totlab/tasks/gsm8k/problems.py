"""The problems: GSM8K's own, and a learner's."""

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


class Problem(NamedTuple):
    """A question, its answer if that is known, and the steps so far. No prompt holds the key."""

    question: str
    key: str = ""
    steps: tuple[str, ...] = ()


def read_puzzles(path: FilePath) -> list[Problem]:
    """Problems from a table. Each has a "question", and an "answer" that ends in its number."""
    return read_table(path, ["question|problem", "answer|final answer|target|solution"], problem_of)


def problem_of(question: object, answer: object) -> Problem:
    key = read_answer(str(answer), str(question))
    if not isinstance(question, str) or not question.strip() or not key:
        raise InputError('A problem needs a "question", and one number as its "answer".')
    return Problem(question, key)


def held_out_puzzles() -> list[Problem]:
    """Test problems 161 to 460. The first 160 were used to choose the verifier's layer."""
    return read_puzzles(FILES.locate(TEST))[160:460]
