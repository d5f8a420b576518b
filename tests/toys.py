"""Small tasks, generators and models that the tests of the core share."""

from totlab import Node
from totlab.methods import dfs
from totlab.models import Model
from totlab.tasks import game24


def start():
    return game24.start("4 5 6 10")


class Count:
    """Reach 5 in steps of 1 or 2. No move does nothing, so a search that passes the goal has lost."""

    DEPTH = 6

    def start(self, puzzle):
        return Node(puzzle, self)

    def advance(self, state, thought):
        return state + int(thought) if thought in ("1", "2") else None

    def answer(self, node):
        return node.state

    def solved(self, node):
        return node.state == 5

    def moves(self, state):
        return [1, 2]

    def nearness(self, state):
        return 1 / (1 + abs(5 - state))

    def step_prompt(self, state):
        return str(state)


TASK = Count()


def stepping(step):
    return lambda model, root: (model(["a prompt"]), root.grow(step))[1]


class Climb:
    DEPTH = 3

    def start(self, puzzle):
        return Node(len(puzzle), self)

    def advance(self, state, thought):
        return state + int(thought)

    def answer(self, node):
        return node.state

    def solved(self, node):
        return node.state == 7


def steps(nodes):
    return (node.grow(step) for node in nodes for step in "12")


def height(nodes):
    return tuple(node.score(node.state / 20) for node in nodes)


def search(tree, values, depth, wrap=lambda generate: generate, **knobs):
    """The state returned, and the states visited. In the tree, "a" has a child for each word of tree["a"]."""
    visited = []

    def generate(nodes):
        return [node.grow(child) for node in nodes for child in tree.get(node.state, "").split()]

    def evaluate(nodes):
        visited.extend(node.state for node in nodes)
        return [node.score(values.get(node.state, 1)) for node in nodes]

    best = dfs(Node("root"), wrap(generate), evaluate, depth, **knobs)
    return best and best.state, " ".join(visited)


TREE = {"root": "a b c", "a": "aa ab", "b": "ba", "c": "ca"}


class Parrot(Model):
    def __init__(self):
        super().__init__()
        self.asked = []

    def write(self, prompts, seeds, temperature, max_tokens):
        self.asked.append(len(prompts))
        return [
            " ".join([*prompt.split(), str(seed)][:max_tokens]) * bool(prompt) for prompt, seed in zip(prompts, seeds)
        ]

    def count_tokens(self, text):
        return len(text.split())


def answers(prompts, n=1, **settings):
    return [["1 * 2 * 3 * 4"] * n for _ in prompts]
