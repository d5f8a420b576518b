"""Checks for sheet 16, a real benchmark."""

from collections import Counter
from random import Random

from .scripts import VALUES, some_size, some_values
from .trials import Case, Function, Inputs, Trial, examine, like
from .values import as_builtin, is_row


def check_first_sure(first_sure: Function) -> None:
    def reference(scores: list[float], threshold: float) -> tuple[int, int]:
        sure = [i for i, score in enumerate(scores) if score >= threshold]
        if sure:
            return sure[0], sure[0] + 1
        return scores.index(max(scores)), len(scores)

    def draw(rng: Random) -> Inputs:
        return some_values(rng, some_size(rng)), rng.choice(VALUES)

    chosen = [
        Case(([0.9], 0.5), "Return the sample's place, counting from 0, and then how many samples were paid for."),
        Case(([0.1, 0.6, 0.9], 0.5), "Stop at the first score that is high enough, even if a better one follows."),
        Case(([0.5, 0.9], 0.5), "A score that equals the threshold is high enough."),
        Case(([0.1, 0.3, 0.2], 0.5), "If none is high enough, all were paid for, and the best one is chosen."),
        Case(([0.1, 0.3, 0.3], 0.5), "Of equal scores, choose the first."),
        Case(([0.6, 0.9], 0.8), "Use the threshold that is passed in."),
    ]
    examine(first_sure, like(reference), chosen, draw)


def check_answer_or_pass(answer_or_pass: Function) -> None:
    def reference(answers: list[str], lead: int) -> str:
        votes = Counter(answer for answer in answers if answer)
        most, second, *_ = sorted([*votes.values(), 0, 0], reverse=True)
        return votes.most_common(1)[0][0] if most - second >= lead else ""

    def draw(rng: Random) -> Inputs:
        choices = rng.sample(["", "0", "7", "18", "2.5", "-3"], rng.randint(1, 5))
        return rng.choices(choices, k=some_size(rng)), rng.randint(1, 4)

    chosen = [
        Case((["7", "18", "18", "18"], 1), "Return the answer with the most votes."),
        Case((["7", "18", "18"], 1), "A lead of exactly `lead` is enough."),
        Case((["7", "7", "18", "18", "18"], 2), "The lead is the winner's votes less those of the second answer."),
        Case((["7", "5", "18", "18"], 1), "Compare the winner with the second answer, not with all the others."),
        Case((["18", "18"], 2), "If there is no second answer, it has 0 votes.", edge=True),
        Case((["", "", "18"], 1), "A sample with no answer has no vote."),
        Case((["", ""], 1), 'With no votes at all, return "".', edge=True),
    ]
    examine(answer_or_pass, like(reference), chosen, draw)


def check_folds_of(folds_of: Function) -> None:
    def test(trial: Trial, problems: list[int], count: int) -> None:
        got = trial.call(problems, count)
        folds = as_builtin(got)
        trial.require(
            is_row(folds, float, len(problems)),
            f"a list of {len(problems)} numbers",
            got,
            "Return one fold for each sample.",
        )
        trial.require(set(folds) <= set(range(count)), f"folds from 0 to {count - 1}", got, "Count folds from 0.")
        pairs = set(zip(problems, folds))
        together = len(pairs) == len(set(problems))
        trial.require(together, "one fold for each problem", got, "All of a problem's samples go in the same fold.")
        sizes = [sum(fold == number for _, fold in pairs) for number in range(count)]
        trial.require(max(sizes) - min(sizes) <= 1, "folds whose numbers of problems differ by 1 at most", got)

    def draw(rng: Random) -> Inputs:
        return rng.choices(rng.sample(range(1000), some_size(rng)), k=2 * some_size(rng)), rng.randint(2, 5)

    chosen = [
        Case(([0, 0, 1, 1], 2), "Deal the problems out to the folds in turn."),
        Case(([0, 1, 2, 0, 1, 2], 2), "A problem's samples need not be next to each other."),
        Case(([10, 20, 30, 40], 2), "A problem may have any number. Go by its place among the distinct problems."),
        Case(([0, 0, 1, 1, 2, 3], 2), "Count problems, not samples."),
        Case(([0, 1, 2], 3), "Use the `count` that is passed in."),
    ]
    examine(folds_of, test, chosen, draw)
