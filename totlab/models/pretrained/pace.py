"""A progress bar for a long call. Replies end in bunches, so it goes by tokens, which come at an even pace."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from ...support.progress import progress
from ..replies import Reply, Request


class Step(NamedTuple):
    """Each reply of a batch has just gained a token."""

    ended: dict[Request, Reply]
    going_on: int  # replies of the batch that have not ended
    length: int  # of each of those, in tokens


def shares_done(steps: Iterator[Step], replies: int, most: int) -> Iterator[tuple[Step, float]]:
    """Each step, with the share of all the tokens that seems to be written. Until one ends, replies count as `most`."""
    written = 0
    ended = 0
    for step in steps:
        written += len(step.ended) + step.going_on
        ended += len(step.ended)
        usual = min(written / ended, most) if ended else most  # tokens written for each reply that has ended
        not_begun = replies - ended - step.going_on
        to_write = not_begun * usual + step.going_on * min(usual, most - step.length)
        yield step, written / (written + to_write)


def with_progress(steps: Iterator[Step], replies: int, most: int) -> Iterator[Step]:
    percents = (percent for percent in progress(range(100), f"Writing {replies:,} replies (%)", 100))
    with closing(percents):
        shown = next(percents)
        for step, share in shares_done(steps, replies, most):
            yield step
            while shown < int(100 * share):
                shown = next(percents, 100)
