"""The puzzle: a state is the words placed and the words left, and a thought is the next word."""

import hashlib
import random
import unicodedata
from collections.abc import Sequence
from sys import modules
from typing import NamedTuple

from ...errors import InputError
from ...task import Check
from ...tree import Node

MOST_WORDS = 20
LONGEST_WORD = 40  # characters
LONGEST_LABEL = 42  # characters


class Order(NamedTuple):
    """No state holds the sentence. `solved` compares an answer with its hash, from which no order can be read."""

    placed: tuple[str, ...]
    left: tuple[str, ...]
    key_hash: str


def words_of(text: str) -> list[str]:
    """Words are separated by spaces. Punctuation at either end of a word is dropped, and capitals are kept."""
    text = unicodedata.normalize("NFC", text)
    punctuation = "".join(sign for sign in set(text) if unicodedata.category(sign).startswith("P"))
    words = [piece.strip(punctuation) for piece in text.split()]
    return [word for word in words if word]


def hash_of(words: Sequence[str]) -> str:
    """It ignores capitals, so "The" and "the" may change places."""
    text = " ".join(words).casefold()
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def start(sentence: str) -> Node:
    """The root of a new tree. The shuffle depends only on which words there are, so it is no clue to their order."""
    if not isinstance(sentence, str):
        raise InputError(f"A sentence is a text, such as 'the kettle is still warm', not {sentence!r:.50}.")
    words = words_of(sentence)
    if not 2 <= len(words) <= MOST_WORDS:
        raise InputError(f"A sentence needs 2 to {MOST_WORDS} words with spaces between; this has {len(words):,}.")
    longest = max(len(word) for word in words)
    if longest > LONGEST_WORD:
        raise InputError(f"A word may have {LONGEST_WORD} characters; this sentence has one of {longest:,}.")
    shuffled = sorted(words)
    random.Random(repr(shuffled)).shuffle(shuffled)
    return Node(Order((), tuple(shuffled), hash_of(words)), modules[__package__])


def moves(order: Order) -> list[str]:
    """Each word that is left, once."""
    return list(dict.fromkeys(order.left))


def advance(order: Order, word: str) -> Order | None:
    if word not in order.left:
        return None
    left = list(order.left)
    left.remove(word)
    return Order((*order.placed, word), tuple(left), order.key_hash)


def follow(node: Node, words: Sequence[str]) -> Node:
    """The node that these next words lead to. What is not yet in the tree is grown."""
    for word in words:
        grown = [child for child in node.children if child.thought == word]
        node = grown[0] if grown else node.grow(word)
    return node


def answer(node: Node) -> str:
    return " ".join(node.state.placed)


def passes(node: Node) -> bool:
    """The only check that a search may see: all the words are used."""
    return not node.state.left


def solved(node: Node) -> Check:
    """The grade. Only the original order counts, however good another may be."""
    if not passes(node):
        return Check(False, "it does not use all the words")
    if hash_of(node.state.placed) != node.state.key_hash:
        return Check(False, "the original has another order")
    return Check(True, "it is the original order")


def show(order: Order) -> str:
    return " / ".join(order.left)


def picture_label(node: Node) -> str:
    """The words so far. If they do not fit, the newest are shown."""
    text = answer(node) if node.is_step else ""
    if len(text) > LONGEST_LABEL:
        return f"…{text[-LONGEST_LABEL:]}"
    return text


def picture_details(node: Node) -> str:
    return f"Placed: {answer(node)}\nLeft: {show(node.state)}"
