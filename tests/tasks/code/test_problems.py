import json
import random
import tomllib
from pathlib import Path

import pytest

from totlab import InputError
from totlab.tasks import code

MISTAKES = tomllib.loads(Path(__file__).with_name("mistakes.toml").read_text("utf-8"))


def test_the_test_problems_and_the_tuning_problems_are_apart():
    assert (len(set(code.held_out_puzzles())), len(set(code.tuning_puzzles()))) == (64, 16)
    assert set(code.held_out_puzzles()) | set(code.tuning_puzzles()) == set(code.reference_solutions())


def test_each_reference_passes_and_the_hidden_tests_reject_a_plausible_mistake():
    for problem, solution in code.reference_solutions().items():
        assert code.failures(solution, problem.tests + problem.hidden) == []
        assert not {call for call, _ in problem.tests} & {call for call, _ in problem.hidden}
        mistaken = solution.replace(*MISTAKES[problem.tests[0].call.partition("(")[0]])
        failed = code.failures(mistaken, problem.hidden)
        assert failed and not any(failure.outcome.unsupported for failure in failed), mistaken
        assert len(code.failures(mistaken, problem.tests)) < len(problem.tests), mistaken


def test_typed_tests_read_as_pairs_do():
    rng = random.Random(0)
    values = [0, -1.5, None, True, "a == b", "it's # 말", (1,), [], {"k": [1, 2]}]
    for _ in range(100):
        pairs = [[f"f({rng.choice(values)!r})", repr(rng.choice(values))] for _ in range(rng.randint(1, 3))]
        lines = [f"{rng.choice(['', '  ', 'assert '])}{call} == {expected}  # so" for call, expected in pairs]
        typed = rng.choice(["\n", "\r\n", "\n\n# more\n"]).join(lines)
        assert code.problem("p", typed) == code.problem("p", pairs) == code.problem("p", json.dumps(pairs))


@pytest.mark.parametrize(
    "line", ["f(2) = 4", "f(2)", "f(2) == four", "f(2 == 4", "2 == 2", "f(1) == 1 == 1", "f() != 1"]
)
def test_a_test_that_cannot_be_parsed_is_named_by_its_line(line):
    with pytest.raises(InputError, match="Line 3 of the hidden tests cannot be read"):
        code.problem("p", "f(1) == 1", f"f(1) == 1\n\n{line}")


@pytest.mark.parametrize(
    "entry, cause",
    [
        ({"prompt": "p", "tests": [["f(2)", 4]]}, "Number 1 of the tests"),
        ({"prompt": "p", "tests": [["f(2)", "4"], ["f(", "4"]]}, "Number 2 of the tests"),
        ({"prompt": "p", "tests": []}, "tests?"),
        ({"prompt": "p", "tests": 4}, "list of up to"),
        ({"prompt": 4, "tests": [["f(2)", "4"]]}, "needs a prompt"),
    ],
)
def test_a_bad_problem_in_a_file_is_named_by_its_line(tmp_path, entry, cause):
    good = {"prompt": "p", "tests": [["f(2)", "4"]], "hidden": [["f(3)", "9"]]}
    path = tmp_path / "problems.jsonl"
    path.write_text(json.dumps(good))
    assert code.read_puzzles(path) == [code.problem("p", "f(2) == 4", "f(3) == 9")]
    path.write_text(f"{json.dumps(good)}\n{json.dumps(entry)}\n")
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        code.read_puzzles(path)


def test_showing_moves_tests_and_loses_none():
    problem = code.held_out_puzzles()[0]
    fewer = code.showing(problem, 1)
    assert len(fewer.tests) == 1 and fewer.tests + fewer.hidden == problem.tests + problem.hidden
