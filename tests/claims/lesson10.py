# Close calls are claimed only of the saved run, since live training differs on each processor.
after("trial = attempt(")
assert not trial.solved and game24.fault(trial.best) and trial.best.value == 1, "it gave that step the highest value"

after("shares = {")
gain = difference(scores["proposals and verdicts"]["ToT"]["solved"], scores["before"]["ToT"]["solved"])
assert gain.mean > max(gain.margin, 0.15), "nearly doubled the tree's accuracy"
gain = difference(scores["chains"]["ToT"]["solved"], scores["before"]["ToT"]["solved"])
assert training.available() or gain.mean < gain.margin, "did nothing for the tree"

after("rivals = {")
vote, checked = rivals["chains, a vote of 19"], rivals["chains, best of 19"]
assert abs(vote["tokens"] / tree["tokens"] - 1) < 0.15, "spend as much as the tree"
assert mean(vote["solved"]) < mean(tree["solved"]), "the tree is still ahead"
assert mean(checked["solved"]) > mean(tree["solved"]) and checked["tokens"] < tree["tokens"] / 2, "solves more than"
