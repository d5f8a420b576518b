"""Run many plain functions in turns, so that their calls to a model go out together.

Each runs in a greenlet: a function that can be paused in the middle, with no thread. One that needs a model pauses.
When all have paused, everything that they asked for is sent as one batch. So the order of events is always the same.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextvars import copy_context
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from greenlet import getcurrent, greenlet

from .usage import metered

T = TypeVar("T")


class Worker(greenlet):
    """One function, run by `in_turns`."""


class PendingCall(NamedTuple):
    """What a paused function waits for: `fetch(requests, settings)`."""

    fetch: Callable[[list[Any], Any], None]
    settings: Hashable
    requests: list[Any]


def wait_for(call: PendingCall) -> Exception | None:
    """Within `in_turns`, pause until the call has been fetched with others, and return the batch's error, if any."""
    worker = getcurrent()
    if not isinstance(worker, Worker) or worker.parent is None:
        return None
    return worker.parent.switch(call)


def send(calls: dict[int, PendingCall]) -> dict[int, Exception | None]:
    """Make one call for each model and its settings."""
    groups = defaultdict(list)
    failures: dict[int, Exception] = {}
    for number, call in calls.items():
        groups[call.fetch, call.settings].append(number)
    for (fetch, settings), numbers in groups.items():
        requests = [request for number in numbers for request in calls[number].requests]
        try:
            with metered():  # a model that calls another must not charge a trial in some other thread
                fetch(requests, settings)
        except Exception as error:
            failures |= dict.fromkeys(numbers, error)
    return {number: failures.get(number) for number in calls}


def in_turns(jobs: Sequence[Callable[[], T]], at_once: int) -> Iterator[tuple[int, T]]:
    """Yield each job's place in the list and its result, as it finishes. An error in one stops them all."""
    if at_once == 1:
        yield from enumerate(job() for job in jobs)
        return
    waiting = iter(enumerate(jobs))
    workers: dict[int, Worker] = {}
    failures: dict[int, Exception | None] = {}
    try:
        while True:
            for number, job in islice(waiting, at_once - len(workers)):
                workers[number] = Worker(job)
                workers[number].gr_context = copy_context()  # such as NumPy's or decimal's settings
            if not workers:
                return
            calls = {}
            for number, worker in list(workers.items()):
                has_started = number in failures
                outcome = worker.switch(failures[number]) if has_started else worker.switch()
                if worker.dead:
                    del workers[number]
                    yield number, outcome
                else:
                    calls[number] = outcome
            failures = send(calls)
    finally:
        for worker in workers.values():
            while not worker.dead:
                worker.throw()  # so that its `finally` clauses run now
