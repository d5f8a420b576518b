from functools import partial

import pytest
from helpers import Scripted
from toys import search, start

from totlab import InputError, methods
from totlab.methods import merged, propose, sample, unvisited
from totlab.tasks import game24


def test_generators_keep_illegal_steps_and_count_unreadable_ones():
    model = Scripted(lambda *_: "Here you go:\n4 + 5 = 9 (left: 6 9 10)\n\n4 + 4 = 8 (left: 6 8 10)")
    roots = [start(), game24.start("4 4 6 10")]
    children = propose(model, roots, n=1)
    assert [child.state for child in children] == [(6, 9, 10), (6, 8, 10)] * 2
    assert [game24.fault(child) for child in children[:2]] == ["", "there is only one 4"]
    assert roots[0].unreadable == 1 and len(model.batches) == 1


def test_merging_keeps_the_first_route_to_a_state():
    root = start()
    children = merged(partial(sample, Scripted(lambda *_: "4 + 5 = 9 (left: 6 9 10)")))([root])
    assert children == root.children[:1]
    assert [child.dropped for child in root.children] == ["", "repeat", "repeat"]


def test_a_generator_takes_only_so_many_steps_from_a_reply():
    model = Scripted(lambda *_: "\n".join(f"1 + 1 = 2 (left: {i} 2)" for i in range(20)))
    assert [len(generate(model, [start()], n=1)) for generate in (sample, propose)] == [1, 12]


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


def test_unvisited_skips_a_state_reached_again():
    diamond = {"root": "a a b", "a": "x", "b": "x y"}
    assert search(diamond, {}, 3)[1] == "a x a x b x y"
    assert search(diamond, {}, 3, unvisited)[1] == "a x b y"


@pytest.mark.parametrize("generator", [sample, propose, methods.draft])
def test_a_generator_records_its_expansion_even_if_it_finds_no_step(generator):
    root = start()
    assert generator(Scripted(lambda *_: "no idea"), [root]) == []
    assert root.history[-1] == ("expand", root)
