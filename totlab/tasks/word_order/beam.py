"""The tree of lesson 15. Its look-ahead is that of Schmaltz, Rush and Shieber 2016 (arXiv 1604.08633)."""

from collections.abc import Callable, Sequence
from functools import partial

from ...methods import bfs
from ...models import Model
from ...tree import Node
from .rules import Order, moves

OPENING = "Here is a simple sentence:"
NEUTRAL = "Random words:"
BREADTH = 16

Judge = Callable[[Model, list[Node]], list[float]]  # an evaluator, once it has been given its model


def next_words(nodes: list[Node]) -> list[Node]:
    """A generator in plain code: every word that is left."""
    return [node.grow(word) for node in nodes for word in moves(node.state)]


def log_probabilities(model: Model, start: str, endings: Sequence[str]) -> list[float]:
    """How likely each ending is, after `start`."""
    texts = [f"{start} {ending}" for ending in endings]
    before, *totals = model.log_probability([start, *texts])
    return [total - before for total in totals]


def text_of(order: Order) -> str:
    """The words so far, with a full stop once none is left."""
    text = " ".join(order.placed)
    return text if order.left else f"{text}."


def likelihood(model: Model, nodes: list[Node]) -> list[float]:
    """The log-probability of the words so far."""
    return log_probabilities(model, OPENING, [text_of(node.state) for node in nodes])


def look_ahead(model: Model, nodes: list[Node]) -> list[float]:
    """The same, plus a guess at what the words left will add: the log-probability of each, out of context."""
    words = sorted({word for node in nodes for word in node.state.left})
    alone = dict(zip(words, log_probabilities(model, NEUTRAL, words)))
    values = []
    for node, so_far in zip(nodes, likelihood(model, nodes)):
        to_come = sum(alone[word] for word in node.state.left)
        values.append(so_far + to_come)
    return values


def tot(model: Model, root: Node, breadth: int = BREADTH, evaluator: Judge = look_ahead) -> Node | None:
    """A beam search, with one level for each word."""
    return bfs(root, next_words, partial(evaluator, model), len(root.state.left), breadth)
