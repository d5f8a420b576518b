"""Examples from a learner's own functions, and what they imply: the vocabulary, the queries' form and the limits."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..errors import InputError, name_of, wrong_shape
from ..models.prompts import query_of
from .examples import Example, Group

if TYPE_CHECKING:
    from .trainer import Trainer

Maker = Callable[[], tuple[str, str]]  # makes one prompt and the reply that the model should learn
Source = Maker | list[tuple[str, str]]  # from a list, examples are drawn at random
LONGEST = 4096  # tokens in an example
LARGEST = 20_000  # tokens in a vocabulary


class Batches:
    """Draws batches from the sources, and keeps the trainer's card true of all that has been drawn."""

    def __init__(self, sources: Sequence[Maker], trainer: "Trainer", tokens: int) -> None:
        self.sources, self.trainer, self.tokens = sources, trainer, tokens
        self.known = list(trainer.card["queries"])
        self.ends: dict[int, tuple[str, str]] = {}  # the first and last word that all of a source's queries share
        self.first: dict[int, tuple[int, int]] = {}  # hashes of the first prompt and reply that each query came with

    def batch(self) -> list[Group]:
        """An equal share of the tokens from each source, and an equal say in the loss."""
        groups = []
        for number in range(len(self.sources)):
            examples, room = [], self.tokens / len(self.sources)
            while room > 0:
                example, size = self.draw(number)
                examples.append(example)
                room -= size
            groups.append(Group(examples, 1 / len(self.sources)))
        return groups

    def draw(self, number: int) -> tuple[Example, int]:
        """An example and its size in tokens."""
        name, tokenizer = f"The source {name_of(self.sources[number])}", self.trainer.tokenizer
        match self.sources[number]():
            case (str(prompt), str(reply)) if query := query_of(prompt):
                read, written = len(tokenizer.split(query)), len(tokenizer.split(reply))
            case other:
                raise wrong_shape(name, other, "(prompt, reply): two strings, of which the first is not blank")
        first_prompt, first_reply = self.first.setdefault(hash((number, query)), (hash(prompt), hash(reply)))
        if first_prompt != hash(prompt) and first_reply != hash(reply):
            raise InputError(
                f"{name} gave different replies to prompts that differ only before their last blank line. A pocket "
                f"model reads only what follows that, here {query[:60]!r}. Take the blank line out."
            )
        if read + written > LONGEST:
            raise InputError(f"{name} made an example of {read + written:,} tokens. The limit is {LONGEST:,}.")
        self.trainer.grow_vocabulary(query, reply)
        if len(tokenizer.vocabulary) > LARGEST:
            raise InputError(f"{name} has taken the vocabulary past {LARGEST:,} tokens. Put spaces between letters.")
        self.note_form(number, query)
        limits = self.trainer.card["limits"]
        self.trainer.card["limits"] = {
            "query": max(limits["query"], read + written),  # a prompt may end with part of a reply
            "reply": max(limits["reply"], 2 * written),
        }
        return Example(prompt, reply), read + written

    def note_form(self, number: int, query: str) -> None:
        """A model refuses a query unless it has the words that began and ended all the queries of some source."""
        if any(re.match(pattern, query) for pattern in self.known):
            return
        words = query.split()
        first, last = self.ends.get(number, (words[0], words[-1]))
        self.ends[number] = (first if first == words[0] else "", last if last == words[-1] else "")
        forms = [f"(?={re.escape(first)})(?s:.*){re.escape(last)}" for first, last in self.ends.values()]
        self.trainer.card["queries"] = self.known + forms
