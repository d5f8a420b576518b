"""What lessons 12 to 14 rest on: pancakes, searches as text, and reinforcement."""

import json
import random
import re
from argparse import Namespace
from functools import partial
from types import SimpleNamespace

import pytest
from helpers import ROOT, Scripted, needs_torch

from totlab import InputError, Node, load_model, training
from totlab import paper as logs
from totlab.cli import main
from totlab.experiment import attempt
from totlab.methods import bfs, chain, dfs, guess, legal_moves, nearness, stream, unfold, write_out
from totlab.tasks import crosswords, game24, pancakes
from totlab.training.corpora import searches
from totlab.viz import draw, replay

STEPS = ["10 - 4 = 6 (left: 5 6 6)", "5 * 6 = 30 (left: 6 30)", "30 - 6 = 24 (left: 24)"]


def test_a_worked_example_sorts_its_stack_and_meets_no_test_stack(monkeypatch):
    assert len({*pancakes.held_out_puzzles(), *pancakes.tuning_puzzles()}) == 400
    monkeypatch.setitem(pancakes.reserved(), pancakes.flip(pancakes.SORTED, 3), None)  # one that is often on the way
    rng = random.Random(0)
    for _ in range(300):
        puzzle, thoughts = pancakes.worked_example(rng)
        node = pancakes.start(puzzle)
        for thought in thoughts:
            assert node.state.stack not in pancakes.reserved()
            node = node.grow(thought)
        assert pancakes.solved(node) and node.depth == pancakes.DEPTH and not node.grow("1").is_step


def test_a_flip_is_read_or_refused():
    root = pancakes.start("[3, 2, 1, 4, 5, 6, 7, 8, 9, 10]")
    assert [bool(pancakes.solved(root.grow(text))) for text in ("3", "Flip 3.", "2")] == [True, True, False]
    assert not any(root.grow(text).is_step for text in ("0", "11", "3 2", "", "three"))
    assert [pancakes.nearness(node.state) for node in (root, root.children[0])] == [0.9, 1]
    for bad in ("1 2 3", "1 1 2 3 4 5 6 7 8 9", None):
        with pytest.raises(InputError, match="1 to 10, once each"):
            pancakes.start(bad)


def test_probability_is_that_of_the_plain_network_and_is_counted():
    model = load_model("pocket")
    prompts = [game24.value_prompt(state) for state in [(4, 6), (1, 5, 7), (9, 9)]]
    assert model.probability(prompts, "sure") == pytest.approx([model.odds(prompt)["sure"] for prompt in prompts])
    assert (model.usage.prompt_tokens, model.usage.completion_tokens) == (13, 3)
    with pytest.raises(InputError, match="no single token 'yes'"):
        model.probability(prompts, "yes")


def test_a_written_search_unfolds_into_the_nodes_that_were_visited(pocket):
    backs = 0
    for puzzle in game24.tuning_puzzles()[:4]:
        trial = attempt(partial(searches.search, seed=0), pocket, game24.start(puzzle))
        unfold(root := game24.start(puzzle), "", text := write_out(trial.root))
        paths = [
            [[step.thought for step in node.path] for event, node in tree.history if event == kind and not node.dropped]
            for tree, kind in [(trial.root, "score"), (root, "grow")]
        ]
        assert paths[0] == paths[1]
        backs += text.count("back\nback")
    assert backs


@pytest.mark.parametrize(
    "reply, faults, solved",
    [
        (["4 + 5 = 9 (left: 6 9 10)", "back", *STEPS, "Answer: (10 - 4) * 5 - 6 = 24"], [], True),
        (["back", *STEPS, "Answer: (10 - 4) * 5 - 6 = 24"], ["past the root"], True),
        (STEPS, ["unfinished"], True),
        ([STEPS[0], "5 * 6 ="], ["unfinished"], False),
        ([STEPS[0], "back"] * 2, ["unfinished"], False),
        ([""], ["unfinished"], False),
    ],
)
def test_any_reply_becomes_a_tree_with_its_fault_shown(reply, faults, solved):
    model = Scripted(lambda *_: "\n".join(reply))
    trial = attempt(stream, model, game24.start("4 5 6 10"))
    assert ([node.dropped for node in trial.root.walk() if node.dropped], trial.solved) == (faults, solved)
    shown = " ".join(text.get_text() for text in draw(trial.root, trial.best).axes[0].texts)
    assert all(fault in shown for fault in faults) and not replay(trial.root, trial.best).error
    assert [len(batch) for batch in model.batches] == [1]


