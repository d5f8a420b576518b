"""Readers that turn the authors' logs into replies and trees."""

import re
from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..methods import Evaluate, Generate
from ..tasks import crosswords, game24, writing
from ..tasks.crosswords.board import BLANK, SIZE, read_move
from ..tree import Node
from .files import CHECKSUMS, FILES, load

KINDS = {"io": "naive_standard", "cot": "naive_cot", "tot": "greedy", "dfs": "dfs_prune", "no_prune": "dfs_no_prune"}
BETWEEN_SENTENCES = r"(?<!\bMr\.)(?<!\bMrs\.)(?<=[.!?])\s+|(?<=[.!?][\"”])\s+"
Beam = list[Node]  # best first


def log(task: str, method: str) -> Any:
    """One of the logs, as its JSON has it."""
    folder = f"logs/{'text' if task == 'writing' else task}/"
    for name in CHECKSUMS:
        if name.startswith(folder) and method in KINDS and KINDS[method] in name:
            return load(name)
    raise InputError(f"The authors published no log of the method {method!r} on the task {task!r}.")


def samples(task: str, method: str) -> list[list[str]]:
    """GPT-4's replies to each problem of "game24", "writing" or "crosswords", by the method "io" or "cot"."""
    if method not in ("io", "cot"):
        raise InputError(f"Samples were logged for io and cot, not for {method!r}.")
    return [entry["ys"] for entry in log(task, method)]


def game24_puzzles() -> list[tuple[int, ...]]:
    """The paper's 100 test puzzles."""
    path = FILES.locate("src/tot/data/24/24.csv")
    puzzles = game24.read_puzzles(path)[900:1000]
    if len(puzzles) != 100:
        raise InputError(f"{path} has no rows 901 to 1000.")
    return puzzles


def _beam_search(root: Node, steps: list[Any], top: float, parent_of: Callable[[str, Any], str]) -> list[Beam]:
    """Regrow a logged search, in which a node is the whole text of its path. Returns the beam after each step."""
    beams = []
    nodes = {"": root}
    for step in steps:
        parents = [parent_of(path, step) for path in step["new_ys"]]
        level = [nodes[up].grow(path.removeprefix(up).strip()) for up, path in zip(parents, step["new_ys"])]
        for node, path, value in zip(level, step["new_ys"], step["values"]):
            node.score(value / top)
            nodes.setdefault(path, node)
        beams.append([nodes[path] for path in step["select_new_ys"]])
    return beams


def game24_beams() -> list[list[Beam]]:
    """For each of GPT-4's searches at b=5, its beams: after each of the three steps, and after the answer line."""

    def without_last_line(path: str, _: Any) -> str:
        return path[: path.rfind("\n", 0, -1) + 1]

    searches = [entry["steps"] for entry in log("game24", "tot")]
    return [_beam_search(game24.start(steps[0]["x"]), steps, 60, without_last_line) for steps in searches]


def game24_trees() -> list[tuple[Node, list[Node]]]:
    """Each of GPT-4's searches at b=5: its root, and its last beam, best first. A value of 1 is three sures."""
    return [(beams[0][0].path[0], beams[-1]) for beams in game24_beams()]


def writing_inputs() -> list[list[str]]:
    """The four end sentences of each of the paper's 100 inputs."""
    rows = FILES.locate("src/tot/data/text/data_100_random_text.txt").read_text("utf-8").splitlines()
    return [re.split(BETWEEN_SENTENCES, row.strip()) for row in rows]


def writing_trees() -> list[tuple[Node, Node]]:
    """Each of GPT-4's searches: its root and the passage it chose. A value is a share of five votes."""
    trees = []
    for endings, entry in zip(writing_inputs(), log("writing", "tot")):
        root = Node(writing.State(tuple(endings)), writing)
        _, [passage] = _beam_search(root, entry["steps"], 5, lambda _, step: step["ys"][0])
        trees.append((root, passage))
    return trees


def crossword_puzzles() -> list[crosswords.Puzzle]:
    """The paper's 20 games."""
    return crosswords.read_puzzles(FILES.locate("src/tot/data/crosswords/mini0505_0_100_5.json"))


def read_grid(root: Node, reply: str) -> Node:
    """Grow a whole-grid reply under a root. As the authors did, take its last five lines, cut or padded to five."""
    letters = ""
    for row in reply.rpartition("Output:\n")[2].strip().split("\n")[-SIZE:]:
        squares = [square.upper() if len(square) == 1 else BLANK for square in row.split(" ")[:SIZE]]
        letters += "".join(squares).ljust(SIZE, BLANK)
    node = root.grow(reply)
    node.state = root.state._replace(letters=letters.ljust(SIZE * SIZE, BLANK))
    return node


def _moves(node: Node) -> tuple[str, ...]:
    return tuple(step.thought.lower() for step in node.path[1:])


def crossword_trees(prune: bool = True) -> list[tuple[Node, list[Node]]]:
    """Each of GPT-4's depth-first searches: its root, and the nodes in the order visited."""
    trees = []
    for puzzle, visits in zip(crossword_puzzles(), log("crosswords", "dfs" if prune else "no_prune")):
        root = crosswords.start(puzzle)
        nodes = {(): root}
        for visit in visits:
            *before, move = visit["actions"]
            node = nodes[tuple(before)].grow(move[:4] + move[4:].upper())
            nodes[*before, move] = node
            node.score((10 - visit["count"]["impossible"]) / 10)
        trees.append((root, [node for event, node in root.history if event == "score"]))
    return trees


def crossword_thoughts() -> tuple[Generate, Evaluate]:
    """A generator and an evaluator that look up what GPT-4 said, for any of the paper's 20 games.

    They keep the authors' rules: three children at most, none that changes a letter, and no tenth word. A value
    is the share of slots that GPT-4 did not call impossible, so a threshold of 1 repeats the authors' search.
    """
    proposals = {}
    for prompt, scores in load("logs/crosswords/env_cache.json").items():
        board, _, lists = prompt.removeprefix("Current Board:").partition("Unfilled:")
        filled = frozenset(re.findall(r"(?m)^([hv]\d)\. ", lists.partition("Filled:")[2]))
        slots = sorted(re.findall(r"(?m)^([hv]\d)\. (.*): \S{5}$", lists))
        clues = tuple(" ".join(clue.split()) for _, clue in slots)
        proposals[clues, "".join(board.split()), filled] = sorted(scores, key=scores.get, reverse=True)
    values = {(node.state.clues, _moves(node)): node.value for _, nodes in crossword_trees() for node in nodes}

    def generate(nodes: list[Node]) -> list[Node]:
        children = []
        for node in [node for node in nodes if node.depth < 9]:
            key = node.state.clues, node.state.letters, frozenset(move[:2] for move in _moves(node))
            moves = [move for move in map(read_move, proposals.get(key, [])) if move and node.state.fits(*move)]
            children += [node.grow(f"{slot}. {word}") for slot, word in moves[:3]]
        return children

    def evaluate(nodes: list[Node]) -> list[float]:
        if any((node.state.clues, _moves(node)) not in values for node in nodes):
            raise InputError("GPT-4 never judged this board. The log covers a threshold of 1 and a budget up to 100.")
        return [node.score(values[node.state.clues, _moves(node)] or 0) for node in nodes]

    return generate, evaluate
