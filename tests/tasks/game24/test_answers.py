"""Answers and steps as chat models write them."""

import random

import pytest
from helpers import Scripted
from legal_steps import LEGAL, random_path

from totlab import methods
from totlab.tasks import game24
from totlab.tasks.game24.rules import expression

PUZZLE, GOOD = "1 2 6 9", "(9 - 1) * (6 / 2)"
CHAIN = "9 - 1 = 8 (left: 2 6 8)\n6 / 2 = 3 (left: 3 8)\n8 * 3 = 24 (left: 24)"
RIGHT = [
    # An answer, and then its proof
    f"{GOOD} = 24\n\nProof:\n1. 9 - 1 = 8\n2. 6 / 2 = 3\n3. 8 * 3 = 24",
    f"Here is one way:\n\n**{GOOD} = 24**\n\n- 9 − 1 = 8\n- 6 ÷ 2 = 3\n- 8 × 3 = 24 ✓",
    f"{GOOD}\n= 8 * 3\n= 24",
    f"{GOOD} = 24, because 9 - 1 = 8, 6 / 2 = 3 and 8 * 3 = 24.",
    f"{GOOD} = 24 (8 * 3 = 24)",
    f"{GOOD} = 8/1 * 6/2 * 1 = 24",
    f"{GOOD} = 24\nCheck: 8 * 3 = 6 + 6 + 6 + 6\nAnd 6 + 6 + 6 + 6 = 24",
    f"{GOOD} = 24\n\nSteps:\n{CHAIN}",
    f"1 + 2 + 6 + 9 = 18, too small.\n{GOOD} = 24\nVerification: 8 * 3 = 24",
    f"1 + 2 + 6 + 9 = 18, but {GOOD} = 24 (8 * 3).",
    f"{GOOD} — that makes 24.",
    f"{GOOD} = 24\nCheck: each number is used once (1 + 1 + 1 + 1 uses).",
    f"Answer: {GOOD} = 24\n\nLet me double-check this answer:\n9 - 1 = 8\n8 * 3 = 24",
    f"Answer: {GOOD} = 24. Note that 1 + 2 + 6 + 9 = 18 does not work.",
    f"{GOOD} = 24\nThis answer is 100% right.",
    f"{CHAIN}\nCheck: 8 * 3 = 24",
    f"{CHAIN}\n\nLet me verify:\n8 * 3 = 24\nDone!",
    # Labels that are empty, or that lead on to working
    "(9 - 1) * 6 / 2 = 24\nAnswer:",
    f"{GOOD} = 24\n\n**Final Answer:**\n```\n```",
    f"{GOOD} = 24\nAnswer: 24",
    f"{GOOD} = 24\nSo the answer is 24.",
    f"{GOOD} = 24\nThe final answer is $\\boxed{{24}}$.",
    f"{GOOD} = 24\nAnswer: 24.0",
    f"{GOOD} = 24\nAnswer: see above",
    f"{GOOD} = 24\nAnswer: Yes, it can be done.",
    f"{GOOD} = 24\nAnswer: 24\nCheck: 8 * 3 = 24",
    f"Answer: {GOOD} = 24\n1 + 2 + 6 + 9 would not do.\nAnswer:",
    f"Answer:\n9 - 1 = 8\n6 / 2 = 3\nSo {GOOD} = 24",
    f"Answer: 24 = {GOOD}",
    f"<answer>{GOOD}</answer>\n1 + 2 + 6 + 9 would not do.",
    f'{{"answer": "{GOOD}", "rejected": "none"}}',
    f'>> FINAL ANSWER:\n"""\n{GOOD} = 24\n"""',
    f"Answer: *{GOOD}*",
    f"{CHAIN} Answer: {GOOD} = 24",
    CHAIN,
    CHAIN.replace("8 * 3", "Answer: 8 * 3"),
    f"1 + 2 = 3 (left: 3 6 9)\nback\n{CHAIN}",
    # LaTeX
    r"$\fbox{(9-1)\times\frac{6}{2}}$",
    r"\boxed{\dfrac{(9-1)\cdot 6}{2} = 24}",
    r"\[ \boxed{\text{Answer: } \mathbf{\left(9-1\right) \times \tfrac{6}{2}}} \]",
    r"(9-1) \times {6 \over 2}",
    r"\boxed{\boxed{\frac{9-1}{\frac{2}{6}}}}",
    r"\boxed{\displaystyle \frac{{9-1}}{{2}} \times {6}}",
    r"$$\bigl(9-1\bigr)\,\times\,\frac62 = \boxed{24}$$",
    r"\boxed{\textcolor{red}{\left\{9-1\right\} \ast 6 \div 2}}",
    r"(9-1) \times \frac{6}{2} \Rightarrow 24",
    r"(9-1) \times 6 \div 2 \quad \text{(each number once)}",
    "\\[\n\\boxed{\n(9-1) \\times \\frac{6}{2} = 24\n}\n\\]",
    "\\begin{aligned}\n(9-1) \\times \\frac{6}{2} &= 8 \\times 3 \\\\\n&= 24\n\\end{aligned}",
    "Answer:\n1 + 2 + 6 + 9 = 18, no.\n\\boxed{(9-1) \\times 6 / 2}\nNote that 9 * 2 + 6 + 1 is 25.",
    "（9－1）×（6÷2）＝24",
]
WRONG = [
    (f"Answer: {GOOD} = 30", "says 30"),
    (f"{CHAIN}\nAnswer: {GOOD} = 30", "says 30"),
    (f"{GOOD} = \\boxed{{30}}", "says 30"),
    (f"{GOOD} = 24\nAnswer: None", "no expression"),
    (f"{GOOD} = 24\nAnswer:\nThere is no solution.", "no expression"),
    (f"{GOOD} = 24\nAnswer: 25", "no expression"),
    (f"{GOOD} = 24\nAnswer: 8 * 3 = 24", "uses 3 8"),
    (f"{GOOD} = 24\nOr better, (9 - 1) * (6 / 3) = 24", "uses 1 3 6 9"),
    (f"{GOOD} = 24\nNo, wait: 1 + 2 + 6 + 9 = 24", "equals 18"),
    (f"Let me check.\n{GOOD} = 24\nOr better, (9 - 1) * (6 / 3) = 24", "uses 1 3 6 9"),
    (f"{CHAIN}\nAnswer: 8 * 3 = 24", "uses 3 8"),
    ("1 + 2 + 6 + 9 = 24\nProof:\n8 * 3 = 24", "equals 18"),
    ("9 - 1 = 8\n6 / 2 = 3\n8 * 3 = 24", "uses 3 8"),
    ("Answer: 24", "no expression"),
    ("9 - 1 = 8 (left: 2 6 8)", "no expression"),
    (r"\boxed{\sqrt{9} \times (6 + 2) \times 1}", "cannot read"),
    (r"\boxed{(9 - 1) \times 6 / 2^{1}}", "cannot read"),
    (r"\boxed{\frac{9 - 1}{2 \times 6}}", "equals 2/3"),
    (r"\boxed{(9 - 1) \times \frac{6}{2", "cannot read"),
]


