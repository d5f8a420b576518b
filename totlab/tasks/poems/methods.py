"""Whole poems, their lines pooled, and a search line by line. All have the checker's help, and the same budget."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

from ...models import Model
from ...models.function import as_model
from ...models.usage import metered
from ...tree import Node
from .asking import LINES_AT_ONCE, POEMS_AT_ONCE, may_ask, next_lines, prompt_for, sample_poems, verses
from .rules import DEPTH, HERE, flaw
from .sounds import rhymes, words

BUDGET = 2500  # tokens for one poem, read and written
END_WORDS = Counter[str](json.loads((HERE / "end_words.json").read_bytes()))  # Granite's, on the tuning topics
Rank = Callable[[list[Node]], list[Node]]  # the lines that are worth trying, in order


def whole_poems(model: Model, root: Node, budget: int = BUDGET, seed: int = 0) -> Node:
    """Ask for whole poems, eight at a time, until one passes."""
    model = as_model(model)  # so that a plain function's tokens count against the budget
    length = root.state.length
    node = root
    with metered() as calls:
        while may_ask(calls, budget, POEMS_AT_ONCE):
            for reply in sample_poems(model, root, length, 1000 * seed + len(calls)):
                node = root
                for line in verses(reply)[:length]:
                    node = node.grow(line, prompt_for(root), reply)
                if node.depth == length and not flaw(node.state.lines):
                    return node
    return node


def pooled(model: Model, root: Node, budget: int = BUDGET, seed: int = 0) -> Node:
    """Ask for whole poems of four lines, put their legal lines in one pool, and pair any two that rhyme."""
    model = as_model(model)
    pool: list[str] = []
    lines: list[str] = []
    with metered() as calls:
        while len(lines) < root.state.length and may_ask(calls, budget, POEMS_AT_ONCE):
            for reply in sample_poems(model, root, DEPTH, 1000 * seed + len(calls)):
                pool += [line for line in verses(reply) if not flaw([line])]
            lines = couplets_from(pool)
    node = root
    for line in lines[: root.state.length]:
        node = node.grow(line)
    return node


def couplets_from(pool: list[str]) -> list[str]:
    """The lines of a poem, made of each pair that can be added to those before."""
    lines: list[str] = []
    ends = {line: words(line)[-1] for line in pool}
    for first, second in combinations(ends, 2):
        if rhymes(ends[first], ends[second]) and not flaw([*lines, first, second]):
            lines += [first, second]
    return lines


def search(
    model: Model, root: Node, patience: float = 1, rank: Rank = list, budget: int = BUDGET, seed: int = 0
) -> Node:
    """Write a line at a time. Take a line back when `patience` calls have found no rhyme for it."""
    model = as_model(model)
    untried: dict[Node, list[Node]] = defaultdict(list)
    asked = Counter[Node]()
    node = root
    with metered() as calls:
        while node.depth < root.state.length:
            if untried[node]:
                node = untried[node].pop(0)
            elif node.depth % 2 == 1 and asked[node] >= patience:
                node = node.path[-2]  # its parent
            elif may_ask(calls, budget, LINES_AT_ONCE):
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
    closers = [word for word in END_WORDS if rhymes(word, used[-1]) and word not in used]
    return sum(END_WORDS[word] for word in closers) / END_WORDS.total()


def look_ahead(nodes: list[Node], threshold: float = 0.02) -> list[Node]:
    """Prune the lines that show too little promise, and put the best of the rest first."""
    values = {node: node.score(promise(node.state.lines)) for node in nodes}
    promising = [node for node in nodes if values[node] >= threshold]
    return sorted(promising, key=lambda node: values[node], reverse=True)
