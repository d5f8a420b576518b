"""What the tree is compared with. Each has about the tree's tokens, and settings chosen on the tuning sentences."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from math import exp
from typing import NamedTuple

from ...models import Model
from ...models.scores import ScoringModel
from ...models.usage import metered
from ...tree import Exchange, Node
from .beam import BREADTH, NEUTRAL, OPENING, likelihood, log_probabilities, look_ahead, next_words, tot
from .puzzles import tuning_puzzles
from .rules import Order, answer, follow, passes, words_of

REQUEST = """Put the words in order, to make one sentence.

Words: tall is the very tower
Sentence: the tower is very tall

Words: {words}
Sentence:"""
REQUEST_TOKENS = 62  # for Granite, with its chat template and without the words
MOST_SAMPLES = 200  # an order that was drawn before costs nothing, so the budget alone may never end a loop
MIDDLE = "... and then"  # what comes before a pair of words
PAIR_BREADTH = 200


def tokens_in(model: Model, order: Order) -> int:
    """The length of the words left. A recording has no tokenizer, so this is found from what scoring them costs."""
    if not isinstance(model, ScoringModel):
        return len(order.left)
    with metered() as calls:
        log_probabilities(model, NEUTRAL, ["a"])
        log_probabilities(model, NEUTRAL, order.left)
    return len(order.left) + calls[-1].tokens  # a word's last token is free


def budget(model: Model, root: Node) -> int:
    """About what `tot` spends. Each order in its beam pays for the word that it adds, and for long words not added."""
    words = len(root.state.left)
    extra_tokens = tokens_in(model, root.state) - words
    return BREADTH * words + BREADTH * extra_tokens * words // 2


def ask(model: Model, root: Node, temperature: float = 0.5, seed: int = 0) -> Node | None:
    """Ask for the sentence as often as the budget allows, and vote among the replies that use the right words."""
    length = tokens_in(model, root.state)
    for_replies = budget(model, root) - REQUEST_TOKENS - length
    n = max(1, round(for_replies / (length + 2)))
    prompt = REQUEST.format(words=" ".join(root.state.left))
    [replies] = model([prompt], n=n, temperature=temperature, max_tokens=2 * length + 8, seed=seed)
    root.exchanges.append(Exchange(prompt, tuple(replies)))
    ends = [read_reply(root, prompt, reply) for reply in replies]
    votes = Counter(end for end in ends if passes(end))
    return votes.most_common(1)[0][0] if votes else None


def read_reply(root: Node, prompt: str, reply: str) -> Node:
    """The order in a line of a reply, whatever its capitals. A reply that has none is kept as a remark."""
    wanted = sorted(word.casefold() for word in root.state.left)
    for line in reply.splitlines():
        words = words_of(line.removeprefix("Sentence:").casefold())
        if sorted(words) == wanted:
            return follow(root, as_given(words, root.state))
    return root.grow(f"“{reply.strip()}”", prompt, reply)


def as_given(words: list[str], order: Order) -> list[str]:
    """Words in lower case, each with the capitals that it has in the puzzle."""
    spellings = defaultdict(list)
    for word in sorted(order.left):  # so that "The" is used before "the"
        spellings[word.casefold()].append(word)
    return [spellings[word].pop(0) for word in words]


def greedy(model: Model, root: Node) -> Node | None:
    """The best next word each time, looking ahead. It has no use for more tokens; `restarts` has."""
    return tot(model, root, breadth=1)


def choices_after(node: Node) -> list[Node]:
    return node.children or next_words([node])


def likeliest(model: Model, root: Node, candidates: Iterable[Node]) -> Node:
    """Take finished orders until the budget is spent, and return the one that the model finds likeliest."""
    values = {}
    with metered() as calls:
        allowed = budget(model, root)
        for node in candidates:
            [value] = likelihood(model, [node])
            values[node] = node.score(value)
            if sum(call.tokens for call in calls) >= allowed:
                break
    return max(values, key=lambda node: values[node])


def restarts(model: Model, root: Node) -> Node:
    """Greedy, again and again: from each choice of the first two words, the most promising first."""

    def finish(node: Node) -> Node:
        while not passes(node):
            children = choices_after(node)
            values = look_ahead(model, children)
            node = children[values.index(max(values))]
        return node

    def orders() -> Iterator[Node]:
        starts = next_words(next_words([root]))
        values = dict(zip(starts, look_ahead(model, starts)))
        for node in sorted(starts, key=lambda node: values[node], reverse=True):
            yield finish(node)

    return likeliest(model, root, orders())


def best_of_k(model: Model, root: Node, temperature: float = 1.0, seed: int = 0) -> Node:
    """Sample whole orders a word at a time, by the tree's own values, and keep the likeliest."""
    rng = random.Random(f"{seed} {root.state.left}")

    def sample() -> Node:
        node = root
        while not passes(node):
            children = choices_after(node)
            values = look_ahead(model, children)
            weights = [exp((value - max(values)) / temperature) for value in values]
            [node] = rng.choices(children, weights)
        return node

    return likeliest(model, root, (sample() for _ in range(MOST_SAMPLES)))


