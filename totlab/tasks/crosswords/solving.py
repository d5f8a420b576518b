"""What lesson 06 builds from one prompt: two baselines, a generator, an evaluator and the searches."""

from collections import Counter
from functools import partial

from ...errors import require_count
from ...methods import all_pass, dfs, unvisited
from ...methods.checking import record_expansions
from ...models import Model
from ...tree import Exchange, Node
from .board import SLOTS, full
from .prompts import guess_prompt, read_word


def ask(model: Model, places: list[tuple[Node, str]], n: int, seed: int) -> list[Counter[str]]:
    """For each node and slot, count the five-letter words in n guesses. Other replies are unreadable."""
    prompts = [guess_prompt(node.state.clue(slot), node.state.pattern(slot)) for node, slot in places]
    tallies = []
    for (node, _), prompt, replies in zip(places, prompts, model(prompts, n=n, seed=seed)):
        tally = Counter(word for word in map(read_word, replies) if len(word) == 5)
        node.exchanges.append(Exchange(prompt, tuple(replies), unreadable=n - tally.total()))
        tallies.append(tally)
    return tallies


def commonest(tally: Counter[str]) -> str:
    [(word, _)] = tally.most_common(1)
    return word


def io(model: Model, root: Node, n: int = 1, seed: int = 0) -> Node:
    """Write all five rows at once, each the most common of n guesses from its clue alone."""
    rows = ["h1", "h2", "h3", "h4", "h5"]
    tallies = ask(model, [(root, slot) for slot in rows], n, seed)
    moves = [f"{slot}. {commonest(tally)}" for slot, tally in zip(rows, tallies) if tally]
    return root.grow("\n".join(moves))


def cot(model: Model, root: Node, seed: int = 0, n: int = 1) -> Node:
    """Go through the clues once, across and down by turns. Each guess sees the letters so far, and overwrites them."""
    node = root
    for slot in sorted(SLOTS, key=lambda slot: slot[1]):
        [tally] = ask(model, [(node, slot)], n, seed)
        if tally:
            node = node.grow(f"{slot}. {commonest(tally)}")
    return node


def fill(model: Model, nodes: list[Node], n: int = 8, most: int = 3, seed: int = 0) -> list[Node]:
    """Guess every unfinished slot, and grow the `most` words that fit and are guessed most often."""
    places = [(node, slot) for node in nodes for slot in SLOTS if "_" in node.state.pattern(slot)]
    guesses = []
    for (node, slot), tally in zip(places, ask(model, places, n, seed)):
        blanks = node.state.pattern(slot).count("_")
        guesses += [((-times, blanks), node, slot, word) for word, times in tally.items()]
    guesses.sort(key=lambda guess: guess[0])  # the most common first, and a tie goes to the fuller slot
    children = []
    grown = Counter[Node]()
    for _, node, slot, word in guesses:
        if grown[node] == most:
            continue
        child = node.grow(f"{slot}. {word}")
        if node.state.fits(slot, word):
            children.append(child)
            grown[node] += 1
        else:
            child.dropped = "clash"
    record_expansions(nodes)
    return children


def doubts(node: Node) -> dict[str, str]:
    """The slots in doubt, each with its most common guess. A slot is in doubt if none of its noted guesses fit."""
    noted = {exchange.prompt: exchange.replies for exchange in node.exchanges}
    found = {}
    for slot in SLOTS:
        replies = noted.get(guess_prompt(node.state.clue(slot), node.state.pattern(slot)), ())
        words = [word for word in map(read_word, replies) if len(word) == 5]
        if words and not any(node.state.fits(slot, word) for word in words):
            found[slot] = max(words, key=words.count)
    return found


def crossings(model: Model, nodes: list[Node], n: int = 8, seed: int = 0) -> list[float]:
    """Guess every slot that has a letter. A board's value is the share of its ten slots that are not in doubt."""
    places = [(node, slot) for node in nodes for slot in SLOTS if node.state.pattern(slot) != "_____"]
    ask(model, places, n, seed)  # each node notes its guesses, and `doubts` reads them
    return [node.score((10 - len(doubts(node))) / 10) for node in nodes]


def tot(
    model: Model, root: Node, threshold: float = 0.9, budget: int = 100, most: int = 3, seed: int = 0
) -> Node | None:
    """Tree of Thoughts with depth-first search, called like `io` and `cot`."""
    generate = unvisited(partial(fill, model, most=most, seed=seed))
    evaluate = partial(crossings, model, seed=seed)
    return dfs(root, generate, evaluate, 10, threshold, budget, done=full)


def no_pruning(model: Model, root: Node, budget: int = 100, most: int = 3, seed: int = 0) -> Node | None:
    """`tot` with no evaluator: every board passes, at no cost. With `most=1` it never goes back either."""
    generate = unvisited(partial(fill, model, most=most, seed=seed))
    return dfs(root, generate, all_pass, 10, budget=budget, done=full)


def breadth_one(model: Model, root: Node, seed: int = 0) -> Node:
    """BFS at b=1, until no guess fits: judge all the children, keep the best, and never go back."""
    node = root
    while children := fill(model, [node], seed=seed):
        values = crossings(model, children, seed=seed)
        node = children[values.index(max(values))]
    return node


def overwrite(model: Model, root: Node, steps: int = 20, seed: int = 0) -> Node:
    """The paper's "no backtracking": write the surest word again and again, even over other words."""
    require_count("steps", steps)
    node = root
    for _ in range(steps):
        board = node.state
        written = {past.thought for past in node.path}
        seen = {past.state for past in node.path}
        slots = [slot for slot in SLOTS if f"{slot}. {board.pattern(slot)}" not in written]
        tallies = ask(model, [(node, slot) for slot in slots], 8, seed)
        ranks = {}
        for slot, tally in zip(slots, tallies):
            for word, times in tally.most_common(1):
                if board.write(slot, word) not in seen:
                    ranks[f"{slot}. {word}"] = (times, board.fits(slot, word), -board.pattern(slot).count("_"))
        if not ranks:
            break
        node = node.grow(max(ranks, key=lambda thought: ranks[thought]))
    return node
