"""Checks for sheet 03, self consistency."""

import ast
import sys
import tracemalloc
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import comb
from random import Random

from .scripts import some_flags, some_size
from .trials import EDGE_ERRORS, Case, Function, Inputs, Trial, examine
from .values import as_builtin, is_row


class Mark(int):
    """A truth value that runs a line of Python when it is tested, so that even a loop inside `any` takes steps."""

    def __bool__(self) -> bool:
        return self != 0


def lists_choices(chance_of_hit: Function, marks: list[bool], k: int) -> bool:
    """Does a call take far more steps, or more memory, than counting needs? Neither depends on the machine's speed."""
    steps = 0

    def count(*_: object) -> Function:
        nonlocal steps
        steps += 1
        return count

    debugger = sys.gettrace()
    tracemalloc.start()
    sys.settrace(count)
    try:
        with suppress(*EDGE_ERRORS):  # a right answer may rely on real bools
            chance_of_hit([Mark(mark) for mark in marks], k)
    finally:
        sys.settrace(debugger)
        _, most_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    return steps > 20_000 or most_bytes > 1_000_000


def check_chance_of_hit(chance_of_hit: Function) -> None:
    def test(trial: Trial, marks: list[bool], k: int) -> None:
        trial.expect(1 - comb(marks.count(False), k) / comb(len(marks), k), trial.call(marks, k))
        if trial.case is many and lists_choices(chance_of_hit, marks, k):
            trial.fail("a short calculation", "the right result, but with too much work for 60 chains", many.hint)

    def draw(rng: Random) -> Inputs:
        size = rng.choice([some_size(rng), rng.randint(1, 60)])
        return some_flags(rng, size), rng.randint(1, size)

    many = Case(([True] + [False] * 17, 9), "There are too many choices to list. Count them exactly, with `comb`.")
    chosen = [
        Case(([True] + [False] * 3, 1), "With k=1 it is exactly the share that are right, wherever they stand."),
        Case(([True] + [False], 2), "A chain cannot be drawn twice, so it is not 1 - (1 - p) ** k.", edge=True),
        Case(([False] * 2, 2), "With no right chain, the probability is 0.", edge=True),
        Case(([False] * 2 + [True], 2), "Count exactly, among all choices of k chains, those with a right one."),
        Case(([True] * 2 + [False] * 2, 2), "A choice with two right chains counts too, and only once."),
        Case(([True] * 3, 2), "With fewer than k wrong chains, every choice has a right one.", edge=True),
        many,
        Case(
            ([True] * 3 + [False] * 57, 30),
            "The counts are very large here. Keep them as Python ints until you divide.",
        ),
    ]
    examine(chance_of_hit, test, chosen, draw)


def check_early_vote(early_vote: Function) -> None:
    def test(trial: Trial, answers: list[str]) -> None:
        def stream() -> Iterator[str]:
            for answer in answers:
                drawn.append(answer)
                yield answer
            trial.fail(
                f"at most {len(answers)} draws",
                "one more",
                "Draw at most k answers, one at a time. An empty answer uses up a draw too.",
            )

        drawn: list[str] = []
        trial.given = f"the answers {answers}, k={len(answers)}"
        got = trial.call(stream(), len(answers))
        votes = Counter[str]()
        for needed, answer in enumerate(answers, 1):
            if answer:
                votes[answer] += 1
            most, second, *_ = sorted([*votes.values(), 0, 0], reverse=True)
            if most - second > len(answers) - needed:
                break
        trial.expect(max(votes, key=lambda answer: votes[answer], default=""), got)
        early = "Go on while a rival, even one not yet seen, could still tie or win."
        trial.expect(needed, len(drawn), early if len(drawn) < needed else "", what="draws")

    def draw(rng: Random) -> Inputs:
        options = rng.sample(["", "4 * 6", "6 * 4", "3 * 8", "12 + 12", "25 - 1", "4*6"], rng.randint(1, 6))
        return (rng.choices(options, [rng.random() + 0.1 for _ in options], k=some_size(rng)),)

    def case(letters: str, hint: str, edge: bool = False) -> Case:
        return Case(([letter.strip("-") for letter in letters],), hint, edge=edge)

    first_seen = "A tie goes to the answer seen first, whatever its place in the alphabet."
    chosen = [
        case("a", "With one answer there is no rival, and that answer wins.", edge=True),
        case("aab", "Stop drawing as soon as nobody can catch the leader."),
        case("abb", "The answer with the most votes wins."),
        case("ab", first_seen),
        case("ba", first_seen),
        case("aabb", first_seen),
        case("abba", "A tie goes to the answer seen first, and not to the first that reached its count."),
        case("abcaadb", "The leader need not have a majority: only a lead larger than the draws that are left."),
        case("--a", "An empty answer uses up a draw, but gets no vote.", edge=True),
        case("--", 'If every answer is empty, return "".', edge=True),
        case("a-ab", "An empty answer uses up a draw, so fewer are left. Stop as soon as the lead is safe."),
        case("aa--b", "Test the lead after an empty answer too, since one draw fewer is left."),
    ]
    examine(early_vote, test, chosen, draw)


