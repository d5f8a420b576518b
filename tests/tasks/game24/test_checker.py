import json
import random
from fractions import Fraction

import pytest

from totlab.tasks import game24
from totlab.tasks.game24.rules import expression, moves

RIGHT = [
    ("4 5 6 10", "Answer: (5 * (10 - 4)) - 6 = 24"),
    ("3 3 8 8", "8/(3-8/3)"),
    ("4 9 10 13", "**Answer:** (13 − 9) × (10 − 4) = 24"),
    ("1 2 3 4", "Answer: 1 * 2 * 3 * 4 = 24\n\nI hope that helps!"),
    ("2 3 4 12", "So the answer is $\\boxed{12 \\times (4 - 3) \\times 2 = 24}$"),
    ("4 9 10 13", "(13-9)(10-4)"),
    ("4 9 10 13", "24 = (13 - 9) x (10 - 4)"),
    ("4 9 10 13", "Answer: (13 - 9) * (10 - 4) = 4 * 6 = 24."),
    ("4 9 10 13", "The answer is:\n\n```\n[13 - 9] * [10 - 4]\n```\nCheck: 4 * 6 = 24"),
    ("4 9 10 13", "Using 4, 9, 10 and 13: **(13 - 9) * (10 - 4)** = 24!"),
    ("4 9 10 13", "Answer: (13 - 9) * (10 - 4) (which is 24)"),
    ("4 9 10 13", "Answer: (13 - 9) * (10 - 4) = 24\nI hope that this answer is useful."),
    ("4 9 10 13", "Answer: 4 + 9 + 10 + 13\nNo, wait.\nFinal answer: (13 - 9) * (10 - 4)"),
    ("4 9 10 13", "<think>Answer: 4 + 9</think>1. (13 - 9) * (10 - 4)"),
    ("4 9 10 13", "답: (13 - 9) * (10 - 4) = 24입니다"),
    ("3 3 8 8", r"\[ \boxed{\frac{8}{3 - \frac{8}{3}}} \]"),
    ("3 3 8 8", r"\(8 \div \left(3 - 8 \div 3\right) = 24\)"),
]
WRONG = [
    ("1 2 3 4", "Answer: 1 + 2 + 3 + 4 = 24", "equals 10"),
    ("1 2 3 4", "Answer: 4 * 6 = 24", "uses 4 6"),
    ("1 1 2 5", "Answer: 5 ** 2 - 1 * 1 = 24", "cannot read"),
    ("1 1 1 4", "Answer: 4! * 1 * 1 * 1 = 24", "cannot read"),
    ("2 2 4 6", "Answer: 4 * 6 / (2 - 2) = 24", "zero"),
    ("1 2 3 4", "Answer: None", "no expression"),
    ("1 2 3 4", "", "no expression"),
    ("1 2 3 4", "1 * 2 * 3 * 4 = 48", "says 48"),
    ("1 2 3 4", "sqrt(1 * 2 * 3 * 4)", "cannot read"),
    ("1 2 3 4", r"\sqrt{1 * 2 * 3 * 4}", "cannot read"),
    ("1 2 3 4", "(1 * 2 * 3 * 4)²", "cannot read"),
    ("1 2 3 4", "1 * 2 * 3 * 4 % 5", "cannot read"),
    ("1 2 3 4", "4 * 3 * 2 // 1", "cannot read"),
    ("1 2 3 4", "1 * 2 * 3 * 4 * 1", "uses 1 1 2 3 4"),
    ("1 2 3 4", "1 * 2 * 3 * 4\nAnswer: None", "no expression"),
    ("1 2 3 4", "<think>1 * 2 * 3 * 4", "no expression"),
    ("1 2 3 4", "__import__('os').getpid() * 0 + 24", "cannot read"),
    pytest.param("1 2 3 4", "(" * 10_000 + "1*2*3*4" + ")" * 10_000, "too long", id="brackets"),
    pytest.param("1 2 3 4", "x" * 1_000_000 + "\n1*2*3*4", "too long", id="megabyte"),
    pytest.param("1 2 3 4", "9" * 50_000 + "*2", "too long", id="digits"),
]
STEPS = [
    ("4 20", "20 - 20 = 0 (left: 0 20)", "there is only one 20"),
    ("1 2 3 4", "1 + 2 = 3 (left: 2 3 4)", "what is left is 3 3 4, not 2 3 4"),
    ("1 1 4 6", "4 * 6 = 24 (left: 1 1 24)", "legal"),
    ("4 5 6 10", "1. 10 - 4 = 6 (left: 6, 5, 6)", "legal"),
    ("3 3 8 8", "8 / 3 = 2.67 (left: 2.67 3 8)", "legal"),
    ("4 20", "5 + 20 = 25 (left: 25)", "there is no 5 in 4 20"),
    ("4 21", "4 + 21 = 24 (left: 24)", "4 + 21 is 25, not 24"),
    ("2 49", "49 / 2 = 24 (left: 24)", "49 / 2 is 49/2, not 24"),
    ("0 4", "4 / 0 = 0 (left: 0)", "divides by zero"),
    ("4 5 6", "4 - 5 = -1 (left: -1 6)", "legal"),
    ("-1 6 10", "6 + (-1) = 5 (left: 5 10)", "legal"),
    ("3 8 11", "Step 2: 11 ÷ 3 ≈ 3.67 (approx.) (left: 3.67 8) (if decimals are allowed)", "legal"),
    ("6 9 10", "- **6/9 = 2/3** (left: 2/3 10)", "legal"),
    ("1 2 3 4", "1 + 2 + 3 = 6 (left: 4 6)", "not a step of the form 'a + b = c (left: ...)'"),
]


