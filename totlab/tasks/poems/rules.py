"""The puzzle and its checker. A state is a topic and the lines so far, and a thought is a line."""

from collections.abc import Sequence
from pathlib import Path
from sys import modules
from typing import NamedTuple

from ...errors import InputError
from ...support.files import FilePath
from ...support.tables import read_table
from ...task import Check
from ...tree import Node
from .sounds import pronunciations, rhymes, syllables, words

HERE = Path(__file__).parent
DEPTH = 4
LONGEST_TOPIC = 200  # characters


class Poem(NamedTuple):
    topic: str
    length: int = DEPTH  # lines, when it is finished
    lines: tuple[str, ...] = ()


def start(puzzle: str | Poem) -> Node:
    """The root of a new tree, for a topic or for Poem(topic, length)."""
    topic, length, _ = puzzle if isinstance(puzzle, Poem) else Poem(puzzle)
    if not isinstance(topic, str) or not 0 < len(topic.strip()) <= LONGEST_TOPIC:
        raise InputError(f"A topic is a text of 1 to {LONGEST_TOPIC} characters, such as 'the sea', not {topic!r:.50}.")
    if not isinstance(length, int) or length < 2 or length % 2:
        raise InputError(f"A poem in couplets has 2, 4, 6 or more lines, not {length!r}.")
    return Node(Poem(" ".join(topic.split()), length), modules[__package__])


def advance(poem: Poem, line: str) -> Poem:
    return poem._replace(lines=(*poem.lines, line))


def show(poem: Poem) -> str:
    return poem.topic


def answer(node: Node) -> str:
    return "\n".join(node.state.lines)


def fault(node: Node) -> str:
    return flaw(node.state.lines)


def solved(node: Node) -> Check:
    written = len(node.state.lines)
    reason = fault(node)
    if not reason and written != node.state.length:
        reason = f"it has {written} of {node.state.length} lines"
    return Check(not reason, reason or "it keeps the rule")


def read_puzzles(path: FilePath) -> list[str]:
    """A topic on each line, or in a column called "topic"."""
    return read_table(path, ["topic"], lambda topic: show(start(topic).state))


def tuning_puzzles() -> list[str]:
    return (HERE / "topics.txt").read_text("utf-8").splitlines()[:8]


def held_out_puzzles() -> list[str]:
    return (HERE / "topics.txt").read_text("utf-8").splitlines()[8:]


def flaw(lines: Sequence[str]) -> str:
    """The first thing that is wrong with a poem so far, or "" if nothing is."""
    ends: list[str] = []
    for number, line in enumerate(lines, 1):
        unknown = [word for word in words(line) if not pronunciations(word)]
        if unknown:
            return f"line {number} has a word that is not in the dictionary: {unknown[0]}"
        if not 7 <= syllables(line) <= 9:
            return f"line {number} needs 7 to 9 syllables, and has {syllables(line)}"
        end = words(line)[-1]
        if end in ends:
            return f"line {number} repeats an end word: {end}"
        if number % 2 == 0 and not rhymes(end, ends[-1]):
            return f"line {number} does not rhyme: {ends[-1]}, {end}"
        ends.append(end)
    return ""
