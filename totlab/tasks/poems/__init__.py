"""Poems in rhymed couplets, with 7 to 9 syllables in a line. A puzzle is a topic, and a thought is a line.

Lesson 15 builds the checker and the methods. Every method has the checker's help.
"""

import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf
from pathlib import Path
from sys import modules
from typing import NamedTuple

from ...errors import InputError
from ...models import Model, begun
from ...models.function import as_model
from ...models.usage import metered
from ...support.files import FilePath
from ...support.tables import read_table
from ...task import Check
from ...thinking import is_cut_off
from ...tree import Node

HERE = Path(__file__).parent
DEPTH = 4
THOUGHTS_ARE_LINES = True
LONGEST_TOPIC = 200  # characters
BUDGET = 2500  # tokens for one poem, read and written
END_WORDS = Counter[str](json.loads((HERE / "end_words.json").read_bytes()))  # Granite's, on the tuning topics
Rank = Callable[[list[Node]], list[Node]]  # the lines that are worth trying, in order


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
    return Node(Poem(" ".join(topic.split()), length), modules[__name__])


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


@cache
def dictionary() -> dict[str, list[str]]:
    """Each word's sounds, by the first entry for it in the CMU Pronouncing Dictionary (see cmudict.LICENSE)."""
    text = lzma.decompress((HERE / "cmudict.dict.xz").read_bytes()).decode()
    entries = (line.partition("#")[0].split() for line in text.splitlines())
    return {word: sounds for word, *sounds in entries if "(" not in word}


def words(line: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", line.lower().replace("’", "'"))


def syllables(line: str) -> int:
    return sum(sound[-1].isdigit() for word in words(line) for sound in dictionary()[word])


def rhyme(word: str) -> str:
    """A word's sounds from its last stressed vowel on. Two words rhyme if these are the same."""
    sounds = dictionary()[word]
    last = max((i for i, sound in enumerate(sounds) if sound[-1] in "12"), default=0)
    return " ".join(sound.rstrip("012") for sound in sounds[last:])


def flaw(lines: Sequence[str]) -> str:
    """The first thing that is wrong with a poem so far, or "" if nothing is."""
    ends: list[str] = []
    for number, line in enumerate(lines, 1):
        if unknown := [word for word in words(line) if word not in dictionary()]:
            return f"line {number} has a word that is not in the dictionary: {unknown[0]}"
        if not 7 <= syllables(line) <= 9:
            return f"line {number} needs 7 to 9 syllables, and has {syllables(line)}"
        end = words(line)[-1]
        if end in ends:
            return f"line {number} repeats an end word: {end}"
        if number % 2 == 0 and rhyme(end) != rhyme(ends[-1]):
            return f"line {number} does not rhyme: {ends[-1]}, {end}"
        ends.append(end)
    return ""


def prompt_for(node: Node) -> str:
    request = f"Write a rhyming poem about {node.state.topic}. Use short lines."
    return begun(request, "".join(f"{line}\n" for line in node.state.lines))


def verses(reply: str) -> list[str]:
    """A reply's lines, without titles, remarks such as "Here is a poem:", or a last line that was cut off."""
    whole = reply.split("\n")
    if is_cut_off(reply):
        whole.pop()
    return [line for line in map(str.strip, whole) if words(line) and line[0] not in "#*" and line[-1] != ":"]


def whole_poems(model: Model, root: Node, budget: int = BUDGET, seed: int = 0) -> Node:
    """Ask for whole poems, eight at a time, until one passes."""
    prompt = prompt_for(root)
    length = root.state.length
    node = root
    stop = "\n\n" if length <= 4 else None  # the model leaves a blank line after every four
    write = partial(as_model(model), n=8, temperature=0.8, max_tokens=12 * length, stop=stop)
    with metered() as calls:
        while sum(call.tokens for call in calls) < budget:
            [replies] = write([prompt], seed=1000 * seed + len(calls))
            for reply in replies:
                node = root
                for line in verses(reply)[:length]:
                    node = node.grow(line, prompt, reply)
                if node.depth == length and not flaw(node.state.lines):
                    return node
    return node


def next_lines(model: Model, node: Node, seed: int) -> list[Node]:
    """Sample 16 next lines, grow those that are new, and return those that the checker passes."""
    prompt = prompt_for(node)
    children = []
    [replies] = model([prompt], n=16, temperature=0.8, max_tokens=14, stop="\n", seed=seed)
    for reply in replies:
        for line in verses(reply):
            if line not in [child.thought for child in node.children]:
                children.append(node.grow(line, prompt, reply))
    return [child for child in children if not flaw(child.state.lines)]


def search(
    model: Model, root: Node, patience: float = 1, rank: Rank = list, budget: int = BUDGET, seed: int = 0
) -> Node:
    """Write a line at a time. Take a line back when `patience` calls have found no rhyme for it."""
    model = as_model(model)  # so that a plain function's tokens count against the budget
    untried: dict[Node, list[Node]] = defaultdict(list)
    asked = Counter[Node]()
    node = root
    with metered() as calls:
        while node.depth < root.state.length:
            if untried[node]:
                node = untried[node].pop(0)
            elif node.depth % 2 == 1 and asked[node] >= patience:
                node = node.path[-2]  # its parent
            elif sum(call.tokens for call in calls) < budget:
                untried[node] = rank(next_lines(model, node, 1000 * seed + asked[node]))
                asked[node] += 1
            else:
                break
    return node


def promise(lines: Sequence[str]) -> float:
    """The share of the model's usual end words that could close the open rhyme; 1 if no rhyme is open."""
    if len(lines) % 2 == 0:
        return 1.0
    used = [words(line)[-1] for line in lines]
    closers = [word for word in END_WORDS if rhyme(word) == rhyme(used[-1]) and word not in used]
    return sum(END_WORDS[word] for word in closers) / END_WORDS.total()


def look_ahead(nodes: list[Node], threshold: float = 0.02) -> list[Node]:
    """Prune the lines that show too little promise, and put the best of the rest first."""
    values = {node: node.score(promise(node.state.lines)) for node in nodes}
    kept = [node for node in nodes if values[node] >= threshold]
    return sorted(kept, key=lambda node: -values[node])


METHODS = {
    "best_of_k": whole_poems,
    "forward": partial(search, patience=inf),
    "dfs": search,
    "look_ahead": partial(search, patience=inf, rank=look_ahead),
    "tot": partial(search, rank=look_ahead),
}
ON_REQUEST = ["look_ahead"]