@pytest.mark.parametrize(
    "reply, solved",
    [
        ("3\nAnswer: 3", True),
        ("3", True),
        ("99\nback\n5 @ 5 4 1 2 3 6 7 8 9 10\nback @ 3 2 1 4 5 6 7 8 9 10\n3 @ 1 2 3\nAnswer: 3", True),
        ("99\nbanana\n3\nAnswer: 7 7", False),
        ("99\n3\nAnswer: 3", False),
        ("banana\n3", False),
        ("3\nbanana\nAnswer: 3", False),
        ("3\nAnswer: 7 7", False),
        ("3\nAnswer: 3 7 7", False),
        ("Answer: 3\n3", False),
        ("3" + "\n1" * 8, False),
        ("2 @ 1 2 3 4 5 6 7 8 9 10\nAnswer: 2", False),
    ],
)
def test_steps_count_only_if_all_that_stand_are_legal_and_make_the_answer(reply, solved):
    assert attempt(stream, Scripted(lambda *_: reply), pancakes.start("3 2 1 4 5 6 7 8 9 10")).solved == solved


def test_an_answer_that_can_be_checked_alone_still_counts_among_chatter():
    reply = "\n".join(["Let me search.", *STEPS, "**Final answer:** (10-4)*5-6 = 24", "I hope that helps."])
    assert game24.solved(unfold(game24.start("4 5 6 10"), "", reply))


def pancake_search(root):
    return dfs(root, legal_moves, nearness, pancakes.DEPTH, threshold=0.9, done=pancakes.solved)


def test_a_search_of_bare_moves_is_written_with_its_states_and_read_back():
    won, lost = (pancake_search(pancakes.start(f"{top} 5 6 7 8 9 10")) for top in ("4 3 2 1", "2 4 1 3"))
    [(prompt, reply)] = training.search_examples([won, lost, None])
    assert prompt == pancakes.stream_prompt(won.path[0].state)
    end = unfold(root := pancakes.start("4 3 2 1 5 6 7 8 9 10"), prompt, reply)
    assert pancakes.solved(end) and pancakes.answer(end) == pancakes.answer(won) and "back @" in reply
    here = root
    for thought, _, state in (line.partition(" @ ") for line in reply.splitlines()[:-1]):
        here = here.parent if thought == "back" else here.grow(thought)
        assert state == pancakes.show(here.state)


def test_a_search_that_is_not_depth_first_is_refused():
    bfs(root := pancakes.start(pancakes.tuning_puzzles()[0]), legal_moves, guess, depth=2)
    with pytest.raises(InputError, match="Only a depth-first search"):
        write_out(root)


def test_rollouts_give_steps_if_they_won_and_verdicts_either_way():
    won, lost = (chain(pancakes.start("3 2 1 4 5 6 7 8 9 10"), "", reply) for reply in ("1\n3", "2"))
    first, second, third = (node.state for node in won.path)
    steps = [(pancakes.step_prompt(first), "1"), (pancakes.step_prompt(second), "3")]
    verdicts = zip(map(pancakes.value_prompt, [second, third, lost.state]), ["sure", "sure", "impossible"])
    assert training.step_examples([won, lost, None]) == steps
    assert training.verdict_examples([won, lost, None]) == list(verdicts)


@pytest.mark.parametrize(
    "who, name",
    [
        ("step_examples", "step_prompt"),
        ("verdict_examples", "value_prompt"),
        ("search_examples", "stream_prompt"),
        ("search_examples", "answer"),
        ("search_examples", "solved"),
    ],
)
def test_a_name_that_examples_need_is_named(who, name):
    delattr(task := SimpleNamespace(**vars(pancakes)), name)
    with pytest.raises(InputError, match=f"has no {name}, which {who} needs"):
        getattr(training, who)([Node(pancakes.State(pancakes.SORTED, 8), task).grow("1")])


def test_a_reply_that_never_ends_shows_that_it_did_not():
    for reply in ([STEPS[0], "back"] * 200, [STEPS[0]] * 200):
        end = unfold(root := game24.start("4 5 6 10"), "", "\n".join(reply))
        assert any("unfinished" in text.get_text() for text in draw(root, end).axes[0].texts)


