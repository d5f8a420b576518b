"""Our recount of the logs, with our own checkers. It holds numbers only, so it can be shipped."""

import json
from collections import Counter, defaultdict
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from statistics import mean
from typing import Any

from ..parsing import lines
from ..tasks import crosswords, game24, writing
from ..tree import Node
from . import logs

FIGURES = Path(__file__).with_name("figures.json")


def figures() -> dict[str, Any]:
    """What `recount` gave when this release was made, and which of the paper's puzzles the pocket model solved."""
    return json.loads(FIGURES.read_text("utf-8"))


def spending(entries: list[Any], what: str = "cost") -> list[float]:
    """What each problem cost. The logs keep a running total, which starts again wherever a run was restarted."""
    totals = [entry["usage_so_far"] for entry in entries]
    costs = [totals[0][what]]
    for before, now in pairwise(totals):
        was_restarted = any(now[key] <= before[key] for key in now)
        costs.append(now[what] if was_restarted else now[what] - before[what])
    return costs


def _game24_samples() -> dict[str, Any]:
    found: dict[str, Any] = defaultdict(list)
    dead = []
    rows = zip(logs.game24_puzzles(), logs.samples("game24", "io"), logs.samples("game24", "cot"))
    for puzzle, answers, chains in rows:
        [(winner, _)] = Counter(lines(chain)[-1] for chain in chains).most_common(1)
        for method, replies in {"io": answers, "cot": chains, "cot_sc": [winner]}.items():
            found[f"{method}_right"].append(sum(bool(game24.check(puzzle, reply)) for reply in replies))
        for chain in chains:
            first = game24.start(puzzle).grow(lines(chain.removeprefix("Steps:"))[0])
            dead.append(not (first.is_step and game24.alive(first)))
    return found | {"cot_dead_after_step_1": mean(dead)}


def _game24_searches() -> dict[str, Any]:
    found: dict[str, Any] = defaultdict(list)
    outcomes: Counter[tuple[bool, bool]] = Counter()  # by whether GPT-4 was sure, and whether it should have been
    for *beams, answers in logs.game24_beams():
        root = answers[0].path[0]
        found["beam_right"].append([int(bool(game24.check(root.state, node.thought))) for node in answers])
        found["beam_alive"].append([[int(game24.alive(node)) for node in beam] for beam in beams])
        steps = [node for node in root.children if node.is_step]
        outcomes.update(((node.value or 0) >= 1 / 3, game24.solvable(node.state)) for node in steps)
    found["sure_precision"] = outcomes[True, True] / (outcomes[True, True] + outcomes[True, False])
    found["sure_recall"] = outcomes[True, True] / (outcomes[True, True] + outcomes[False, True])
    found["dollars"] = {method: mean(spending(logs.log("game24", method))) for method in ("io", "cot", "tot")}
    tot = logs.log("game24", "tot")
    found["tot_tokens"] = {kind: mean(spending(tot, f"{kind}_tokens")) for kind in ("prompt", "completion")}
    return found


def _votes_by_position(ballots: list[list[Node]]) -> list[float]:
    counts = [sum(ballot[place].value or 0 for ballot in ballots) for place in range(5)]
    return [count / sum(counts) for count in counts]


def _writing() -> dict[str, Any]:
    roots, chosen = zip(*logs.writing_trees())
    coherence = {}
    passages = {}
    for method in ("io", "cot"):
        coherence[method] = mean(info["r"] for entry in logs.log("writing", method) for info in entry["infos"])
        passages[method] = logs.samples("writing", method)
    passages["tot"] = [[node.thought] for node in chosen]
    all_kept = {}
    for method, rows in passages.items():
        pairs = [(root.state.endings, writing.passage_of(reply)) for root, row in zip(roots, rows) for reply in row]
        all_kept[method] = mean(writing.endings_kept(endings, passage) == 4 for endings, passage in pairs)
    votes = {
        "plans": _votes_by_position([root.children for root in roots]),
        "passages": _votes_by_position([node.path[1].children for node in chosen]),
    }
    return {"coherence": coherence, "all_endings_kept": all_kept, "votes_by_position": votes}


def _marks(nodes: list[Node]) -> dict[str, float]:
    marks = {part: mean(crosswords.marks(node)[part] for node in nodes) for part in ("letters", "words")}
    return marks | {"games": mean(bool(crosswords.solved(node)) for node in nodes)}


def _words_right(node: Node) -> int:
    return round(10 * crosswords.marks(node)["words"])


def _crosswords() -> dict[str, Any]:
    boards = {}  # the answers of each method
    for method in ("io", "cot"):
        pairs = zip(logs.crossword_puzzles(), logs.samples("crosswords", method))
        boards[method] = [logs.read_grid(crosswords.start(puzzle), reply) for puzzle, row in pairs for reply in row]
    searches = [visits for _, visits in logs.crossword_trees()]
    boards["tot"] = [max(visits, key=attrgetter("depth")) for visits in searches]
    boards["best_state"] = [max(visits, key=_words_right) for visits in searches]
    boards["last_state"] = [visits[-1] for visits in searches]
    boards["no_prune"] = [max(visits, key=attrgetter("depth")) for _, visits in logs.crossword_trees(prune=False)]
    right = [node for visits in searches for node in visits if crosswords.alive(node)]
    steps = [[[node.depth, _words_right(node)] for node in visits] for visits in searches]
    marks = {method: _marks(nodes) for method, nodes in boards.items()}
    return {"marks": marks, "right_boards_pruned": mean(node.value != 1 for node in right), "steps": steps}


def recount() -> dict[str, Any]:
    """Count the paper's results again from its logs. Shares are from 0 to 1. A Game of 24 list goes by puzzle."""
    found = {"game24": _game24_samples() | _game24_searches(), "writing": _writing(), "crosswords": _crosswords()}
    return json.loads(json.dumps(found), parse_float=lambda digits: round(float(digits), 5))
