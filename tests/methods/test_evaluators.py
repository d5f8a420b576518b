import re

import pytest
from helpers import Scripted
from toys import start

from totlab import InputError, Node, methods
from totlab.methods import guess, oracle, value, vote
from totlab.tasks import game24


def vote_for_largest(prompt, _):
    ballot = [int(n) for n in re.findall(r"Choice \d+: (\d+)", prompt.rpartition("\n\n")[2])]
    assert 2 <= len(ballot) <= game24.MAX_CHOICES
    return f"The best choice is {ballot.index(max(ballot)) + 1}"


def test_an_unreadable_verdict_is_counted_and_is_not_a_no():
    node = start()
    assert value(Scripted(lambda _, i: ["sure", "likely", "hmm"][i]), [node]) == [0.75]
    assert node.unreadable == 1
    assert value(Scripted(lambda *_: "hmm"), [start()]) == [0.5]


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


def test_the_plain_code_evaluators():
    root = start()
    steps = ["10 - 4 = 6 (left: 5 6 6)", "4 * 6 = 24 (left: 5 10 24)", "4 + 4 = 8 (left: 1 3 8)"]
    nodes = [root.grow(step) for step in steps]
    assert oracle(nodes) == [1, 0, 0]
    assert guess(nodes) == guess(nodes[::-1])[::-1] != guess(nodes, seed=1)


def test_a_model_with_no_probabilities_is_sent_to_value():
    with pytest.raises(InputError, match="Use `value`"):
        methods.probability(lambda prompts, n=1: [["sure"]], [game24.start("4 5 6 10")])
