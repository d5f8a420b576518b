from collections.abc import Iterator
from typing import Any, Protocol, TypedDict

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

from totlab import InputError, Node
from totlab.experiment import check_returns
from totlab.support.returns import checking_returns


class Named(Protocol):
    name: str


class Row(TypedDict):
    name: str


@pytest.mark.parametrize(
    "promised, right, wrong",
    [
        (Node | None, [Node(1), None], [[Node(1)], "text"]),
        (list[float], [[], (1, 2), np.zeros(2)], [None, 0.5]),
        (float, [1, np.float32(1), True], [None, "1", [1]]),
        (bool, [False, np.True_, 0], [None]),
        (Iterator[int], [iter([]), [1]], [None]),
        (Any, [None, 1], []),
        ("Node", [Node(1)], []),
        (None, [None], []),
        (Named, [Node(1)], []),
        (Row, [{"name": "a"}], [None]),
        (Row | None, [{"name": "a"}, None], [1]),
    ],
)
def test_a_return_is_checked_loosely(promised, right, wrong):
    def echo(value):
        return value

    echo.__annotations__["return"] = promised
    assert all(checking_returns(echo)(value) is value for value in right)
    for value in wrong:
        with pytest.raises(InputError, match="Your function echo returned"):
            checking_returns(echo)(value)


def test_a_later_cell_that_forgets_to_return_is_named(monkeypatch, tmp_path):
    shell = InteractiveShell(ipython_dir=str(tmp_path))
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    check_returns()
    result = shell.run_cell("def double(x) -> int:\n    2 * x\n\ndouble(1)")
    assert "Your function double returned None" in str(result.error_in_exec)
