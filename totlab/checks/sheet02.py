"""Checks for sheet 02, chain of thought."""

import re
from collections.abc import Iterator
from itertools import product
from random import Random

from ..tasks.game24.checker import work_out
from ..tasks.game24.rules import moves
from .scripts import some_flags, some_size
from .trials import Case, Function, Inputs, Trial, examine, like
from .values import as_builtin


def check_survival(survival: Function) -> None:
    def reference(chains: list[list[bool]]) -> list[float]:
        rates = []
        for step in range(len(chains[0])):
            reached = [chain[step] for chain in chains if all(chain[:step])]
            rates.append(sum(reached) / len(reached) if reached else 0)
        return rates

    def draw(rng: Random) -> Inputs:
        steps = rng.randint(1, 8)
        return ([some_flags(rng, steps) for _ in range(some_size(rng))],)

    stays_dead = "A chain that has died does not come back: it must have survived every earlier step."
    chosen = [
        Case(([[True], [False], [False], [False]],), "For each step of the chains, give the share that survive it."),
        Case(([[True, True], [False, False]],), "Count a step only among the chains that were alive before it."),
        Case(([[True, False], [True, True], [False, True]],), stays_dead),
        Case(([[False, True, True], [True, True, False]],), stays_dead),
        Case(
            ([[False, False, False]],), "If no chain reaches a step, its rate is 0. Every step has a rate.", edge=True
        ),
    ]
    examine(survival, like(reference), chosen, draw)


def check_luck(luck: Function) -> None:
    def reference(state: object, game: dict[object, list[object]], goal: object) -> float:
        if state == goal:
            return 1
        options = set(game.get(state, []))
        return sum(reference(option, game, goal) / len(options) for option in options)

    def test(trial: Trial, start: object, game: dict[object, list[object]], goal: object) -> None:
        def successors(state: object) -> Iterator[object]:
            for after in game.get(state, []):
                yield "".join(after) if isinstance(after, str) else after  # equal states need not be the same object

        trial.given = f"state={start!r}, goal={goal!r}, and the successors {game}"
        trial.expect(reference(start, game, goal), trial.call(start, successors, goal))

    def draw(rng: Random) -> Inputs:
        kinds: list[list[object]] = [[*"abcdefghi"], [*range(-1, 8)], [(), (1,), (24,), *product([1, 2, 3], [1, 2])]]
        states = rng.sample(rng.choice(kinds), rng.randint(2, 9))
        # Each move leads to a later state, so that every game ends.
        game = {state: rng.choices(states[i:], k=rng.randint(0, 4)) for i, state in enumerate(states[:-1], 1)}
        return states[0], game, rng.choice(states[1:])

    def game(hint: str, edge: bool = False, **successors: list[str]) -> Case:
        return Case(("start", successors, "goal"), hint, edge=edge)

    chosen = [
        Case(("goal", {}, "goal"), "The goal itself has a probability of 1.", edge=True),
        game("The only move leads to a state that equals the goal, so the game is always won.", start=["goal"]),
        Case(("end", {}, "goal"), "A state that has no moves, and is not the goal, has a probability of 0.", edge=True),
        game("An earlier game had a state of this name, with other moves. Keep no results between games.", start=[]),
        game(
            "A random player takes the mean over the moves, not the best of them or their total.", start=["goal", "a"]
        ),
        game("Two moves to the same state count as one.", start=["goal", "a", "a"]),
        game("Two states with the same probability are still two choices.", start=["goal", "a", "b"]),
        game("Not every path is equally likely: take the mean level by level.", start=["goal", "a"], a=["b", "c"]),
        game("The luck of a state is the mean luck of its successors.", start=["a", "b"], a=["goal", "c"]),
        game("A state that two paths reach counts on both.", start=["a", "b"], a=["c"], b=["c"], c=["goal"]),
        game("The game ends at the goal, even if the goal has successors.", start=["goal"], goal=["a"]),
    ]
    examine(luck, test, chosen, draw)


def check_spell(spell: Function) -> None:
    def test(trial: Trial, puzzle: tuple[int, ...], steps: list[tuple[int, str, int, int]]) -> None:
        got = trial.call(puzzle, steps)
        text = as_builtin(got)
        trial.require(isinstance(text, str) and "=" not in text, "a string", got, "Return text, with no = in it.")
        result = steps[-1][-1]
        wanted = f"an expression that takes these steps, equals {result}, and uses each number once"
        try:
            value, used = work_out(text.strip())
        except (SyntaxError, ZeroDivisionError):
            trial.fail(wanted, repr(got), "This text cannot be calculated. Check its brackets and its operators.")
        trial.require(value == result and sorted(used) == sorted(puzzle), wanted, got)
        operators = sorted(op for _, op, _, _ in steps)
        trial.require(sorted(re.findall("[-+*/]", text)) == operators, wanted, got, "Use the steps that are given.")

    def draw(rng: Random) -> Inputs:
        puzzle = tuple(rng.choices([0, 1, 2, 2, 3, 4, 6, 12, 13, 24], k=rng.randint(2, 6)))
        state = tuple(sorted(puzzle))
        steps = []
        while len(state) > 1:
            a, op, b, result, left = rng.choice([move for move in moves(state) if isinstance(move.result, int)])
            steps.append((a, op, b, result))
            state = left  # type: ignore[assignment]
        return puzzle, steps

    chosen = [
        Case(((4, 6), [(4, "*", 6, 24)]), "One step becomes its two numbers, with its operator between them."),
        Case(((6, 30), [(30, "-", 6, 24)]), "Keep each step's two operands in their order."),
        Case(((1, 3, 6), [(1, "+", 3, 4), (4, "*", 6, 24)]), "A result stands for its whole expression, in brackets."),
        Case(((2, 8, 30), [(8, "-", 2, 6), (30, "-", 6, 24)]), "The right operand needs its brackets too."),
        Case(((2, 6, 12), [(2, "*", 6, 12), (12, "+", 12, 24)]), "One 12 was made and one given. Use each only once."),
        Case(((2, 3, 4, 6), [(2, "*", 6, 12), (3, "*", 4, 12), (12, "+", 12, 24)]), "Each 12 has its own expression."),
        Case(((4, 5, 6, 10), [(10, "-", 4, 6), (5, "*", 6, 30), (30, "-", 6, 24)]), "Remove a number when you use it."),
        Case(((2, 6, 288), [(2, "*", 6, 12), (288, "/", 12, 24)]), "A product needs its brackets too."),
        Case(
            ((1, 2, 13), [(1, "+", 2, 3), (13, "-", 3, 10)]), "The 3 in 13 is no result. Match numbers, and not text."
        ),
        Case(((2, 3), [(2, "+", 3, 5)]), "Write out the steps that are given. They need not make 24."),
    ]
    examine(spell, test, chosen, draw)