@pytest.mark.parametrize("puzzle, reply", RIGHT)
def test_right_answers(puzzle, reply):
    result = game24.check(puzzle, reply)
    assert result, result.reason


@pytest.mark.parametrize("puzzle, reply, reason", WRONG)
def test_wrong_answers_name_their_fault(puzzle, reply, reason):
    result = game24.check(puzzle, reply)
    assert not result and reason in result.reason


@pytest.mark.parametrize("state, step, reason", STEPS)
def test_steps(state, step, reason):
    result = game24.check_step(state, step)
    assert (bool(result), result.reason) == (reason == "legal", reason)


def test_rounded_steps_stay_exact():
    node = game24.start("3 3 8 8").grow("8 / 3 = 2.67 (left: 2.67 3 8)")
    assert node.state == (Fraction(8, 3), 3, 8)
    node = node.grow("3 - 2.67 = 0.33 (left: 0.33 8)").grow("8 / 0.33 = 24 (left: 24)")
    assert game24.answer(node) == "8 / (3 - (8 / 3))" and game24.solved(node)


def test_24_with_numbers_left_over_is_not_the_goal():
    assert not game24.solved(game24.start("1 1 4 6").grow("4 * 6 = 24 (left: 1 1 24)"))


def test_any_legal_path_reads_back_and_is_right_only_if_it_ends_on_24():
    rng, puzzles, wins = random.Random(0), game24.all_puzzles(), 0
    for _ in range(300):
        node, steps = game24.start(rng.choice(puzzles)), []
        for _ in range(3):
            options = list(moves(node.state))
            good = [step for step in options if game24.solvable(step.left)]
            steps.append(rng.choice(good if good and rng.random() < 0.8 else options))
            node = node.grow(str(steps[-1]))
            assert (node.state, game24.fault(node)) == (steps[-1].left, "")
        puzzle = node.path[0].state
        assert game24.answer(node) == expression(puzzle, steps)
        assert bool(game24.solved(node)) == (node.state == (24,)) == game24.alive(node)
        wins += node.state == (24,)
    assert 50 < wins < 250


def test_mangled_text_never_crashes_and_always_gets_a_reason():
    rng = random.Random(1)
    texts = [reply for _, reply in RIGHT] + [step for _, step, _ in STEPS]
    for _ in range(4000):
        letters = list(rng.choice(texts))
        for _ in range(rng.randint(1, 4)):
            i = rng.randrange(len(letters))
            letters[i : i + rng.randint(0, 1)] = rng.choice([*"0019()(){}+-*/=.!^|\\\n\0e٣²", "", "/0", "()", "1e999"])
        text = "".join(letters)
        assert game24.check("4 9 10 13", text).reason and game24.check_step("3 3 8 8", text).reason


@pytest.mark.parametrize("kind, right", [("standard", 734), ("cot", 402)])
def test_recount_of_the_papers_gpt4_samples(paper, kind, right):
    puzzles = game24.read_puzzles(paper / "src/tot/data/24/24.csv")
    log = json.loads((paper / f"logs/game24/gpt-4_0.7_naive_{kind}_sample_100_start900_end1000.json").read_bytes())
    marks = [bool(game24.check(puzzles[entry["idx"]], reply)) for entry in log for reply in entry["ys"]]
    assert (sum(marks), len(marks)) == (right, 10_000)