def form_of(tree: ast.expr) -> list[str]:
    """An expression's operator, or its number, followed by the forms of its operands."""
    if not isinstance(tree, ast.BinOp):
        return [ast.unparse(tree)]
    op = type(tree.op).__name__
    sides = [form_of(tree.left), form_of(tree.right)]
    if op in ("Sub", "Div"):
        return [op, *map(" ".join, sides)]
    operands = []
    for side in sides:
        operands += side[1:-1] if side[0] == op else [" ".join(side)]
    return [op, *sorted(operands), "end"]


def some_expression(rng: Random, numbers: list[int], operators: list[str]) -> str:
    """The numbers and operators in their order, grouped at random."""
    if not operators:
        return str(numbers[0])
    cut = rng.randrange(len(operators))
    left = some_expression(rng, numbers[: cut + 1], operators[:cut])
    right = some_expression(rng, numbers[cut + 1 :], operators[cut + 1 :])
    return f"({left} {operators[cut]} {right})"


def swapped(rng: Random, expression: str) -> str:
    """The expression with some operands changing places, and with no needless brackets."""
    tree = ast.parse(expression)
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp):
            chance = 0.6 if isinstance(node.op, ast.Add | ast.Mult) else 0.1
            if rng.random() < chance:
                node.left, node.right = node.right, node.left
    return ast.unparse(tree)


def check_normal_form(normal_form: Function) -> None:
    def test(trial: Trial, *expressions: str) -> None:
        trial.given = " and ".join(map(repr, expressions))
        forms = [trial.call(expression) for expression in expressions]
        one, other = map(as_builtin, forms)
        trial.require(is_row((one, other), str), "two strings", forms, "Return a string.")
        right = [form_of(ast.parse(expression, mode="eval").body) for expression in expressions]
        alike = right[0] == right[1]
        trial.require((one == other) == alike, f"two {'equal' if alike else 'different'} strings", forms)

    def draw(rng: Random) -> Inputs:
        size = rng.randint(2, 7)
        numbers = rng.choices([0, 1, 2, 3, 4, 11, 12, 21], k=size)
        operators = rng.choices(rng.choice(["+", "*", "+*", "+-", "*/", "+-*/"]), k=size - 1)
        one = some_expression(rng, numbers, operators)
        if rng.random() < 0.5:
            return one, swapped(rng, one)
        numbers = rng.choice([numbers, numbers[::-1], sorted(numbers)])
        operators = rng.choice([operators, operators[::-1]])
        return one, some_expression(rng, numbers, operators)

    chosen = [
        Case(("1 + 2", "(1+2)"), "Spaces and needless brackets make no difference. Parse the text."),
        Case(("1 + 2", "2 + 1"), "Sort the operands of a sum."),
        Case(("2 * 3", "3 * 2"), "Sort the operands of a product too."),
        Case(("2 + 2", "2 * 2"), "Compare the form and not the value, and keep the operator in it."),
        Case(("1 + 4", "2 + 3"), "Compare the form and not the value, and keep the numbers in it."),
        Case(("4 - 2", "4 / 2"), "- and / are different operators. Keep which one it is in the form."),
        Case(("3 - 1", "1 - 3"), "The order matters for - and /."),
        Case(("6 / 2", "2 / 6"), "The order matters for - and /."),
        Case(("(7)", "7"), "A lone number is an expression too."),
        Case(("(1 + 2) * 3", "3 * (2 + 1)"), "Put the operands in normal form before you sort them."),
        Case(("(1 + 2) * (3 + 4)", "(3 + 4) * (1 + 2)"), "Sort all the operands, and not only the lone numbers."),
        Case(("(1 + 2) + 3", "1 + (2 + 3)"), "Flatten a sum of sums into one list of terms."),
        Case(("(4 * 2) * 3", "(3 * 4) * 2"), "Flatten a product of products too."),
        Case(("1 + 2 + 3 + 4", "1 + (2 + (3 + 4))"), "Flatten all the way down, and not only one level."),
        Case(("(1 + 2) * 3", "1 + (2 * 3)"), "Flatten only under the same operator, and keep the brackets."),
        Case(("(1 + 2) * 3", "(1 * 2) * 3"), "Flatten only under the same operator."),
        Case(("(5 - 2) - 1", "5 - (2 - 1)"), "A chain of - or / cannot be regrouped. Keep the brackets."),
        Case(("(8 / 4) / 2", "8 / (4 / 2)"), "A chain of - or / cannot be regrouped. Keep the brackets."),
        Case(("(1 + 2) - 3", "(2 + 1) - 3"), "The operands of - and / need their normal forms too."),
        Case(("9 / (1 * 3)", "9 / (3 * 1)"), "The operands of - and / need their normal forms too."),
        Case(("1 + (3 - 2)", "(1 + 3) - 2"), "Nothing moves across - or /. Keep the brackets."),
        Case(("2 + 2 + 3", "2 + 3 + 3"), "A set forgets how often a term occurs."),
        Case(("2 * 2 * 3", "2 * 3 * 3"), "A set forgets how often a factor occurs."),
        Case(("2 * 1", "2"), "Do not simplify. A factor of 1 is part of the form."),
        Case(("2 + 0", "2"), "Do not simplify. A term of 0 is part of the form."),
        Case(("1 + 123", "11 + 23"), "Keep the numbers apart in the string, or their digits run together."),
    ]
    examine(normal_form, test, chosen, draw)
