after("illegal = {")
assert len(illegal[weak]) > 2 * len(illegal[strong]), "each proposed by a weak model"

after("results = compare(")
both_weak, strong_judge, strong_proposer, both_strong = (result.accuracy for result in results.values())
assert max(both_weak, strong_judge) < strong_proposer <= both_strong, "a strong generator with a weak judge does better"

after("gap = difference")
assert gap.margin < gap.mean < 1.2 * gap.margin, "the paired difference is only just larger than its margin"

after("usages = {")
assert usages["ToT b=5"].tokens > 50 * usages["CoT"].tokens, "about 30 to 80 times as much as a chain"

after("fresh = load_model")
assert usage.fresh_tokens < usage.completion_tokens / 2, "so we can watch one work"

after("smol2 = load_model")
assert not trial.solved, "a real search failed on SmolLM2 too"
taken = [node for node in trial.root.walk() if node.parent and node.is_step]
assert sum(bool(game24.fault(node)) for node in taken) > len(taken) / 2, "Most of its steps are illegal"


def steps_win(puzzle, reply):
    """Do some lines, in their order, each name two of the numbers left and their result, and so reach 24?"""
    import re
    from collections import Counter

    reached = {puzzle}
    for line in reply.splitlines():
        named = Counter(map(int, re.findall(r"\d+", line)))
        steps = [step for state in reached for step in game24.moves(state)]
        reached |= {step.left for step in steps if Counter([step.a, step.b, step.result]) <= named}
    return (24,) in reached


def score(model, limit):
    """Right answers, right steps and replies cut off, of five. docs/results.md gives these."""
    from totlab.thinking import is_cut_off

    five = [puzzle, *puzzles[:4]]
    pairs = [(p, reply) for p, [reply] in zip(five, model(list(map(game24.experts_prompt, five)), max_tokens=limit))]
    marks = [(bool(game24.check(*pair)), steps_win(*pair), is_cut_off(pair[1])) for pair in pairs]
    return list(map(sum, zip(*marks)))


assert [score(smol2, 300), score(smol3, 1000)] == [[0, 1, 3], [0, 0, 3]], "neither this model nor the smaller SmolLM2"
