"""What a problem must supply to be searched. `totlab.tasks.game24` is a whole example."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from .errors import InputError, name_of, wrong_shape
from .tree import Node

__all__ = ["Check", "Task"]


@dataclass(frozen=True)
class Check:
    """True or false, and why."""

    ok: bool
    reason: str

    def __bool__(self) -> bool:
        return self.ok


class Task(Protocol):
    """A module or an object with the names below. Do not inherit from this: write only those that you need.

    A state may be anything that can be a dictionary key. The first four names are needed by every experiment.
    """

    def start(self, puzzle: Any) -> Node:
        """The root of a new tree: Node(state, task)."""

    def advance(self, state: Any, thought: str) -> Any:
        """The state after a thought, or None if the thought is not a step."""

    def answer(self, node: Node) -> str:
        """What the path to a node puts forward as the answer, or "" if nothing."""

    def solved(self, node: Node) -> bool | Check:
        """Whether that answer is right. This is the grade, which is given after a method has ended."""

    # Each of these is needed only by the methods named.

    DEPTH: int  # thoughts in a solution: tot, rollout, no_model, explore
    MAX_CHOICES: int  # states on one ballot: vote

    def io_prompt(self, state: Any) -> str:
        """A prompt for the answer alone: io."""

    def cot_prompt(self, state: Any) -> str:
        """A prompt for steps and then the answer: cot, cot_sc, best_of_k."""

    def step_prompt(self, state: Any) -> str:
        """A prompt for one next thought: sample, draft, rollout."""

    def propose_prompt(self, state: Any) -> str:
        """A prompt for a list of next thoughts, one to a line: propose."""

    def value_prompt(self, state: Any) -> str:
        """A prompt for "sure", "likely" or "impossible": value, probability."""

    def vote_prompt(self, states: Sequence[Any]) -> str:
        """A prompt for the number of the best state: vote."""

    def stream_prompt(self, state: Any) -> str:
        """A prompt for a whole search in one reply: stream."""

    def moves(self, state: Any) -> Iterable[Any]:
        """Every legal thought: legal_moves, no_model."""

    def nearness(self, state: Any) -> float:
        """An estimate in plain code, from 0 to 1, of how near the goal is: nearness, no_model."""

    def alive(self, node: Node) -> bool:
        """Whether an exact solver could still win from a node: oracle, and the overlay of a picture."""

    # These are optional.

    POCKET: str  # the pocket model on which `estimate` rehearses; "pocket" if there is none
    THOUGHTS_ARE_LINES: bool  # a path reads as one text, so its picture goes down the page
    STATE_IN_THOUGHT: bool  # a thought shows the state after it, so `write_out` need not add `show(state)`

    def passes(self, node: Node) -> bool | Check:
        """The check that a search may use. If there is one, `solved` is hidden from searches."""

    def thoughts(self, reply: str) -> list[str]:
        """The thoughts in a reply, such as [reply] for a whole program. Without this, each line is one."""

    def show(self, state: Any) -> str:
        """The root's label in a picture."""

    def fault(self, node: Node) -> str:
        """What is illegal about a node's thought, or "". Pictures mark it."""

    def marks(self, node: Node) -> dict[str, float]:
        """Shares from 0 to 1 for a partly right answer. Each is a column in a table of results."""

    def picture_label(self, node: Node) -> str:
        """A line for a node's box, in place of its thought; "" keeps the thought."""

    def picture_details(self, node: Node) -> str:
        """Text that the viewer shows for the current node, with its line breaks and indentation."""

    def picture_grid(self, node: Node) -> dict[str, Any]:
        """A square of letters to show beside the tree, in the form that `crosswords.picture_grid` gives."""

    # These are for `totlab bench`, which needs only METHODS and read_puzzles.

    METHODS: dict[str, Any]  # by name. Each is given --seed and the task's options, if it has such parameters
    ON_REQUEST: list[str]  # the methods that run only if --methods names them
    POCKETS: dict[str, str]  # the pocket model for each method. Without this, pocket models are refused
    OPTIONS: dict[str, dict[str, Any]]  # options of its own: for each name, the keywords of argparse's add_argument

    def read_puzzles(self, path: Any) -> list[Any]:
        """The puzzles in the file of --puzzles. The default is the task's `held_out_puzzles()`."""

    def prepare(self, puzzles: list[Any], model: Any, settings: dict[str, Any]) -> list[Any]:
        """The puzzles as the options change them, or an error before anything is spent."""

    def report(self, results: Any, model: Any, settings: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        """What to add to each method's JSON, by the method's name, and the lines to print below the table."""


@contextmanager
def asking(who: str, *names: str, task: object = None) -> Iterator[None]:
    """Explain the lack of any of these names, or of any name at all in `task`. It also works as a decorator."""
    try:
        yield
    except AttributeError as error:
        is_in_task = task is not None and error.obj is task
        if error.name not in names and not is_in_task:
            raise
        if error.obj is None:
            raise InputError(f"{who} needs a task with {error.name}. Make the root with task.start(puzzle).") from None
        member = vars(Task).get(error.name or "")
        meaning = member.__doc__ if member else "See totlab.Task."
        raise InputError(f"The task {name_of(error.obj)} has no {error.name}, which {who} needs. {meaning}") from None


def visible_check(task: Any) -> Callable[[Node], bool | Check]:
    """What a search may ask about an answer."""
    return task.passes if hasattr(task, "passes") else task.solved


def root_of(task: Any, puzzle: Any) -> Node:
    """`task.start(puzzle)`, with a clear message if that is missing or gives no node."""
    with asking("an experiment", task=task):
        root = task.start(puzzle)
    if not isinstance(root, Node):
        raise wrong_shape(f"The start of the task {name_of(task)}", root, "a root: Node(state, task)")
    return root