def test_stream_is_one_call_with_no_checker_or_solver(monkeypatch):
    model, root = load_model("pocket-stream"), game24.start("7 7 11 12")
    with monkeypatch.context() as without:
        for name in ("solvable", "alive", "solved", "fault", "check"):
            without.delattr(game24, name)
        end = stream(model, root)
    assert game24.solved(end) and model.usage.prompt_tokens == 8 and any(node.value == 0 for node in root.walk())


def test_the_commands_find_the_model_that_searches(capsys):
    assert main(["solve", "7 7 11 12", "--method", "stream", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["model"], result["solved"]) == ("pocket-stream", True)
    assert main(["bench", "game24", "--rows", "3-3", "--methods", "stream,cot", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert list(results) == ["stream", "cot"] and results["stream"]["tokens"] == result["tokens"]


@pytest.fixture
def searched(monkeypatch, tmp_path):
    """The puzzles in the examples that the full recipe of pocket-stream would train on, with its searches left out."""
    drawn = []
    monkeypatch.setattr(searches, "searches", lambda puzzles, _: [(game24.stream_prompt(p), "") for p in puzzles])
    monkeypatch.setattr(
        searches, "fine_tune", lambda sources, *_, **__: drawn.extend(sources[0]() for _ in range(20_000))
    )
    searches.make(tmp_path, searches.STEPS, Namespace(seed=0))
    return {game24.parse_puzzle(re.findall("Numbers: (.*)", prompt)[-1]) for prompt, _ in drawn}


def test_pocket_stream_is_trained_on_no_test_puzzle(searched):
    assert len(searched) > 1000 and not searched & {*game24.held_out_puzzles(), *game24.tuning_puzzles()}


def test_pocket_stream_is_trained_on_none_of_the_papers_puzzles(paper, searched):
    assert not searched & set(logs.game24_puzzles())


def test_each_example_is_a_winning_search_of_the_puzzle_in_its_prompt():
    puzzles = {game24.stream_prompt(puzzle): puzzle for puzzle in game24.training_puzzles()[500:506]}
    examples = searches.searches(list(puzzles.values()), seed=0)
    assert examples and all(game24.solved(unfold(game24.start(puzzles[p]), p, reply)) for p, reply in examples)


def grpo(reward):
    puzzles, rng = game24.training_puzzles(), random.Random(0)
    return partial(training.grpo, puzzles=puzzles, ask=game24.step_prompt, reward=reward, rng=rng, size=2)


@pytest.mark.parametrize("rewards", [[0.1 + 0.2, 0.3, 0.3], [0.1 + 0.2 - 0.3, 0], [1e12 / 3, 1e12 * (1 / 3)], [5]])
def test_rewards_that_differ_only_by_rounding_give_no_advantage(rewards):
    assert training.advantages(rewards) == [0] * len(rewards)


def test_advantages_do_not_depend_on_the_rewards_scale():
    for scale in (1e-6, 1, 1e6):
        assert training.advantages([3 * scale, scale]) == pytest.approx([1, -1])


def test_pass_at_k_is_the_share_of_subsets_that_hold_a_rewarded_reply():
    samples, reward = {"x": ["x", "a", "b", "c"], "y": ["a"] * 4}, str.__eq__
    assert [training.pass_at(k, samples, reward) for k in (1, 2, 4)] == [[0.25, 0], [0.5, 0], [1, 0]]
    with pytest.raises(InputError, match="pass@5 needs at least 5 samples"):
        training.pass_at(5, samples, reward)
    with pytest.raises(InputError, match="The reward <lambda> returned 'yes'"):
        training.pass_at(1, samples, lambda *_: "yes")


@needs_torch
def test_reinforcement_makes_what_is_rewarded_likelier(tmp_path, pocket):
    run = training.reinforce(grpo(lambda _, reply: " + " in reply), tmp_path / "x.safetensors", 10, rate=1e-3)
    prompts = [game24.step_prompt(puzzle) for puzzle in game24.tuning_puzzles()]
    before, after = (sum(" + " in reply for [reply] in model(prompts)) for model in (pocket, load_model(run.path)))
    assert after > before + 25 and len(run.rewards) == 10


@needs_torch
@pytest.mark.parametrize(
    "reward, cause",
    [
        (lambda *_: None, "The reward <lambda> returned None"),
        (lambda reply: 1, "The reward <lambda> should take a puzzle and a reply"),
        (lambda *_: [1], "should return a finite number"),
        (lambda *_: "1", "should return a finite number"),
        (lambda *_: float("nan"), "should return a finite number"),
        (lambda *_: game24.check("1 1 1 1", ""), "all the replies got the same reward"),
    ],
)
def test_a_reward_that_cannot_teach_is_named(tmp_path, reward, cause):
    with pytest.raises(InputError, match=cause):
        training.reinforce(grpo(reward), tmp_path / "x.safetensors", 3)


@needs_torch
@pytest.mark.parametrize("weight", [0, 1e-9])
def test_a_run_whose_gradients_are_all_zero_is_stopped(tmp_path, weight):
    def step(policy):
        policy.learn(weight * policy.log_probabilities([(game24.value_prompt((1, 1)), "sure")]).sum())
        return 0

    with pytest.raises(InputError, match="Nothing was learned in 10 steps"):
        training.reinforce(step, tmp_path / "x.safetensors", 12)


@needs_torch
@pytest.mark.parametrize("limit", [{"max_tokens": 10}, {"max_tokens": 1}, {"stop": "="}])
def test_the_start_of_a_reply_is_at_least_as_probable_as_the_whole(tmp_path, limit):
    def step(policy):
        prompt = game24.cot_prompt((4, 4, 5, 8))
        [[whole]], [[start]] = (policy.model([prompt], temperature=0, **settings) for settings in ({}, limit))
        logs = policy.log_probabilities([(prompt, whole), (prompt, start), (prompt, "".join(start))])
        assert logs[2] < logs[0] < logs[1] < 0  # the last is plain text, which ends where it ends
        policy.learn(-logs[0])
        return 1

    training.reinforce(step, tmp_path / "x.safetensors", 1)


@needs_torch
def test_a_base_that_was_left_out_is_named(tmp_path):
    step = partial(grpo(str.__eq__), ask=game24.stream_prompt)
    with pytest.raises(InputError, match=r"pocket \(the base= of reinforce\) was not trained for"):
        training.reinforce(step, tmp_path / "x.safetensors", 1)


@needs_torch
@pytest.mark.slow
def test_the_recipe_in_the_docs_learns_half_of_what_its_teacher_solves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = (ROOT / "docs/extending.md").read_text("utf-8").partition("## Search in one reply on your task")[2]
    code = re.search(r"(?s)```python\n(.*?)```", section)[1]
    exec(code.replace("steps=40,", "steps=2,"), names := {})  # the claim is about imitation, so reinforcement is short
    assert names["before"].accuracy >= names["taught"].accuracy / 2 > 0


@needs_torch
def test_a_policy_learns_from_any_reply_that_it_writes(tmp_path):
    prompt, replies = game24.cot_prompt((4, 5, 6, 10)), ["(1)\nChoice 2: 4", "(1)\nSteps:"]

    def step(policy):
        [babble] = policy.model([prompt], n=20, temperature=50, max_tokens=20)
        logs = policy.log_probabilities([(prompt, reply) for reply in replies + babble])
        policy.learn(-logs.mean())
        return logs[0].item()

    before, after = training.reinforce(step, tmp_path / "x.safetensors", 2).rewards
    assert before < after < 0


@needs_torch
def test_a_reply_that_the_policy_cannot_write_is_named(tmp_path):
    def step(policy):
        return policy.log_probabilities([(crosswords.guess_prompt("A subject", "_____"), "topic")])

    with pytest.raises(InputError, match="can read 'topic', but cannot write it"):
        training.reinforce(step, tmp_path / "x.safetensors", 1, base="pocket-crosswords")


@needs_torch
@pytest.mark.parametrize("fault, cause", [(KeyboardInterrupt, "Interrupted after 6"), (None, "not a finite number")])
def test_a_run_that_stops_keeps_its_last_good_checkpoint(tmp_path, pocket, fault, cause):
    prompt = game24.value_prompt((1, 1))

    def step(policy):
        [log] = policy.log_probabilities([(prompt, "impossible")])
        if not policy.updates:
            assert log.exp().item() == pytest.approx(pocket.odds(prompt)["impossible"], abs=1e-3)
        if policy.updates == 6 and fault:
            raise fault
        policy.learn(log * (float("nan") if policy.updates == 6 else 1))
        return 0

    with pytest.raises(InputError, match=f"{cause}.*The last checkpoint is"):
        training.reinforce(step, tmp_path / "x.safetensors", 20)
    assert load_model(tmp_path / "x.safetensors").checkpoint.card["step"] == 8005
