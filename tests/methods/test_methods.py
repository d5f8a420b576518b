import copy
import cProfile
import inspect
import pickle
import re
from functools import partial

import pytest
from helpers import Scripted

from totlab import InputError, Node, load_model
from totlab.experiment import attempt, compare, interval
from totlab.methods import bfs, cot, cot_sc, guess, io, merged, oracle, propose, sample, stream, tot, value, vote
from totlab.tasks import game24
from totlab.tasks.game24 import rules

WIN = "10 - 4 = 6 (left: 5 6 6)\n5 * 6 = 30 (left: 6 30)\n30 - 6 = 24 (left: 24)"


def start():
    return game24.start("4 5 6 10")


def test_a_tree_records_its_history():
    root = Node("r")
    a, b = root.grow("a", "prompt", "a\nb"), root.grow("b")
    assert a.score(0.5, "judge", ["likely"]) == a.value == 0.5
    c = a.grow("c")
    assert root.history == [("grow", a), ("grow", b), ("score", a), ("grow", c)]
    assert (c.path, c.depth, list(root.walk())) == ([root, a, c], 2, [root, a, b, c])
    assert [exchange[:2] for exchange in a.exchanges] == [("prompt", ("a\nb",)), ("judge", ("likely",))]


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


def test_generators_keep_illegal_steps_and_count_unreadable_ones():
    model = Scripted(lambda *_: "Here you go:\n4 + 5 = 9 (left: 6 9 10)\n\n4 + 4 = 8 (left: 6 8 10)")
    roots = [start(), game24.start("4 4 6 10")]
    children = propose(model, roots, n=1)
    assert [child.state for child in children] == [(6, 9, 10), (6, 8, 10)] * 2
    assert [game24.fault(child) for child in children[:2]] == ["", "there is only one 4"]
    assert roots[0].unreadable == 1 and len(model.batches) == 1


def test_an_unreadable_verdict_is_counted_and_is_not_a_no():
    node = start()
    assert value(Scripted(lambda _, i: ["sure", "likely", "hmm"][i]), [node]) == [0.75]
    assert node.unreadable == 1
    assert value(Scripted(lambda *_: "hmm"), [start()]) == [0.5]


def vote_for_largest(prompt, _):
    ballot = [int(n) for n in re.findall(r"Choice \d+: (\d+)", prompt.rpartition("\n\n")[2])]
    assert 2 <= len(ballot) <= game24.MAX_CHOICES
    return f"The best choice is {ballot.index(max(ballot)) + 1}"


@pytest.mark.parametrize("count", [1, 2, 8, 9, 17, 64, 65, 200])
def test_a_vote_finds_the_best_of_any_number_of_candidates(count):
    for place in {0, count // 2, count - 1}:
        nodes = [Node((999 if i == place else i,), game24) for i in range(count)]
        values = vote(Scripted(vote_for_largest), nodes)
        assert values == [node.value for node in nodes] and min(values) >= 0
        assert [i for i, v in enumerate(values) if v == 1] == [place]


def test_a_vote_in_groups_averages_a_nodes_share_in_its_group_and_among_the_winners():
    nodes = [Node((i,), game24) for i in range(9)]  # two groups: the even and the odd
    values = vote(Scripted(lambda _, i: f"The best choice is {[1, 1, 2][i]}"), nodes)
    assert values == pytest.approx([(2 / 3 + 2 / 3) / 2, (2 / 3 + 1 / 3) / 2, 1 / 3 / 2, 1 / 3 / 2, 0, 0, 0, 0, 0])


def test_an_unreadable_vote_is_counted_once():
    root = start()
    children = [root.grow(step) for step in ("4 + 5 = 9 (left: 6 9 10)", "10 - 4 = 6 (left: 5 6 6)")]
    assert vote(Scripted(lambda _, i: ["Both!", "The best choice is 2"][i]), children, n=2) == [0, 0.5]
    assert root.unreadable == 1


@pytest.mark.parametrize("breadth, expected", [(1, "aa"), (2, "bb")])
def test_breadth_recovers_from_a_misleading_first_step(breadth, expected):
    values = {"a": 0.9, "b": 0.5, "aa": 0.2, "ab": 0.1, "ba": 0.3, "bb": 1.0}

    def generate(nodes):
        return [node.grow(node.state + letter) for node in nodes for letter in "ab"]

    assert bfs(Node(""), generate, lambda nodes: [values[n.state] for n in nodes], 2, breadth).state == expected


def test_merging_keeps_the_first_route_to_a_state():
    root = start()
    children = merged(partial(sample, Scripted(lambda *_: "4 + 5 = 9 (left: 6 9 10)")))([root])
    assert children == root.children[:1]
    assert [child.dropped for child in root.children] == ["", "repeat", "repeat"]


def test_the_plain_code_evaluators():
    root = start()
    steps = ["10 - 4 = 6 (left: 5 6 6)", "4 * 6 = 24 (left: 5 10 24)", "4 + 4 = 8 (left: 1 3 8)"]
    nodes = [root.grow(step) for step in steps]
    assert oracle(nodes) == [1, 0, 0]
    assert guess(nodes) == guess(nodes[::-1])[::-1] != guess(nodes, seed=1)


@pytest.mark.parametrize("evaluator", ["value", "vote", "random", "oracle"])
@pytest.mark.parametrize("generator", ["propose", "sample"])
def test_every_combination(pocket, generator, evaluator):
    method = partial(tot, generator=generator, evaluator=evaluator)
    [result] = compare({"tot": method}, pocket, game24.tuning_puzzles()[:6]).values()
    assert all(trial.best.depth == 3 and 0 <= trial.best.value <= 1 for trial in result.trials)
    assert result.accuracy > 0 or evaluator == "random"
    nonsense = attempt(method, Scripted(lambda *_: "no idea"), start())
    assert (nonsense.best, nonsense.solved, nonsense.root.unreadable) == (None, False, 3)


def truths_asked(method, model):
    """Which of the solver's and the checker's functions a method runs, however they were imported."""
    rules._solvable.cache_clear()  # a cached call would go unseen
    with cProfile.Profile() as profile:
        assert method(model, start()).depth > 0
    truths = [rules.solvable, rules._solvable, game24.alive, game24.solved, game24.fault, game24.check]
    ran = {entry.code for entry in profile.getstats()}
    return [function.__name__ for function in truths if inspect.unwrap(function).__code__ in ran]


@pytest.mark.parametrize("method", [io, cot, cot_sc, stream, tot, partial(tot, generator="sample", evaluator="vote")])
def test_a_search_never_asks_the_solver(method):
    assert truths_asked(method, load_model("pocket-stream" if method is stream else "pocket")) == []


def test_the_oracle_does_ask_the_solver(pocket):
    assert "solvable" in truths_asked(partial(tot, evaluator="oracle"), pocket)


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"breadth": 0}, "breadth"),
        ({"breadth": 2.5}, "breadth"),
        ({"samples": 0}, "samples"),
        ({"evaluator": "x"}, "'x'"),
    ],
)
def test_bad_settings(pocket, settings, cause):
    with pytest.raises(InputError, match=cause):
        tot(pocket, start(), **settings)


