"""Running a program that a model wrote. It runs in Monty, a Python interpreter that is made for this.

Monty runs in a process of its own, and has no files, network or environment. It has only a part of Python.
"""

import atexit
import builtins
import re
import sys
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pydantic_monty import CollectString, Monty, MontyError, OSPolicy, ResourceLimits

from ...errors import InputError

SECONDS = 0.25
MEMORY = 64_000_000  # bytes
OUTPUT = 100_000  # characters that are printed, and characters of the result
LIMITS = ResourceLimits(max_feed_duration_secs=SECONDS, max_memory=MEMORY)
REPEATABLE = OSPolicy(datetime=datetime(2000, 1, 1), sleep="zero", random_start={"seed": 0})
CALL = """
_result = (
{call}
)
if len(repr(_result)) > {most}:
    raise MemoryError()
_result
"""
LACKS = r"(ModuleNotFound|Import|Permission)Error|.*([Mm]onty .*support|not supported in this environment)"


class Run(NamedTuple):
    value: Any = None
    error: str = ""
    unsupported: bool = False  # it needs something that the sandbox lacks, so it may yet be right

    def __str__(self) -> str:
        if self.unsupported:
            return f"needs something that this sandbox lacks ({self.error})"
        return f"raises {self.error}" if self.error else f"returns {self.value!r}"


@cache
def workers() -> Monty:
    """One pool for the whole process. Where it can, it counts processor time, so that a busy machine fails nothing."""
    pool = Monty(execution_clock="cpu" if sys.platform == "linux" else "wall", request_timeout=30).__enter__()
    atexit.register(pool.__exit__, None, None, None)
    return pool


@lru_cache(maxsize=20_000)
def run(source: str, call: str) -> Run:
    """Run a program, and then evaluate one expression, such as "f(2)". Each run starts afresh."""
    if not isinstance(source, str) or not isinstance(call, str):
        raise InputError('run takes two strings, a program and a call: run(source, "f(2)").')
    printed = CollectString(OUTPUT)
    try:
        with workers().checkout(limits=LIMITS, os_policy=REPEATABLE) as session:
            session.feed_run(source.encode(errors="replace").decode(), print_callback=printed)
            return Run(session.feed_run(CALL.format(call=call, most=OUTPUT), print_callback=printed))
    except MontyError as error:
        message = message_of(error)
        return Run(error=message, unsupported=is_lacking(message))


def message_of(error: MontyError) -> str:
    """The error in a line. It holds no measured time or size, since it may go into a prompt that is cached."""
    cause = error.exception()
    if isinstance(cause, TimeoutError) or getattr(error, "timed_out", False):
        return f"TimeoutError: it ran for over {SECONDS} seconds"
    if isinstance(cause, MemoryError):
        return "MemoryError: it used too much memory, or printed too much"
    text = " ".join(str(cause).split())
    return f"{type(cause).__name__}: {text[:200]}"


def is_lacking(message: str) -> bool:
    """Does this error come from a gap in the sandbox? It does if real Python has the name that was not found."""
    if missing := re.match(r"NameError: name '(\w+)'", message):
        return hasattr(builtins, missing[1])
    if missing := re.match(r"AttributeError: module '(\w+)' has no attribute '(\w+)'", message):
        return hasattr(sys.modules.get(missing[1]), missing[2])
    if missing := re.match(r"AttributeError: (?:type object )?'(\w+)' (?:object )?has no attribute '(\w+)'", message):
        return hasattr(getattr(builtins, missing[1], None), missing[2])
    return bool(re.match(LACKS, message))
