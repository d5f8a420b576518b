"""Giving freed memory back to the system."""

import ctypes
from contextlib import suppress


def release_memory() -> None:
    """Linux's C library keeps freed memory, and layers or batches of many sizes would pile up gigabytes of it."""
    with suppress(AttributeError, OSError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
