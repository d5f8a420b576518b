"""A search as text: writing it out, and reading any reply back into a tree."""

import json
from functools import partial

import pytest
from helpers import Scripted
from search_corpus import search

from totlab import InputError, Node, load_model, training
from totlab.cli import main
from totlab.experiment import attempt
from totlab.methods import bfs, dfs, guess, legal_moves, nearness, stream, unfold, write_out
from totlab.tasks import game24, pancakes
from totlab.viz import draw, replay

STEPS = ["10 - 4 = 6 (left: 5 6 6)", "5 * 6 = 30 (left: 6 30)", "30 - 6 = 24 (left: 24)"]


def test_a_written_search_unfolds_into_the_nodes_that_were_visited(pocket):
    backs = 0
    for puzzle in game24.tuning_puzzles()[:4]:
        trial = attempt(partial(search, seed=0), pocket, game24.start(puzzle))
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


def test_a_thought_of_many_lines_is_not_written_out_as_several_thoughts():
    root = Node("Who?")
    root.grow("SELECT name\nFROM customers").score(1.0)
    with pytest.raises(InputError, match="one thought per line"):
        write_out(root)
