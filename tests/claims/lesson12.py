# Close calls are claimed only of the saved run, since live training differs on each processor.
after("fresh = random.Random(1)")
assert 0.1 < games.accuracy < 0.35, "It loses most of them."

after("last_points = {")
blind, verdicts, searched, judged, checked, drawn, every = (runs[-1] for runs in curves.values())
assert searched.accuracy > verdicts.accuracy > blind.interval[1], "The judge works."
assert judged.interval[1] > searched.accuracy, "The tree does not beat trying again."
assert abs(judged.accuracy - checked.accuracy) < 0.05, "recognises a sorted stack about as well as code does"
assert drawn.accuracy < searched.accuracy < every.accuracy, "The simplest method wins."

after("auc = {}")
assert auc[1] < 0.7 < auc[3] < auc[5], "But after three it is far above 50%"

after("def ever_wider")
gap, margin = difference(fixed, searched)
assert training.available() or gap < margin, "Without early stopping, the rollouts lose their lead."
assert training.available() or stopped.accuracy > fixed.accuracy, "So that is what beat the tree."
gap, margin = difference(widened, stopped)
assert training.available() or gap < margin, "Why does the tree never get clearly ahead?"
assert all(abs(run.tokens / searched.tokens - 1) < 0.2 for run in fair.values()), "costs about what the tree does"
assert 0.5 < 1 - curves["BFS at b=5, random values"][0].tokens / searched.tokens < 0.7, "about three fifths"