def marks(puzzle, reply):
    """What `check` says of a reply, and what `solved` says of it as one thought and as a chain."""
    model = Scripted(lambda *_: reply)
    ends = [method(model, game24.start(puzzle)) for method in (methods.io, methods.cot)]
    return {(mark.ok, mark.reason) for mark in [game24.check(puzzle, reply), *map(game24.solved, ends)]}


@pytest.mark.parametrize("reply", RIGHT)
def test_a_right_answer_is_right_however_it_is_marked(reply):
    assert marks(PUZZLE, reply) == {(True, "correct")}


@pytest.mark.parametrize("reply, cause", WRONG)
def test_a_wrong_answer_has_one_fault_however_it_is_marked(reply, cause):
    [(ok, reason)] = marks(PUZZLE, reply)
    assert not ok and cause in reason


def test_a_proof_with_more_numbers_than_the_answer():
    reply = "8 / (3 - 8/3) = 24\n3 - 8/3 = 9/3 - 8/3 = 1/3\n8 / (1/3) = 24"
    assert marks("3 3 8 8", reply) == marks("3 3 8 8", "8 / (3 - 8/3) = 23.99999999999999") == {(True, "correct")}


def test_a_misstated_result_is_the_fault_of_its_line_and_a_proof_has_none():
    misstated = methods.chain(game24.start(PUZZLE), "", f"Answer: {GOOD} = 30")
    assert (game24.answer(misstated), game24.fault(misstated)) == (GOOD, "equals 24, but says 30")
    proved = methods.chain(game24.start(PUZZLE), "", RIGHT[0])
    assert game24.answer(proved) == GOOD and not any(map(game24.fault, proved.path))
    assert game24.alive(proved) and not game24.alive(misstated)


def test_a_thought_of_several_lines_is_one_step_of_a_search():
    node = game24.start(PUZZLE)
    for step in CHAIN.splitlines():
        node = node.grow(f"{step}\nOr else:\n1 + 2 = 3 (left: 3 6 9)")
    assert game24.solved(node)


def test_no_dress_or_proof_changes_whether_an_answer_is_right():
    rng, wins = random.Random(0), 0
    dresses = ["{}", "**{}**", "Answer: {}", "$\\boxed{{{}}}$", "\\fbox{{\\text{{{}}}}}", "<answer>{}</answer>"]
    for _ in range(150):
        puzzle, steps = random_path(rng)
        proof = "\n".join(f"{step.a} {step.op} {step.b} = {step.result}" for step in steps)
        stated = expression(puzzle, steps).replace("*", rng.choice(["*", "×", "\\times", "\\cdot"]))
        after = rng.choice(["", f"Proof:\n{proof}", "Answer:", "The answer is 24."])
        reply = f"{rng.choice(dresses).format(stated + rng.choice(['', ' = 24']))}\n{after}"
        [(ok, _)] = marks(puzzle, reply)
        assert ok == (steps[-1].result == 24), reply
        wins += ok
    assert 30 < wins < 120


def test_check_and_solved_agree_on_any_mixture_of_lines():
    rng, seen = random.Random(2), set()
    pool = [line for reply in RIGHT + [reply for reply, _ in WRONG] for line in reply.splitlines()]
    pool += [step for _, step, _ in LEGAL]
    for _ in range(400):
        reply = "\n".join(line[: rng.choice([None, None, 15])] for line in rng.choices(pool, k=rng.randint(1, 5)))
        assert len(found := marks(PUZZLE, reply)) == 1, reply
        seen |= found
    assert (True, "correct") in seen and len(seen) > 10