def test_wilson_intervals():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_methods_are_charged_for_cached_tokens_too():
    model = Scripted(lambda *_: "1 * 2 * 3 * 4")
    results = compare({"<a>": io, "again": io}, model, ["1 2 3 4", "4 5 6 10"])
    assert [(r.accuracy, r.n, r.tokens) for r in results.values()] == [(0.5, 2, 11)] * 2
    assert model.usage.fresh_tokens == 2
    assert "&lt;a&gt;" in results._repr_html_() and "50%" in repr(results)


@pytest.mark.parametrize("method, count", [(io, 1), (cot, 1), (partial(cot_sc, k=4), 4)])
def test_a_reply_with_no_step_and_no_answer_is_unreadable(method, count):
    assert attempt(method, Scripted(lambda *_: "I cannot help.\nSorry."), start()).root.unreadable == count
    for readable in ("Here:\nAnswer: 4 + 5 + 6 + 10\nBye.", "4 + 5 = 9 (left: 6 9 10)\nI give up."):
        assert attempt(method, Scripted(lambda *_, reply=readable: reply), start()).root.unreadable == 0


def test_equal_exchanges_are_each_counted():
    root = start()
    twins = [root.grow("4 + 5 = 9 (left: 6 9 10)") for _ in range(2)]
    value(Scripted(lambda *_: "hmm"), twins)
    assert root.unreadable == 6
    vote(Scripted(lambda *_: "hmm"), twins)
    assert root.unreadable == 9 == pickle.loads(pickle.dumps(root)).unreadable == copy.deepcopy(root).unreadable


def test_bfs_follows_its_evaluator_even_against_the_solver():
    root = start()
    steps = ["10 - 4 = 6 (left: 5 6 6)", "4 * 6 = 24 (left: 5 10 24)"]
    best = bfs(root, lambda _: list(map(root.grow, steps)), lambda nodes: [0.1, 0.2], depth=1)
    assert best.thought == steps[1] and oracle(root.children) == [1, 0]


@pytest.mark.parametrize("generator, asks", [("propose", "Possible next steps:"), ("sample", "Next step:")])
@pytest.mark.parametrize("evaluator, judges", [("value", "Can they make 24?"), ("vote", "Which choice is best?")])
def test_tot_uses_the_parts_the_samples_and_the_seed_that_it_is_given(generator, asks, evaluator, judges):
    model = Scripted(lambda _, i: f"1 + 1 = 2 (left: {i} 2)")
    tot(model, start(), seed=7, generator=generator, evaluator=evaluator, samples=2)
    requests = [request for batch in model.batches for request in batch]
    assert {request.prompt.rpartition("\n")[2] for request in requests} == {asks, judges}
    assert {request.sample for request in requests} == {0, 1} and model.seeds == {7}


def test_a_generator_takes_only_so_many_steps_from_a_reply():
    model = Scripted(lambda *_: "\n".join(f"1 + 1 = 2 (left: {i} 2)" for i in range(20)))
    assert [len(generate(model, [start()], n=1)) for generate in (sample, propose)] == [1, 12]


@pytest.mark.parametrize("method", [io, cot, cot_sc, stream])
def test_a_method_passes_on_its_seed_and_temperature(method):
    method(model := Scripted(lambda *_: ""), start(), seed=3, temperature=0.2)
    assert (model.seeds, model.temperatures) == ({3}, {0.2})


@pytest.mark.parametrize("n", [1, 12, 99])
def test_random_steps_are_legal_and_different_at_every_depth(n):
    nodes = [game24.start("1 3 3 8")]
    for _ in range(game24.DEPTH):
        children = game24.random_steps(nodes, n)
        assert children == [child for node in nodes for child in node.children]
        assert all(child.is_step and not game24.fault(child) for child in children)
        for node in nodes:
            assert len({child.thought for child in node.children}) == min(n, len(list(game24.moves(node.state))))
        nodes = children[:20]


def test_random_steps_depend_on_the_seed_and_not_on_the_batch():
    def steps(seed, *others):
        game24.random_steps([*others, root := start()], seed=seed)
        return [child.thought for child in root.children]

    assert steps(0) == steps(0, game24.start("1 2 3 4")) != steps(1)
    with pytest.raises(InputError, match="n must be a whole number"):
        game24.random_steps([start()], n=0)
