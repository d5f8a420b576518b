from functools import partial

import pytest
from helpers import Scripted
from toys import TASK, start

from totlab import attempt
from totlab.methods import best_of_k, cot, cot_sc, io, rollout, stream
from totlab.tasks import game24, gsm8k

WIN = "10 - 4 = 6 (left: 5 6 6)\n5 * 6 = 30 (left: 6 30)\n30 - 6 = 24 (left: 24)"


@pytest.mark.parametrize(
    "method, reply, solved",
    [
        (io, "(10 - 4) * 5 - 6 = 24", True),
        (io, "", False),
        (cot, f"Steps:\n{WIN}\nAnswer: (10 - 4) * 5 - 6 = 24\n\nI hope that helps!", True),
        (cot, f"{WIN}\nAnswer: (10 - 4) * 5 + 6 = 24", False),
        (cot, WIN, True),
        (cot, "", False),
    ],
)
def test_the_answer_is_the_one_the_reply_gives(method, reply, solved):
    assert attempt(method, Scripted(lambda *_: reply), start()).solved == solved


def test_cot_sc_follows_the_majority_even_when_it_is_wrong():
    replies = ["Answer: (10-4)*5-6", "Answer: 4+5+6+10", "no idea", "no idea", "no idea", "Answer: 4 + 5 + 6 + 10 = 24"]
    best = cot_sc(Scripted(lambda _, i: replies[i]), start(), k=6)
    assert (game24.answer(best), best.value) == ("4 + 5 + 6 + 10", 2 / 6)


def test_a_chain_that_never_reaches_an_answer_has_no_vote():
    ramble = "4 + 5 = 9 (left: 6 9 10)\n" * 5
    replies = [ramble, ramble, "4 + 5 = 9 (left: 6 9 10)", WIN]
    assert game24.solved(cot_sc(Scripted(lambda _, i: replies[i]), start(), k=4))


@pytest.mark.parametrize("method", [io, cot, cot_sc, stream])
def test_a_method_passes_on_its_seed_and_temperature(method):
    method(model := Scripted(lambda *_: ""), start(), seed=3, temperature=0.2)
    assert (model.seeds, model.temperatures) == ({3}, {0.2})


@pytest.mark.parametrize("wins_at, tries, solved", [(0, 1, True), (2, 3, True), (4, 5, True), (5, 5, False)])
def test_best_of_k_pays_only_until_an_answer_passes(wins_at, tries, solved):
    def method(model, root, seed):
        model(["a prompt"], seed=seed)
        return None if seed == 1 else root.grow("2" if seed == wins_at else "1")

    trial = attempt(partial(best_of_k, k=5, method=method), Scripted(lambda *_: ""), TASK.start(3))
    assert (trial.solved, trial.tokens) == (solved, 11 * tries)


def test_runs_of_best_of_k_with_different_seeds_share_no_chain():
    models = [Scripted(lambda *_: "no idea") for _ in range(3)]
    for seed, model in enumerate(models):
        best_of_k(model, game24.start("4 5 6 10"), seed=seed)
    assert len(set.union(*(model.seeds for model in models))) == 90


@pytest.mark.parametrize("reply, state", [("1", 5), ("2", 12), ("hm", 0)])
def test_a_rollout_ends_at_the_goal_or_the_depth_or_an_unreadable_step(reply, state):
    assert rollout(Scripted(lambda *_: reply), TASK.start(0), done=TASK.solved).state == state


def test_best_of_k_does_not_read_an_answer_key():
    root = gsm8k.start(gsm8k.Problem("What is 6 * 7?", key="42"))
    replies = iter(["I do not know.", "The answer is 41.", "The answer is 42."])
    assert gsm8k.answer(best_of_k(Scripted(lambda *_: next(replies)), root)) == "41"
