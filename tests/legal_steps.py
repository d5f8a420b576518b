"""Legal steps of the Game of 24, as chat models write them: the state, the step, and what is left."""

from fractions import Fraction

from totlab.tasks import game24
from totlab.tasks.game24.rules import moves

THIRDS, HALVES, WHOLE = (2, Fraction(8, 3), 5), (Fraction(7, 2), 6), (2, 4, 7)
LEGAL = [
    ("2 3 5 8", "8 / 3 = 2.666... (left: 2 2.666... 5)", THIRDS),
    ("2 3 5 8", "8 ÷ 3 = 2.66… (left: 2, 2.66…, 5)", THIRDS),
    ("2 3 5 8", r"\( 8 \div 3 = 2.\overline{6} \) (left: \(2, 2.\overline{6}, 5\))", THIRDS),
    ("2 3 5 8", r"$\frac{8}{3} \approx 2.667\ldots$ (left: 2, $\frac{8}{3}$, 5)", THIRDS),
    ("2 3 5 8", "8 / 3 = 2.67 (repeating) (left: 2 2.67 5)", THIRDS),
    ("2 3 5 8", "8 / 3 = 8/3 ≈ 2.67 (left: 2 8/3 5)", THIRDS),
    ("2 3 5 8", "8 / 3 = 2.67 (8/3) (left: 2, 8/3 (≈2.67), 5)", THIRDS),
    ("2 3 5 8", "8 / 3 = ~2.67 (left: 2 ~2.67 5)", THIRDS),
    ("2 3 5 8", "8 / 3 = 2 2/3 (left: 2 2 2/3 5)", THIRDS),
    ("2 3 5 10", "10 / 3 = 3.3333333333333335 (left: 2 3.3333333333333335 5)", (2, Fraction(10, 3), 5)),
    ("1/3 8", "8 / 0.3333333333333335 = 23.99999999999999 (left: 23.99999999999999)", (24,)),
    ("1/3 8", r"8 \div \frac{1}{3} = 24 \text{ (left: 24)}", (24,)),
    ("1/3 8", "8 / (1/3) = 24 (left: 24)", (24,)),
    ("2 6 7", "7 / 2 = 3 1/2 (left: 3 1/2, 6)", HALVES),
    ("2 6 7", "7 / 2 = 3 1/2 (left: 6 3 1/2)", HALVES),
    ("2 6 7", "7 / 2 = 3½ (left: 3½ 6)", HALVES),
    ("2 6 7", r"7 / 2 = 3\frac{1}{2} (left: 3\frac{1}{2}, 6)", HALVES),
    ("2 6 7", "7 / 2 = 7/2 = 3.5 (left: 3.5 and 6)", HALVES),
    ("7/2 6", "3 1/2 * 6 = 21 (left: 21)", (21,)),
    ("7/2 6", "6 - 3 1/2 = 2 1/2 (left: 2 1/2)", (Fraction(5, 2),)),
    ("1/2 4", "1/2 - 4 = -3 1/2 (left: -3 1/2)", (Fraction(-7, 2),)),
    ("1/2 4", r"\frac{1}{2} - 4 = -\frac{7}{2} (left: -\frac{7}{2})", (Fraction(-7, 2),)),
    ("1 2 3", "1 / 2 = 1/2 (left: 3 1/2)", (Fraction(1, 2), 3)),
    ("1/2 2 3 7", "7 / 2 = 3 1/2 (left: 3 1/2 3 1/2)", (Fraction(1, 2), 3, Fraction(7, 2))),
    ("4 5 6", "4 - 5 = -1 (left: (-1), 6)", (-1, 6)),
    ("4 6", "4 * 6 = 24 → Remaining: [24]", (24,)),
    *[
        ("2 5 7 9", f"{label}9 - 5 = 4 (left: 2 4 7)", WHOLE)
        for label in [
            "Answer: ", "**Next step:** ", "Option 2: ", "Expert B: ", "a) ", "(1) ", "> ", "### Step 1 – ",
            "- Step 1: ", "1. **Subtract 5 from 9:** ", "Step 1: Subtract: ", "First, ", "The next step is ",
            "A promising next step is: ", "다음 단계: ",
        ]
    ],
    *[
        ("2 5 7 9", f"9 - 5 = 4{left}", WHOLE)
        for left in [
            " → left: 2 4 7", " -> (left: 2 4 7)", " => left: 2 4 7", " | left: 2 4 7", " — left: 2, 4, 7",
            ", leaving 2, 4 and 7.", " (remaining numbers: 2, 4, 7)", " (left: [2, 4, 7])", ". Left with: {2, 4, 7}",
            " (left: 2 4 7 — closer to 24)", " (left: 2, 4, and 7)", " *(left: 2 4 7)*",
        ]
    ],
]  # fmt: skip


def random_path(rng):
    """A puzzle and three legal steps, which often end on 24."""
    state = puzzle = tuple(sorted(rng.choices(range(1, 14), k=4)))
    steps = []
    for _ in range(3):
        options = list(moves(state))
        good = [step for step in options if game24.solvable(step.left)]
        steps.append(rng.choice(good if good and rng.random() < 0.8 else options))
        state = steps[-1].left
    return puzzle, steps
