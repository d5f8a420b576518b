"""Compare a learner's result with the right one by what it holds, whatever its style."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any, TypeVar

from ..tree import Node

Item = TypeVar("Item")
LONGEST = 10_000  # items read from a result, which may be an endless iterator
KINDS = {float: "a number", str: "a string", tuple: "a list or a tuple", dict: "a dictionary", Node: "a node"}


def as_builtin(value: Any) -> Any:
    """A copy made of built-in types, so that the result's own `==` decides nothing. Any sequence becomes a tuple."""
    if hasattr(value, "tolist"):  # from NumPy
        value = value.tolist()
    if value is None or type(value) is Node:
        return value
    unknown = object()  # equal to nothing else
    if (value == unknown) is True:
        return unknown
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, Mapping):
        return {as_builtin(key): as_builtin(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return frozenset(map(as_builtin, value))
    if isinstance(value, Iterable):
        return tuple(map(as_builtin, islice(value, LONGEST)))
    return unknown


def same(expected: Any, got: Any) -> bool:
    """Are two built-in values equal, apart from rounding errors?"""
    if type(expected) is not type(got):
        return False
    if isinstance(expected, dict):
        return expected.keys() == got.keys() and all(same(expected[key], got[key]) for key in expected)
    if isinstance(expected, tuple):
        return len(expected) == len(got) and all(map(same, expected, got))
    if isinstance(expected, float):
        return math.isclose(expected, got, abs_tol=1e-9)
    return bool(expected == got)


def is_row(value: Any, kind: type, length: int | None = None) -> bool:
    """Is this built-in value a sequence of things of one kind, and of this length if one is given?"""
    return isinstance(value, tuple) and length in (None, len(value)) and all(isinstance(item, kind) for item in value)


def ranking(values: Mapping[Item, Any], theirs: Sequence[object]) -> list[Item]:
    """The keys, from the highest value down. Ties may go either way, so they go as they did for the learner."""
    preferred = sorted(values, key=lambda key: theirs.index(key) if key in theirs else len(theirs))
    return sorted(preferred, key=lambda key: values[key], reverse=True)
