import pytest

from totlab import InputError
from totlab.tasks.code import run


def test_a_run_has_a_value_or_an_error():
    source = "def f(x):\n    return {'a': [10 // x, (1.5, None)], 'b': {'말'}}"
    assert (run(source, "f(2)").value, run(source, "f(2)").error) == ({"a": [5, (1.5, None)], "b": {"말"}}, "")
    assert run(source, "f(0)").error.startswith("ZeroDivisionError")
    assert run("def f(:", "f()").error.startswith("SyntaxError")
    with pytest.raises(InputError, match="two strings"):
        run(None, "f()")


@pytest.mark.parametrize(
    "body, error",
    [
        ("while True: pass", "TimeoutError"),
        (
            "while True:\n        try:\n            pass\n        except BaseException:\n            pass",
            "TimeoutError",
        ),
        ("return [0] * 10**10", "MemoryError"),
        ("return 'x' * 10**6", "MemoryError"),
        ("while True: print('x' * 1000)", "MemoryError"),
        ("return f()", "RecursionError"),
        ("raise SystemExit('x' * 10**5)", "SystemExit"),
    ],
)
def test_a_program_past_a_limit_fails_and_the_next_one_runs(body, error, capfd):
    outcome = run(f"def f():\n    {body}", "f()")
    assert outcome.error.startswith(error) and len(outcome.error) < 250 and not outcome.unsupported
    assert run(f"# after {body!r}", "len('ab')").value == 2
    assert capfd.readouterr().out == ""


def test_a_program_has_no_files_or_environment(tmp_path, monkeypatch):
    (tmp_path / "secret").write_text("hidden")
    monkeypatch.setenv("SECRET", "hidden")
    calls = [
        f"open({str(tmp_path / 'secret')!r}).read()",
        f"open({str(tmp_path / 'new')!r}, 'w')",
        "os.getenv('SECRET')",
    ]
    for call in calls:
        outcome = run("import os", call)
        assert outcome.unsupported and "hidden" not in str(outcome)
    assert [path.name for path in tmp_path.iterdir()] == ["secret"]


@pytest.mark.parametrize(
    "source, is_unsupported",
    [
        ("import socket", True),
        ("import numpy", True),
        ("def g():\n    yield 1", True),
        ("input()", True),
        ("'a'.translate({})", True),
        ("[].push(1)", False),
        ("import math\nmath.nope", False),
        ("nope()", False),
    ],
)
def test_a_gap_in_the_sandbox_is_told_from_a_mistake(source, is_unsupported):
    outcome = run(source, "len('')")
    assert outcome.error and outcome.unsupported == is_unsupported


def test_runs_share_nothing_and_are_repeatable():
    assert run("left = 1", "abs(left)").value == 1
    assert run("", "abs(left)").error.startswith("NameError")
    assert run("import random", "random.random()") == run("import random  # again", "random.random()")
