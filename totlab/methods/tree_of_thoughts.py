"""A generator, an evaluator and a search, put together as one method. Its parts can be chosen by name."""

from collections.abc import Callable
from functools import partial

from ..errors import InputError, require_count
from ..models import Model
from ..task import asking
from ..tree import Node
from .checking import Evaluate, Generate
from .evaluators import guess, nearness, oracle, value, vote
from .generators import legal_moves, merged, propose, sample
from .search import Done, bfs, never

GENERATORS = ["propose", "sample"]
EVALUATORS = ["value", "vote", "random", "oracle"]


@asking("tot", "DEPTH")
def tot(
    model: Model,
    root: Node,
    breadth: int = 5,
    seed: int = 0,
    *,
    generator: str = "propose",
    evaluator: str = "value",
    samples: int = 3,
) -> Node | None:
    """Tree of Thoughts with breadth-first search, called like `io`, `cot` and `cot_sc`."""
    generate, evaluate = parts_named(model, generator, evaluator, samples, seed)
    return bfs(root, generate, evaluate, root.task.DEPTH, breadth)


def parts_named(
    model: Model,
    generator: str,
    evaluator: str,
    samples: int,
    seed: int,
    merge: Callable[[Generate], Generate] = merged,
) -> tuple[Generate, Evaluate]:
    """A generator and an evaluator by name. The command line and the explorer offer the names listed above."""
    require_count("samples", samples)
    if generator not in GENERATORS:
        raise InputError(f"Unknown generator {generator!r}. Choose from {', '.join(GENERATORS)}.")
    if evaluator not in EVALUATORS:
        raise InputError(f"Unknown evaluator {evaluator!r}. Choose from {', '.join(EVALUATORS)}.")
    generators: dict[str, Generate] = {
        "propose": partial(propose, model, n=samples, seed=seed),
        "sample": partial(sample, model, n=samples, seed=seed),
    }
    evaluators: dict[str, Evaluate] = {
        "value": partial(value, model, n=samples, seed=seed),
        "vote": partial(vote, model, n=samples, seed=seed),
        "random": partial(guess, seed=seed),
        "oracle": oracle,
    }
    return merge(generators[generator]), evaluators[evaluator]


@asking("no_model", "DEPTH")
def no_model(
    model: object, root: Node, n: int | None = None, breadth: int = 5, seed: int = 0, done: Done = never
) -> Node | None:
    """The control: breadth-first search in plain code. It ignores the model."""
    generate = merged(partial(legal_moves, n=n, seed=seed))
    return bfs(root, generate, nearness, root.task.DEPTH, breadth, done)
