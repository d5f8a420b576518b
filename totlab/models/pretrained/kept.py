"""Which beginnings have their keys and values kept, and where. The least recently used make way for new ones."""

from collections import OrderedDict
from collections.abc import Iterable


class Token:
    """The last token of a beginning. Beginnings form a tree, so texts that begin alike share their first tokens."""

    __slots__ = ("children", "id", "is_read", "next", "parent", "position", "slot")

    def __init__(self, parent: "Token | None", id: int, slot: int) -> None:
        self.parent: Token = parent or self  # the root, which stands before every text, is its own parent
        self.id = id
        self.slot = slot  # where its keys, values and hidden state are
        self.position: int = parent.position + 1 if parent else -1
        self.is_read = parent is None  # until it is, its slot holds nothing of use
        self.children: dict[int, Token] = {}
        self.next: dict[int, float] = {}  # the log-probability of each next token that has been asked about

    def path(self) -> list["Token"]:
        """This token and those before it, last first."""
        path = []
        token = self
        while token.position >= 0:
            path.append(token)
            token = token.parent
        return path


class KeptTokens:
    """A tree of at most `capacity` tokens. What one batch uses must fit, and then none of that is dropped."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.root = Token(None, -1, -1)
        self.by_use: OrderedDict[Token, None] = OrderedDict()  # the least recently used is first

    def add(self, texts: list[list[int]]) -> list[list[Token]]:
        """The tokens of each text, in order. Those that are new are not yet read."""
        for text in texts:  # before anything is dropped, mark all that these texts can use
            token = self.root
            for id in text:
                if id not in token.children:
                    break
                token = token.children[id]
                self.by_use.move_to_end(token)
        paths = []
        for text in texts:
            path = []
            token = self.root
            for id in text:
                token = self.child(token, id)
                path.append(token)
            paths.append(path)
        return paths

    def child(self, parent: Token, id: int) -> Token:
        if id not in parent.children:
            token = Token(parent, id, self._free_slot())
            self.by_use[token] = None
            parent.children[id] = token
        self.by_use.move_to_end(parent.children[id])
        return parent.children[id]

    def release(self, tokens: Iterable[Token]) -> None:
        """A batch is done with these. Each must outlast those that follow it, which are of no use without it."""
        for token in sorted(tokens, key=lambda token: -token.position):
            self.by_use.move_to_end(token)

    def _free_slot(self) -> int:
        if len(self.by_use) < self.capacity:
            return len(self.by_use)
        oldest, _ = self.by_use.popitem(last=False)
        del oldest.parent.children[oldest.id]
        return oldest.slot
