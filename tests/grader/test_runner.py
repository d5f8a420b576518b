"""The process in which a student's code runs."""

import sys
from importlib.util import find_spec
from math import nan

import pytest

from totlab_grader import sandbox
from totlab_grader.runner import award


@pytest.mark.parametrize(
    "value, points", [(None, 3), ("text", 3), (True, 3), (3.0, 3), (1.5, 1.5), (0.0, 0), (False, 0), (7, 0), (nan, 0)]
)
def test_what_a_tests_last_value_is_worth(value, points):
    assert award(value, 3)[0] == points


def errors(*sources, memory=2 * 10**9):
    calls = [[120, "set_up", memory], *([120, "statement", source] for source in sources)]
    return [line.partition(" ")[2] for line in sandbox.run(calls, [], 300).splitlines()[1:]]


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited only on Linux")
def test_memory_is_limited_and_the_run_goes_on():
    _, large, small = errors("import numpy", "numpy.empty(26 * 10**9, 'u1')", "numpy.empty(10**9, 'u1')")
    assert "MemoryError" in large and small == ""


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")
def test_pytorch_trains_within_the_limit():
    step = "torch.nn.Linear(2000, 2000)(torch.ones(500, 2000)).sum().backward()"
    assert errors("import torch, matplotlib.pyplot", step) == ["", ""]
