import random
from fractions import Fraction

import pytest
from legal_steps import LEGAL, random_path

from totlab.tasks import game24

ILLEGAL = [
    ("2 3 5 8", "8 / 3 = 2.555... (left: 2 2.555... 5)", "8 / 3 is 8/3, not 2.555"),
    ("3 10", "10 / 3 = 3.3333343333333335 (left: 3.3333343333333335)", "is 10/3"),
    ("2 6 7", "7 / 2 = 3 1/3 (left: 3 1/3, 6)", "7 / 2 is 7/2, not 3 1/3"),
    ("2 6 7", "7 / 2 = 3 1/2 (left: 3 1/2)", "what is left is 7/2 6"),
    ("2 3 5 8", "8 / 3 = 8/3 = 5 (left: 2 8/3 5)", "not a step"),
    ("2 5 7 9", "Answer: 9 - 5 = 3 (left: 2 3 7)", "9 - 5 is 4, not 3"),
    ("2 5 7 9", "Do not try: 9 - 5 = 4 (left: 2 4 7)", "not a step"),
    ("2 5 7 9", "Answer: 2 + 9 - 5 = 4 (left: 2 4 7)", "not a step"),
    ("2 5 7 9", "Step 2 - 9 - 5 - 1 = 4 (left: 2 4 7)", "not a step"),
]


@pytest.mark.parametrize("state, step, left", LEGAL)
def test_a_legal_step_leaves_exact_numbers(state, step, left):
    assert game24.check_step(state, step).reason == "legal"
    assert game24.advance(tuple(map(Fraction, state.split())), step) == left


@pytest.mark.parametrize("state, step, cause", ILLEGAL)
def test_an_illegal_step_names_its_fault(state, step, cause):
    result = game24.check_step(state, step)
    assert not result and cause in result.reason


def test_a_step_reads_the_same_in_every_spelling_of_its_numbers():
    def mixed(value):
        whole, part = divmod(abs(value), 1)
        return f"{'-' if value < 0 else ''}{whole} {part}" if whole and part else str(value)

    def latex(value):
        return f"\\frac{{{value.numerator}}}{{{value.denominator}}}"

    rng, fractions = random.Random(1), 0
    spellings = [mixed, latex, lambda value: repr(float(value)), lambda value: f"{float(value):.8f}"[:-2] + "..."]
    for _ in range(300):
        state, steps = random_path(rng)
        for step in steps:
            spell = rng.choice(spellings)
            a, b, result, *left = (
                str(n) if n == int(n) else spell(n) for n in (step.a, step.b, step.result, *step.left)
            )
            text = f"{rng.choice(['', 'Answer: ', '2. '])}{a} {step.op} {b} = {result} (left: {', '.join(left)})"
            assert game24.check_step(state, text) and game24.advance(state, text) == step.left, text
            state = step.left
            fractions += step.result != int(step.result)
    assert fractions > 50
