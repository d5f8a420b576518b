"""What a run will cost, from a dry run in which a free model answers for every remote one."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..errors import InputError
from ..task import root_of
from ..tree import Node
from .base import Model
from .loading import model_named
from .replies import Request, Settings
from .usage import Usage, dollars, metered, rough_tokens

CHATTER = 40  # tokens that a chat model is assumed to add to each reply, mostly calculations before a verdict
REHEARSED = 3  # puzzles


class StandIn:
    """Answers every call in a dry run. It counts as a chat model would: the whole prompt, and wordier replies."""

    def __init__(self, pocket: Model) -> None:
        self.pocket = pocket
        self.remote = Usage()  # what was asked of the models that cost time or money
        self.local = Usage()  # what was asked of the others, which answer for themselves

    def __call__(self, model: Model, prompts: Sequence[str], n: int, settings: Settings) -> list[list[str]]:
        is_remote = model.remote or model.paid
        writer = self.pocket if is_remote else model
        usage = self.remote if is_remote else self.local
        requests = [Request(prompt, i) for prompt in prompts for i in range(n)]
        texts = [reply.text for reply in writer.uncached_replies(requests, settings)]
        usage.prompt_tokens += sum(rough_tokens(prompt) for prompt in prompts)
        usage.completion_tokens += sum(rough_tokens(text) + CHATTER for text in texts)
        return [texts[first : first + n] for first in range(0, len(texts), n)]


class WatchedHistory(list[tuple[str, Node]]):
    """A tree's history in a dry run. It stops the run at the first reply that no model gave, which may be paid for."""

    def __init__(self, stand_in: StandIn) -> None:
        self.stand_in = stand_in

    def append(self, event: tuple[str, Node]) -> None:
        _, node = event
        was_asked = self.stand_in.remote.tokens or self.stand_in.local.tokens
        if node.prompt and not was_asked:
            raise InputError(
                "The method got a reply from a plain function of its own, which totlab can neither count nor stop. "
                "Use the model that the method is given, or make the function a subclass of Model."
            )
        super().append(event)


def dry_run(method: Callable[[Model, Node], object], puzzles: list[Any], task: Any) -> tuple[Usage, Usage]:
    """What a method would ask of remote models, and what of local ones, going by the first few puzzles."""
    stand_in = StandIn(model_named(getattr(task, "POCKET", "pocket")))
    roots = [root_of(task, puzzle) for puzzle in puzzles[:REHEARSED]]
    try:
        with metered(stand_in):
            for root in roots:
                root.history = WatchedHistory(stand_in)
                method(Model("dry run"), root)
    except InputError as error:
        raise InputError(f"No estimate, since the pocket model cannot stand in for this run. {error}") from None
    times = max(1, len(puzzles) / REHEARSED)
    return scaled(stand_in.remote, times), scaled(stand_in.local, times)


def scaled(usage: Usage, times: float) -> Usage:
    return Usage(round(usage.prompt_tokens * times), round(usage.completion_tokens * times), dollars=None)


def forecast(methods: Iterable[Callable[[Model, Node], object]], model: Model, puzzles: list[Any], task: Any) -> None:
    """Before a large run on a model with a spending cap, say what it will cost."""
    if len(puzzles) < 10 or not isinstance(model, Model) or not model.describe_cap(Usage()):
        return
    usage = Usage()
    for method in methods:
        try:
            remote, _ = dry_run(method, puzzles, task)
        except InputError as error:
            model.notify(f"{error} {model.describe_cap(Usage())}")
            return
        usage += remote
    cost = model.cost(usage.prompt_tokens, usage.completion_tokens)
    model.notify(
        f"Estimate for {len(puzzles)} puzzles on {model.name}: about {round(usage.tokens, -2):,} tokens "
        f"({dollars(cost)}), less what is cached and plus any thinking. {model.describe_cap(usage)}"
    )
