"""From examples of text to the rows of numbers that the network is trained on."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from ..models.pocket.tokenizer import END, Tokenizer

ROW = 96  # tokens in a row, unless an example is longer


class Example(NamedTuple):
    prompt: str
    reply: str
    # Extra practice, seldom used: words to predict at the query's line breaks, such as a verdict on each choice.
    asides: tuple[str, ...] = ()


class Group(NamedTuple):
    """Examples of one kind. Their mean loss counts `weight` times in the whole."""

    examples: list[Example]
    weight: float


class Position(NamedTuple):
    """One place in a row."""

    token: int  # what the network reads here
    target: int  # what it should predict next
    weight: float  # how much that prediction counts in the loss
    example: int = -1  # a token sees only those of its own example


PADDING = Position(END, END, weight=0.0)


def label(example: Example, tokenizer: Tokenizer, ends: bool = True) -> list[Position]:
    """Pair each token with the next. Only the reply and any asides count: nobody asks the model to write a query.

    `ends` is false for a reply that was cut short. The model did not choose to end there, so the end does not count.
    """
    query = tokenizer.encode_query(example.prompt)
    reply = tokenizer.encode_reply(example.reply)
    asides = list(example.asides)
    positions = []
    for token in query[:-1]:
        if asides and tokenizer.vocabulary[token].startswith("\n"):
            positions.append(Position(token, tokenizer.ids[asides.pop(0)], weight=1.0))
        else:
            positions.append(Position(token, END, weight=0.0))
    for token, target in zip([query[-1], *reply], [*reply, END]):
        counts = ends or target != END
        positions.append(Position(token, target, weight=float(counts)))
    return positions


def weigh(groups: Iterable[Group], tokenizer: Tokenizer) -> list[list[Position]]:
    """Label all the examples, and share each group's weight among the predictions in it that count."""
    weighed = []
    for examples, weight in groups:
        labelled = [label(example, tokenizer) for example in examples]
        predictions = sum(position.weight for position in chain.from_iterable(labelled))
        share = weight / predictions
        for positions in labelled:
            weighed.append([Position(p.token, p.target, p.weight * share) for p in positions])
    return weighed


def pack(examples: list[list[Position]]) -> list[list[Position]]:
    """Fill rows of equal length with whole examples, longest first, so that little of the work goes on padding."""
    length = max(ROW, *map(len, examples))
    rows: list[list[Position]] = []
    longest_first = sorted(range(len(examples)), key=lambda number: -len(examples[number]))
    for number in longest_first:
        positions = [Position(p.token, p.target, p.weight, number) for p in examples[number]]
        for row in rows:
            if len(row) + len(positions) <= length:
                row.extend(positions)
                break
        else:
            rows.append(positions)
    return [row + [PADDING] * (length - len(row)) for row in rows]
