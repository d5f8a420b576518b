"""Examples from a learner's own functions, and what they imply: the vocabulary, the queries' form and the limits."""

import random
import re
from collections.abc import Callable, Sequence
from functools import partial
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


def makers_of(sources: Sequence[Source], seed: int) -> list[Maker]:
    """Each source as a function."""
    wanted = "The sources must be a list of functions that return a (prompt, reply), or of lists of those."
    if not isinstance(sources, Sequence) or not sources:
        raise InputError(wanted)
    makers: list[Maker] = []
    for source in sources:
        if callable(source):
            makers.append(source)
        elif not isinstance(source, list):
            raise InputError(wanted)
        elif not source:
            raise InputError("A source is an empty list. If it came from searches or rollouts, none of them won.")
        else:
            makers.append(partial(random.Random(seed).choice, source))
    return makers


class Batches:
    """Draws batches from the sources, and keeps the trainer's card true of all that has been drawn."""

    def __init__(self, sources: Sequence[Maker], trainer: "Trainer", tokens: int) -> None:
        self.sources = sources
        self.trainer = trainer
        self.tokens = tokens
        self.known_forms = list(trainer.card["queries"])
        self.shared_ends: dict[int, tuple[str, str]] = {}  # the first and last word of all of a source's queries
        self.first_seen: dict[int, tuple[int, int]] = {}  # hashes of the first prompt and reply of each query

    def batch(self) -> list[Group]:
        """An equal share of the tokens from each source, and an equal say in the loss."""
        groups = []
        for number in range(len(self.sources)):
            examples = []
            room = self.tokens / len(self.sources)
            while room > 0:
                example, size = self.draw(number)
                examples.append(example)
                room -= size
            groups.append(Group(examples, 1 / len(self.sources)))
        is_new = self.trainer.card["step"] == 0
        limit = is_new and self.trainer.tokenizer.limit_on_numbers()
        if limit:
            print(f"The model will read any number only if an example holds one above 10. So far none does. {limit}")
        return groups

    def draw(self, number: int) -> tuple[Example, int]:
        """An example from one source, and its size in tokens."""
        source = self.sources[number]
        name = f"The source {name_of(source)}"
        match source():
            case (str(prompt), str(reply)) if query_of(prompt):
                query = query_of(prompt)
            case other:
                raise wrong_shape(name, other, "(prompt, reply): two strings, of which the first is not blank")
        if self.depends_on_unread_text(number, query, prompt, reply):
            raise InputError(
                f"{name} gave different replies to prompts that differ only before their last blank line. A pocket "
                f"model reads only what follows that, here {query[:60]!r}. Take the blank line out."
            )
        tokenizer = self.trainer.tokenizer
        reply_size = len(tokenizer.split(reply))
        size = len(tokenizer.split(query)) + reply_size
        if size > LONGEST:
            raise InputError(f"{name} made an example of {size:,} tokens. The limit is {LONGEST:,}.")
        self.trainer.grow_vocabulary(query, reply)
        if len(tokenizer.vocabulary) > LARGEST:
            raise InputError(f"{name} has taken the vocabulary past {LARGEST:,} tokens. Put spaces between letters.")
        self.note_form(number, query)
        limits = self.trainer.card["limits"]
        self.trainer.card["limits"] = {
            "query": max(limits["query"], size),  # a prompt may end with part of a reply
            "reply": max(limits["reply"], 2 * reply_size),
        }
        return Example(prompt, reply), size

    def depends_on_unread_text(self, number: int, query: str, prompt: str, reply: str) -> bool:
        """Did this source give the same query before, within another prompt and with another reply?"""
        key = hash((number, query))  # hashes, since a long run draws more text than is worth keeping
        first_prompt, first_reply = self.first_seen.setdefault(key, (hash(prompt), hash(reply)))
        return first_prompt != hash(prompt) and first_reply != hash(reply)

    def note_form(self, number: int, query: str) -> None:
        """A model refuses a query unless it has the words that began and ended all the queries of some source."""
        if any(re.match(pattern, query) for pattern in self.known_forms):
            return
        words = query.split()
        first, last = self.shared_ends.get(number, (words[0], words[-1]))
        if first != words[0]:
            first = ""
        if last != words[-1]:
            last = ""
        self.shared_ends[number] = (first, last)
        forms = [f"(?={re.escape(first)})(?s:.*){re.escape(last)}" for first, last in self.shared_ends.values()]
        self.trainer.card["queries"] = self.known_forms + forms
