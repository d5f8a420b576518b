"""The strongest rival, a search with no tree. It improves a whole order by swapping neighbouring runs of words.

Reading an order also tells, at no more cost, how well each later word would have fitted at each place. Those notes
choose the next order to read.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import combinations
from statistics import fmean

from ...models import Model
from ...models.usage import metered
from ...tree import Node
from .beam import OPENING
from .rivals import budget
from .rules import follow

Words = tuple[str, ...]
Notes = dict[Words, set[float]]  # for a run of words, the log-probabilities that its last word has had after the others
Summary = Callable[[set[float]], float]

START = ""  # before the first word, in the notes
STOP = "."  # after the last
PATIENCE = 0.45  # the share of the budget that may be spent with no improvement. Only the mean cost equals the tree's.
MOST_ROUNDS = 50


def text_for(words: Words) -> str:
    return " ".join([OPENING, *words]).replace(f" {STOP}", STOP)


def swapped(order: Words) -> list[Words]:
    """Every way to swap two neighbouring runs of words. The full stop stays last."""
    cuts = combinations(range(len(order)), 3)
    return [order[:i] + order[j:k] + order[i:j] + order[k:] for i, j, k in cuts]


def read(model: Model, order: Words, notes: Notes) -> float:
    """Score an order, and add to the notes."""
    beginnings = [order[:length] for length in range(len(order))]
    longer = [(*beginning, word) for beginning in beginnings for word in order[len(beginning) :]]
    asked = [(), *longer]
    totals = dict(zip(asked, model.log_probability([text_for(words) for words in asked])))
    for words in longer:
        of_last_word = totals[words] - totals[words[:-1]]
        run = (START, *words)
        for first in range(len(run)):
            notes[run[first:]].add(of_last_word)
    return totals[order]


def next_to_read(scores: dict[Words, float], notes: Notes, summary: Summary) -> Words | None:
    """The unread order that the notes like best, within three swaps of the best three so far. It costs no tokens."""

    @cache
    def step(run: Words, word: str) -> tuple[Words, float]:
        """The longest ending of a run and its next word that is in the notes, and the word's value there."""
        longer = (*run, word)
        if longer not in notes:
            return step(run[1:], word)
        values = notes[longer]
        return longer, summary(values) if run else fmean(values)

    def guess(order: Words) -> float:
        run: Words = (START,)
        total = 0.0
        for word in order:
            run, value = step(run, word)
            total += value
        return total

    around = sorted(scores, key=lambda order: scores[order])[-3:]
    for _ in range(3):
        near = [new for old in around for new in [old, *swapped(old)]]
        unread = [order for order in near if order not in scores]
        if not unread:
            return None
        around = [max(unread, key=guess)]
    return around[0]


def swaps(model: Model, root: Node) -> Node:
    """Read the shuffled order, and then one promising order after another, until they stop improving."""
    patience = PATIENCE * budget(model, root)
    notes: Notes = defaultdict(set)
    scores: dict[Words, float] = {}
    order: Words | None = (*root.state.left, STOP)
    with metered() as calls:
        while order and len(scores) < MOST_ROUNDS:
            scores[order] = read(model, order, notes)
            spent = sum(call.tokens for call in calls)
            best = max(scores, key=lambda order: scores[order])
            if order == best:
                improved_at = spent
            if spent - improved_at > patience:
                break
            summary = fmean if len(scores) % 2 else max  # a sober guess and a hopeful one, in turn
            order = next_to_read(scores, notes, summary)
    return follow(root, best[:-1])
