"""Fair comparisons: baselines that stop early, searches that take `done`, the paired difference, and its chart."""

from functools import partial
from math import inf

import pytest
from helpers import Scripted

from totlab import InputError, Node, methods
from totlab.cli import main
from totlab.experiment import attempt, compare, difference, sweep
from totlab.methods import best_first, best_of_k, bfs, cot, dfs, legal_moves, mcts, nearness, no_model, rollout
from totlab.tasks import game24
from totlab.viz import plot_results, plot_tokens


class Count:
    """Reach 5 in steps of 1 or 2. No move does nothing, so a search that passes the goal has lost."""

    DEPTH = 6

    def start(self, puzzle):
        return Node(puzzle, self)

    def advance(self, state, thought):
        return state + int(thought) if thought in ("1", "2") else None

    def answer(self, node):
        return node.state

    def solved(self, node):
        return node.state == 5

    def moves(self, state):
        return [1, 2]

    def nearness(self, state):
        return 1 / (1 + abs(5 - state))

    def step_prompt(self, state):
        return str(state)


TASK = Count()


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


def test_bench_has_best_of_k_and_says_that_it_has_a_checker(capsys, pocket):
    assert main(["bench", "game24", "--methods", "best_of_k", "--rows", "1-2"]) == 0
    out = capsys.readouterr().out
    assert repr(compare({"best_of_k": best_of_k}, pocket, game24.held_out_puzzles()[:2])) in out
    assert "exact checker" in out


@pytest.mark.parametrize("search", [bfs, partial(dfs, threshold=0), best_first, partial(mcts, budget=30)])
def test_every_search_stops_at_a_goal_that_comes_early(search):
    run = partial(search, generate=legal_moves, evaluate=nearness, depth=TASK.DEPTH)
    assert run(TASK.start(0), done=TASK.solved).state == 5
    assert run(TASK.start(0)).depth == TASK.DEPTH


def test_bfs_sees_a_goal_that_its_evaluator_would_prune():
    def furthest(nodes):
        return [node.state / 20 for node in nodes]

    assert bfs(TASK.start(0), legal_moves, furthest, 6, breadth=1, done=TASK.solved).state == 5


@pytest.mark.parametrize("search", [best_first, mcts])
def test_a_search_with_nothing_to_finish_returns_none(search):
    assert search(TASK.start(0), lambda nodes: [], nearness, 3) is None
    assert search(TASK.start(0), legal_moves, nearness, 3, budget=2) is None
    with pytest.raises(InputError, match="budget"):
        search(TASK.start(0), legal_moves, nearness, 3, budget=0)


@pytest.mark.parametrize("reply, state", [("1", 5), ("2", 12), ("hm", 0)])
def test_a_rollout_ends_at_the_goal_or_the_depth_or_an_unreadable_step(reply, state):
    assert rollout(Scripted(lambda *_: reply), TASK.start(0), done=TASK.solved).state == state


def test_the_control_needs_no_model():
    trial = attempt(partial(no_model, done=TASK.solved), None, TASK.start(0))
    assert (trial.solved, trial.tokens, trial.best.depth) == (True, 0, 3)
    assert [len(legal_moves([TASK.start(0)], n)) for n in (1, 2, 9, None)] == [1, 2, 2, 2]


@pytest.mark.parametrize(
    "method, name",
    [
        (best_of_k, "cot_prompt"),
        (partial(best_of_k, method=rollout), "solved"),
        (rollout, "DEPTH"),
        (rollout, "step_prompt"),
        (no_model, "moves"),
        (no_model, "nearness"),
        (lambda model, root: methods.probability(model, [root]), "value_prompt"),
    ],
)
def test_a_name_that_the_task_lacks_is_named(method, name):
    lacking = type("Lacking", (), {key: part for key, part in vars(Count).items() if key != name and key[0] != "_"})
    model = Scripted(lambda *_: "1")
    model.probability = lambda prompts, word: [0.5] * len(prompts)
    with pytest.raises(InputError, match=f"The task Lacking has no {name}, which"):
        method(model, lacking().start(0))


def test_a_model_with_no_probabilities_is_sent_to_value():
    with pytest.raises(InputError, match="Use `value`"):
        methods.probability(lambda prompts, n=1: [["sure"]], [game24.start("4 5 6 10")])


def stepping(step):
    return lambda model, root: (model(["a prompt"]), root.grow(step))[1]


def test_a_difference_is_paired():
    model = Scripted(lambda *_: "")
    ones, twos = compare({"1": stepping("1"), "2": stepping("2")}, model, [4, 4, 3, 0], TASK).values()
    assert difference(ones, twos) == pytest.approx((0.25, 1.96 * (11 / 12) ** 0.5 / 2))
    assert (
        difference(ones, twos) == difference([1, 1, 0, 0], twos)
        and str(difference(twos, ones)) == "-25.0 ± 93.8 points"
    )
    assert difference([0.75, 0.25], [0.5, 0]) == (0.25, 0) and difference([True], [False]) == (1, inf)
    [shuffled] = compare({"2": stepping("2")}, model, [0, 3, 4, 4], TASK).values()
    for unpaired in [(ones, shuffled), (ones, [1, 0]), ([], [])]:
        with pytest.raises(InputError, match="same puzzles"):
            difference(*unpaired)


def test_the_chart_of_a_sweep_sets_checked_methods_apart():
    families = {"$\\x$": [stepping("1"), stepping("2")], "rollouts": [rollout], "control": [no_model]}
    curves = sweep(families, Scripted(lambda *_: "1"), [4, 4, 3, 0], TASK)
    assert [(run.tokens, run.accuracy) for run in curves["$\\x$"]] == [(11, 0.5), (11, 0.25)]
    figure = plot_tokens(curves, checked=["rollouts"])
    assert figure._repr_png_()
    assert {text.get_text() for text in figure.legends[0].texts} >= {"rollouts (exact checker)", "control: no tokens"}
    plain, helped = (container.lines[0] for container in figure.axes[0].containers)
    assert (plain.get_linestyle(), helped.get_linestyle(), list(helped.get_xdata())) == ("-", "--", [66])
    assert plot_tokens({"control": curves["control"]})._repr_png_()
    with pytest.raises(InputError, match="checked takes"):
        plot_tokens(curves, checked="rollouts")


def test_the_chart_of_results_sets_checked_methods_apart():
    results = compare({"cot": cot, "best": partial(best_of_k, k=2)}, Scripted(lambda *_: ""), ["1 2 3 4"])
    legend = plot_results(results, checked=["best"]).legends[0]
    assert [text.get_text() for text in legend.texts] == ["this run, 95% interval", "with an exact checker"]
