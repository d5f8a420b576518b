"""The exact checkers, for an answer and for a step. Model text is parsed, never run."""

import ast
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from ...parsing import lines
from ...task import Check
from ...thinking import LONGEST_REPLY, is_cut_off
from .answers import LABEL, OPERATION, PROOF, Equation, find_equation, is_whole
from .puzzles import parse_puzzle
from .rules import Number, State, Step, calculate, expression, show, tidy
from .steps import LONGEST_LINE, NUMBER, find_step, number, stands_for

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
TWENTY_FOUR = re.compile(r"24(\.0+)?|24\.0{9}\d+|23\.9{9}\d+")  # exactly, or as a float comes out


def work_out(text: str) -> tuple[Number, list[Number]]:
    """An expression's exact value and the numbers in it."""
    used: list[Number] = []

    def walk(node: ast.expr) -> Number:
        match node:
            case ast.Constant(value=int() | float() as number):
                used.append(tidy(Fraction(str(number))))
                return used[-1]
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -walk(operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return calculate(walk(left), OPERATORS[type(op)], walk(right))
        raise SyntaxError

    if re.search("[a-z]", text):
        raise SyntaxError
    text = re.sub(r"(?<=[\d)]) ?(?=\()|(?<=\)) ?(?=\d)", "*", text)  # 4(1 + 5) is a product
    return walk(ast.parse(text, mode="eval").body), used


def spaced(expression: str) -> str:
    """One way of spacing an expression, so that equal answers are equal strings."""
    expression = re.sub(r"(?<=[\d)]) ?([-+*/]) ?", r" \1 ", expression)
    return expression.replace("( ", "(").replace(" )", ")")


def lines_kept(reply: str) -> list[str]:
    """A reply's lines, less each that a written search took back."""
    kept: list[str] = []
    for line in lines(reply):
        if line == "back":
            del kept[-1:]
        else:
            kept.append(line)
    return kept


def read_answer(puzzle: State, reply: str) -> Equation:
    """The answer that a reply gives: the equation that it states, or else what exactly three steps make."""
    state = puzzle
    steps = []
    others = []  # the lines that are no steps
    after_steps = 0  # how many of those come before the last step
    for line in lines_kept(reply):
        step, _ = read_step(state, line)
        if step is None:
            others.append(line)
            continue
        state = step.left
        after_steps = len(others)
        steps.append(step)
        if label := LABEL.search(line, line.find("=") + 1):  # the answer may share the line of the last step
            others.append(line[label.start() :])
    stated = find_equation(puzzle, others, labelled_only=is_cut_off(reply))
    if is_cut_off(reply):  # all else may be the model's thinking
        return stated if is_whole(puzzle, stated) else []
    if len(steps) != len(puzzle) - 1 or is_whole(puzzle, stated):
        return stated
    ending = "\n".join(others[after_steps:])
    only_checks = PROOF.search(ending) and not LABEL.search(ending)
    return stated if stated and not only_checks else [expression(puzzle, steps)]


def check(puzzle_text: str | Iterable[int], reply: str) -> Check:
    """Does the reply's final answer make 24 from exactly the puzzle's numbers?"""
    puzzle = parse_puzzle(puzzle_text)
    if len(reply) > LONGEST_REPLY:
        return Check(False, f"the reply is too long ({len(reply):,} characters)")
    sides = read_answer(puzzle, reply)
    if not sides or not OPERATION.search(sides[0]):
        return Check(False, "no expression found")
    if len(sides[0]) > LONGEST_LINE:
        return Check(False, "the expression is too long")
    try:
        value, used = work_out(sides[0])
    except ZeroDivisionError:
        return Check(False, "divides by zero")
    except SyntaxError:
        return Check(False, f"cannot read {sides[0]!r} as numbers joined by + - * / and brackets")
    if tuple(sorted(used)) != puzzle:
        return Check(False, f"uses {show(sorted(used))} instead of {show(puzzle)}")
    if value != 24:
        return Check(False, f"equals {value}, not 24")
    for side in sides[1:]:
        stated = re.fullmatch(r"(-?[\d.]+)[ !*()]*", side)
        if stated and not TWENTY_FOUR.fullmatch(stated[1]):
            return Check(False, f"equals 24, but says {stated[1][:20]}")
    return Check(True, "correct")


@lru_cache(maxsize=50_000)  # a search reads each step many times
def read_step(state: State, text: str) -> tuple[Step | None, str]:
    """A step and its fault, if any. A legal step comes back exact, an illegal one as it was stated."""
    parts = find_step(state, text)
    if parts is None:
        return None, "not a step of the form 'a + b = c (left: ...)'"
    a, op, b, result, left = parts
    stated = Step(number(a), op, number(b), number(result), tuple(sorted(map(number, left))))
    rest = list(state)
    operands: list[Number] = []
    for word in (a, b):
        matches = [value for value in rest if stands_for(word, value)]
        if not matches:
            once = any(stands_for(word, value) for value in operands)
            return stated, f"there is only one {word}" if once else f"there is no {word} in {show(state)}"
        operands.append(matches[0])
        rest.remove(matches[0])
    if op == "/" and 0 in (operands[1], stated.b):
        return stated, "divides by zero"
    exact = calculate(operands[0], op, operands[1])
    if not (stands_for(result, exact) or stands_for(result, calculate(stated.a, op, stated.b))):
        return stated, f"{a} {op} {b} is {exact}, not {result}"
    true = tuple(sorted([*rest, exact]))
    pairs = [pair for pair in zip(sorted(left, key=number), true) if pair != (result, exact)]  # that one is checked
    if len(left) != len(true) or not all(stands_for(word, value) for word, value in pairs):
        return stated, f"what is left is {show(true)}, not {' '.join(left)}"
    return Step(operands[0], op, operands[1], exact, true), ""


def check_step(state: str | Iterable[Number], text: str) -> Check:
    """Is this a legal step from these numbers? Legal is not the same as useful."""
    numbers = map(number, re.findall(NUMBER, state)) if isinstance(state, str) else state
    _, fault = read_step(tuple(sorted(numbers)), text)
    return Check(not fault, fault or "legal")