class Chain(NamedTuple):
    """An order in the making, with no node, since `pairs` tries many thousands."""

    gain: float
    placed: tuple[str, ...]
    left: tuple[str, ...]


def pair_gains(model: Model, words: list[str]) -> dict[tuple[str, str], float]:
    """How much likelier each word is after each other than out of context. "" stands for either end of the sentence."""
    alone = dict(zip(words, log_probabilities(model, NEUTRAL, words)))
    gains = {}
    for word, value in zip(words, log_probabilities(model, OPENING, words)):
        gains["", word] = value - alone[word]
    endings = {(first, second): f"{first} {second}" for first in words for second in words}
    endings |= {(word, ""): f"{word}." for word in words}
    before = dict(zip(words, log_probabilities(model, MIDDLE, words)))
    for (first, second), value in zip(endings, log_probabilities(model, MIDDLE, list(endings.values()))):
        gains[first, second] = value - before[first] - alone.get(second, 0)
    return gains


def best_chains(words: tuple[str, ...], gains: dict[tuple[str, str], float]) -> list[Chain]:
    """The orders whose neighbours fit best, by a wide beam in plain code."""
    chains = [Chain(0, (), words)]
    for _ in words:
        longer = []
        for chain in chains:
            last = chain.placed[-1] if chain.placed else ""
            for word in dict.fromkeys(chain.left):
                place = chain.left.index(word)
                left = chain.left[:place] + chain.left[place + 1 :]
                gain = chain.gain + gains[last, word]
                if not left:
                    gain += gains[word, ""]
                longer.append(Chain(gain, (*chain.placed, word), left))
        chains = sorted(longer, reverse=True)[:PAIR_BREADTH]
    return chains


def pairs(model: Model, root: Node) -> Node:
    """Score each pair of words once, search those scores in plain code, and let the model read the best orders."""

    def orders() -> Iterator[Node]:
        gains = pair_gains(model, sorted(set(root.state.left)))
        for chain in best_chains(root.state.left, gains):
            yield follow(root, chain.placed)

    return likeliest(model, root, orders())


@cache
def known_neighbours() -> set[tuple[str, str]]:
    """The words that stand side by side in the tuning sentences. "" comes before a first word."""
    return {pair for sentence in tuning_puzzles() for pair in pairwise(["", *sentence.split()])}


def neighbours(model: Model, nodes: list[Node]) -> list[float]:
    """An evaluator in plain code, not a model: how many of an order's neighbours are known ones."""
    values = []
    for node in nodes:
        words = ["", *answer(node).casefold().split()]
        known = [pair for pair in pairwise(words) if pair in known_neighbours()]
        values.append(float(len(known)))
    return values


def no_model(model: Model, root: Node) -> Node | None:
    """The control: the same beam, judged in plain code."""
    return tot(model, root, evaluator=neighbours)
