"""Text to tokens and back.

A token is a word, a whole number, a single sign or a fixed phrase. The usual space between two tokens is not a token:
decoding puts it back. A token that has no space before it, where one is usual, is marked as in "##,". Any other
space, and a line break, is a token of its own. So "Q: a, b" is the five tokens Q ##: a ##, b.

No vocabulary can hold every number. So one that meets a new number above 10 learns the digits, and from then on spells
any number that it lacks: "259" is 2 ##5 ##9.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...errors import InputError
from ..prompts import query_of

END = 0  # the first token of every vocabulary ends a reply
UNKNOWN = "<unknown>"  # stands for any other word, in a vocabulary that has it
JOINED = "##"
WORD = r"[^\W_]+"
DIGITS = [*"0123456789", *(JOINED + digit for digit in "0123456789")]


def usual_gap(before: str, after: str) -> str:
    """One space, but none at the start, beside other white space, or just inside brackets."""
    if not before or before[-1].isspace() or after[0].isspace():
        return ""
    return "" if before.endswith("(") or after.startswith(")") else " "


def written(piece: str, after: str) -> str:
    """What a piece adds to a text."""
    return piece.removeprefix(JOINED) if piece.startswith(JOINED) else usual_gap(after, piece) + piece


def spelled(number: str) -> list[str]:
    """A number's digits as pieces. The first is joined to what comes before only if the number was."""
    digits = number.removeprefix(JOINED)
    pieces = [JOINED + digit for digit in digits]
    if not number.startswith(JOINED):
        pieces[0] = digits[0]
    return pieces


@lru_cache(maxsize=4096)  # in training, each text is read several times
def pieces_of(text: str, pattern: str) -> tuple[str, ...]:
    """The pieces of a text, whether or not the vocabulary has them. The pattern finds a space, if any, and a piece."""
    pieces = []
    before = ""
    for gap, piece in re.findall(pattern, text, re.DOTALL):
        usual = usual_gap(before, piece)
        if gap and not usual:
            pieces.append(" ")
        pieces.append(JOINED + piece if usual and not gap else piece)
        before = piece
    return tuple(pieces)


class Tokenizer:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = list(vocabulary)
        self.ids = {piece: i for i, piece in enumerate(vocabulary)}
        phrases = [piece for piece in vocabulary[1:] if not piece.isalnum() and not piece.startswith(JOINED)]
        choices = [*map(re.escape, sorted(phrases, key=len, reverse=True)), WORD, "."]
        self.pattern = f"( ?)({'|'.join(choices)})"
        self.spells_numbers = all(digit in self.ids for digit in DIGITS)

    def split(self, text: str) -> list[str]:
        whole = pieces_of(text, self.pattern)
        if not self.spells_numbers:
            return list(whole)
        pieces = []
        for piece in whole:
            pieces += spelled(piece) if self.lacks_number(piece) else [piece]
        return pieces

    def lacks_number(self, piece: str) -> bool:
        """Is this a number of several digits that has no token?"""
        bare = piece.removeprefix(JOINED)
        if piece in self.ids or bare in self.ids:
            return False
        return bool(re.fullmatch("[0-9]{2,}", bare))

    def learn(self, text: str) -> list[int | None]:
        """Add a text's new pieces to the vocabulary. For each, return the token that stood for it until now."""
        pieces = self.split(text)
        if any(self.lacks_number(piece) and piece.removeprefix(JOINED) != "10" for piece in pieces):
            self.spells_numbers = True
            pieces = DIGITS + self.split(text)
        new = [piece for piece in dict.fromkeys(pieces) if piece not in self.ids]
        stand_ins = [self.nearest(piece) for piece in new]
        for piece in new:
            self.ids[piece] = len(self.vocabulary)
            self.vocabulary.append(piece)
        return stand_ins

    def nearest(self, piece: str) -> int | None:
        """A piece's own token, or else the best that can stand for it."""
        bare = piece.removeprefix(JOINED)
        options = [piece, bare]
        if UNKNOWN in self.ids and not piece.isspace():
            options += [bare.lower(), UNKNOWN]
        return next((self.ids[option] for option in options if option in self.ids), None)

    def encode(self, text: str) -> list[int]:
        """White space that the vocabulary lacks is passed over. Any other piece needs a `nearest` token."""
        tokens = []
        for piece in self.split(text):
            token = self.ids.get(piece) or self.nearest(piece)
            if token is not None:
                tokens.append(token)
            elif not piece.isspace():
                word = next(word for word in text.split() if piece.removeprefix(JOINED) in word)
                raise InputError(f"The pocket model has no token for {word[:30]!r}. {self.limit_on_numbers()}".strip())
        return tokens

    def limit_on_numbers(self) -> str:
        """A sentence on which numbers can be read, or "" if that is all of them or none."""
        numbers = {int(piece) for piece in self.vocabulary if piece.isdecimal()}
        if self.spells_numbers or not numbers:
            return ""
        span = f"from {min(numbers)} to {max(numbers)}"
        if len(numbers) <= max(numbers) - min(numbers):
            return f"It reads only {len(numbers)} of the numbers {span}."
        return f"Its numbers go {span}."

    def encode_query(self, prompt: str) -> list[int]:
        """A prompt may stop part-way through a reply, so a final line break is kept if it ends a token."""
        query = query_of(prompt)
        if prompt.endswith(query[-1:] + "\n"):
            query += "\n"
        return self.encode(query)

    def encode_reply(self, reply: str) -> list[int]:
        """A model can write "5" and then "##12", although "512" has no token. So if need be, try every other split."""
        try:
            return self.encode(reply)
        except InputError:
            if tokens := self.any_split(reply):
                return tokens
            raise

    def any_split(self, text: str) -> list[int] | None:
        """Some tokens that write exactly this text, if there are any."""
        ways: dict[int, list[int]] = {0: []}  # tokens that write the text up to each place
        while ways and len(text) not in ways:
            place = min(ways)
            tokens = ways.pop(place)
            for token, piece in enumerate(self.vocabulary):
                more = written(piece, after=text[place - 1 : place])
                if token != END and text.startswith(more, place):
                    ways.setdefault(place + len(more), [*tokens, token])
        return ways.get(len(text))

    def decode(self, tokens: Iterable[int]) -> str:
        text = ""
        for token in tokens:
            if token != END:
                text += written(self.vocabulary[token], after=text)
        return text
