"""Finding the answer that a reply gives. The choice never depends on whether it is right."""

import re

from .notation import as_arithmetic
from .rules import State

Equation = list[str]  # its sides, with the expression that counts first

LABEL = re.compile(r"(?i)<answer>|\banswer\b(?:\"? ?:|(?=\n)| is(?::|(?=\n| (?!\d+%)[-(\d])))")
NO_LABEL = re.compile(r"(?i)\b(?:check|verif|confirm|expla|prov)\w{0,6} (?:of )?(?:the|this|my|our) answer\b")
BOX = re.compile(r"\\(?:boxed|fbox) ?\{(?=(?:[^\d\n=]{0,40}\d{1,9}(?!\d)){4})")  # one with four numbers in it
PROOF = re.compile(
    r"(?i)\b(?:proof|check\w*|verif\w+|confirm\w*|expla\w+|breakdown|steps?|because|since|here.s (?:how|why))\b"
)
# What may follow a label that gives no answer of its own: nothing, the target, or a pointer to the working.
EMPTY = re.compile(
    r"(?i)\W*+(?:\Z|24\b(?! ?[-+*/(^] ?[\d(]|\.0*[1-9])|yes\b|(?:see |as )?(?:shown )?above\b|proof\b|check)"
)
# A function name, a root or a power is taken along, so that it cannot be passed over.
ARITHMETIC = re.compile(r"(?:\b[a-z]{1,9}(?=\()|\.(?=\d)|[-+*/=()^!%|\d \u221a\u00b2\u00b3])+")
OPERATION = re.compile(r"[\d)!] ?[-+*/^(]")


def numbers_in(text: str) -> list[str]:
    return sorted(re.findall(r"[\d.]+", text))


def uses(puzzle: State, side: str) -> bool:
    return numbers_in(side) == sorted(map(str, puzzle))


def is_whole(puzzle: State, equation: Equation) -> bool:
    """Does it have enough numbers to be an answer? One with fewer is only a step."""
    return bool(equation) and len(numbers_in(equation[0])) >= len(puzzle)


def equation_in(puzzle: State, line: str) -> Equation:
    """A line's main equation: the last that has the puzzle's numbers, or else the longest. Empty if it has none."""

    def weight(side: str) -> tuple[bool, int]:
        return uses(puzzle, side), len(numbers_in(side))

    equations = [run.split("=") for run in ARITHMETIC.findall(line) if OPERATION.search(run)]
    main: Equation = max(reversed(equations), key=lambda sides: max(map(weight, sides)), default=[])
    # An opening bracket at the end begins a remark, and a ! at the start ended a sentence.
    sides = [side.lstrip("! ").rstrip("( ") for side in main]
    return sorted(sides, key=weight, reverse=True)


def first_equation(puzzle: State, text: str) -> Equation:
    """The first whole equation, or else the first of any length."""
    sentences = re.split(r"\n|\. (?=[A-Z])", text)
    first: Equation = []
    for sentence in sentences:
        equation = equation_in(puzzle, sentence)
        if is_whole(puzzle, equation):
            return equation
        first = first or equation
    return first


def last_equation(puzzle: State, text: str) -> Equation:
    """The last equation, not counting the calculations that follow one with the puzzle's numbers."""
    last: Equation = []
    answered = False  # does `last` have the puzzle's numbers?
    proving = False  # has a proof of it begun?
    for line in text.splitlines():
        proving = proving or bool(PROOF.search(line))
        equation = equation_in(puzzle, line)
        if not equation:
            continue
        is_working = proving or len(numbers_in(line.partition("=")[0])) < len(puzzle)
        if uses(puzzle, equation[0]):
            last = equation
            proving = proving and answered
            answered = True
        elif not answered or (is_whole(puzzle, equation) and not is_working):
            last = equation
            answered = False
    return last


def find_equation(puzzle: State, lines: list[str], labelled_only: bool = False) -> Equation:
    """The equation after the last "Answer:" or box that holds anything, or else the last equation of all."""
    lines = [BOX.sub(r" Answer: \\boxed{", line) for line in lines]
    text = NO_LABEL.sub("check", "\n".join(map(as_arithmetic, lines)))
    _, *labelled = LABEL.split(text)
    for section in reversed(labelled):
        equation = first_equation(puzzle, section)
        if not EMPTY.match(section) or is_whole(puzzle, equation):
            return equation
    return [] if labelled_only else last_equation(puzzle, text)
