after("trial = attempt(cot_sc")
assert not trial.solved, "Here is a puzzle on which it fails"

after("depth=3, breadth=1)")
assert not game24.alive(best.path[1]), "one of those came first"
assert {node.value for node in root.walk() if node.depth == 2 and not node.dropped} == {0}, "every value is 0"

after("depth=3, breadth=5)")
assert game24.solved(best), "this time the winning step was kept as well"

after("results = compare(")
accuracies = [result.accuracy for result in results.values()]
voted, narrow, wide = list(results.values())[2:]
assert accuracies == sorted(set(accuracies)), "each method scores above the one before"
assert narrow.tokens < voted.tokens, "at b=1 the search spends fewer than CoT-SC does"
assert narrow.interval[0] < voted.interval[1], "The confidence intervals of those two overlap"
assert 2.5 < wide.tokens / narrow.tokens < 3.5, "b=5 costs about three times as much"

after("ablation = compare(")
chain, blind, judged, perfect = (result.accuracy for result in ablation.values())
assert 2 * blind < chain < judged - 0.4, "The gain appears only when an evaluator chooses"
assert perfect > max(judged, 0.9), "the same proposals solve more than 90%"

after("control = compare(")
random1, all1, mixed1, model1, random5, all5, mixed5, model5 = (result.accuracy for result in control.values())
assert random5 > 0.5 and 0.75 < all5 < 0.85, "more than half of the puzzles from random steps, and about four in five"
assert abs(all5 - model1) < 0.05, "That is about equal to the model's own search at b=1."
assert random5 < mixed5 - 0.2 and random1 < mixed1 - 0.2, "its steps solve over 20 points more"
assert abs(all5 - mixed5) < 0.05, "only about as well as simply trying all the steps"
assert model1 > mixed1 + 0.3 and model5 > all5 + 0.1, "Its values then raise the score further"

after("causes = {")
assert counts["wrongly pruned, b=1"] > 0.8 * causes[1].total(), "nearly every failure is a good node"
assert 0.4 * causes[1].total() > counts["wrongly pruned, b=5"], "a breadth of 5 removes most of those"
assert counts["an illegal step, b=1"] == counts["an illegal step, b=5"] == 0, "No failure here came from an illegal"
assert len(illegal) < 0.02 * len(steps), "this model proposes few of them"

after("for cheat in cheats")
first, *others = notes.values()
assert "only one" in first and "repeat" in others, "`merged` dropped the legal steps to the same state as repeats"


def legal_only(generate):
    return lambda nodes: [child for child in generate(nodes) if not game24.fault(child)]


def lost_to_illegal_steps(generate):
    def search(model, root):
        return bfs(root, generate, partial(value, model), depth=3)

    trials = compare({"ToT": search}, early, game24.held_out_puzzles()[:20], at_once=1000)["ToT"].trials
    return [diagnose(trial.root, trial.best) for trial in trials if not trial.solved].count("an illegal step")


sloppy = partial(propose, early)
assert lost_to_illegal_steps(merged(legal_only(sloppy))) == 0, "do so *before* `merged`"
assert lost_to_illegal_steps(legal_only(merged(sloppy))) == 5, "A filter inside `bfs` comes too late"
