"""Checks for sheet 17, search against tests."""

from math import inf
from random import Random

from .scripts import some_flags, some_size
from .trials import Case, Function, Inputs, examine, like


def check_price_of_pass(price_of_pass: Function) -> None:
    def reference(attempts: list[tuple[bool, int]]) -> float:
        passes = [tokens for passed, tokens in attempts if passed]
        if not passes:
            return inf
        return sum(tokens for _, tokens in attempts) / len(passes)

    def draw(rng: Random) -> Inputs:
        flags = some_flags(rng, some_size(rng))
        return ([(passed, rng.randint(20, 400)) for passed in flags],)

    chosen = [
        Case(([(True, 100)],), "Divide the tokens by the number of attempts that passed."),
        Case(
            ([(False, 300), (True, 100)],),
            "Divide all the tokens by the number of attempts that passed.",
            signs=[(100, "An attempt that fails costs tokens too."), (200, "Divide by the passes, not the attempts.")],
        ),
        Case(([(True, 100), (False, 40), (True, 60)],), "Count every attempt, also those after the first pass."),
        Case(([(True, 100), (True, 101)],), "Do not round: divide with / and not //."),
        Case(([(False, 100)],), "If nothing passed, return `inf`: no price is known to be enough.", edge=True),
        Case(([],), "With no attempts, nothing passed.", edge=True),
    ]
    examine(price_of_pass, like(reference), chosen, draw)


def check_best_question(best_question: Function) -> None:
    def reference(outputs: dict[str, list[str]]) -> str:
        def worst_case(call: str) -> int:
            return max(outputs[call].count(result) for result in outputs[call])

        useful = [call for call, results in outputs.items() if len(set(results)) > 1]
        return min(useful, key=worst_case, default="")

    def draw(rng: Random) -> Inputs:
        programs = rng.randint(1, 8)
        outputs = {}
        for number in rng.sample(range(20), rng.randint(1, 5)):
            results = rng.sample(["0", "1", "2", "None"], rng.randint(1, 4))
            outputs[f"f({number})"] = rng.choices(results, k=programs)
        return (outputs,)

    def case(hint: str, *results: str, edge: bool = False) -> Case:
        """Each of `results` is for one call, with a digit for each program."""
        outputs = {f"f({9 - place})": list(digits) for place, digits in enumerate(results)}
        return Case((outputs,), hint, edge=edge)

    chosen = [
        case("Return the call on which the programs disagree.", "11", "12"),
        case("The worst answer is the commonest output. Choose the call where it leaves the fewest.", "1112", "1122"),
        case("Go by the largest group of equal outputs, not by the number of different outputs.", "111123", "111222"),
        case("Of calls that are equally good, choose the first in the dictionary.", "12", "34"),
        case('If the programs agree on every call, no answer can choose among them: return "".', "11", "22", edge=True),
        case('With no calls, return "".', edge=True),
    ]
    examine(best_question, like(reference), chosen, draw)


def check_choose_tests(choose_tests: Function) -> None:
    def reference(rejects: dict[str, set[int]], count: int) -> list[str]:
        if count == 0 or not any(rejects.values()):
            return []
        best = max(rejects, key=lambda test: len(rejects[test]))
        rest = {test: programs - rejects[best] for test, programs in rejects.items()}
        return [best, *reference(rest, count - 1)]

    def draw(rng: Random) -> Inputs:
        programs = range(rng.randint(1, 9))
        rejects = {}
        for test in rng.sample("abcdefg", rng.randint(1, 7)):
            rejects[test] = set(rng.sample(programs, rng.randint(0, min(4, len(programs)))))
        return rejects, rng.randint(1, 5)

    chosen = [
        Case(({"a": {1}, "b": {2, 3}}, 1), "First take the test that rejects the most programs, and stop at `count`."),
        Case(({"a": {1}, "b": {2, 3}}, 2), "Return the tests in the order in which they were chosen."),
        Case(({"b": {1}, "a": {2}}, 1), "Of tests that are equally good, choose the first in the dictionary."),
        Case(({"a": {1, 2, 3}, "b": {1, 2}, "c": {4}}, 2), "A program that is already rejected does not count again."),
        Case(
            ({"a": {1, 2, 3, 4}, "b": {5, 6, 7}, "c": {1, 2}, "d": {8}}, 3),
            "Remember what all the chosen tests reject, and not only the last one.",
        ),
        Case(({"a": {1, 2}, "b": {1}}, 2), "Stop early if no test would reject another program."),
        Case(({"a": {1}}, 3), "There may be fewer tests than `count`.", edge=True),
        Case(({"a": set()}, 1), "If no test rejects anything, choose none.", edge=True),
    ]
    examine(choose_tests, like(reference), chosen, draw)
