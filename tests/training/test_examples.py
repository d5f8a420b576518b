from totlab.models.pocket.tokenizer import Tokenizer
from totlab.training.examples import Example, Group, label, pack, weigh


def test_only_the_reply_is_scored_and_packing_loses_nothing():
    tokenizer = Tokenizer(["<end>", "a", "b", "c"])
    positions = label(Example("a b", "c a"), tokenizer)
    assert [(p.token, p.target) for p in positions if p.weight] == [(2, 3), (3, 1), (1, 0)] and len(positions) == 4
    groups = [Group([Example("a", "b " * n + "c") for n in range(0, 120, 7)], 0.25), Group([Example("b", "c")], 0.75)]
    rows = pack(examples := weigh(groups, tokenizer))
    assert len({len(row) for row in rows}) == 1 and len(rows) < len(examples) - 5
    for number, example in enumerate(examples):
        assert [p[:3] for row in rows for p in row if p.example == number] == [p[:3] for p in example]
    assert [p.weight for p in examples[-1]] == [0.375] * 2
