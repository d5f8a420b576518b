after("openings = ")
assert not trial.solved and "✓" not in openings.most_common(1)[0][0], "The favourite first step is a dead end"

after("variety = {}")
assert variety["8 samples"] < variety["1 list"] < variety["24 samples"] < variety["3 lists"], "Lists are more varied"
assert min(mean(hopeful["24 samples"]), mean(hopeful["3 lists"])) > 0.95, "a winning step is nearly always among them"

after("values = dict(zip(nodes")
assert sum(0 < score < 1 for score in values.values()) < 0.03 * len(nodes), "almost every value is 0 or 1"
from totlab import paper  # noqa: E402

logged = paper.figures()["game24"]
assert round(logged["sure_precision"], 2) == 0.98, "98% could win"
assert round(logged["sure_recall"], 2) == 0.51, "it called only 51%"

after("averages = {")
seen_alive, seen_dead, new_alive, new_dead = averages.values()
assert seen_alive - seen_dead > new_alive - new_dead > 0.1, "is far smaller, though it is still there"

after("judges = {")
unjudged, *judged = map(sum, alive.values())
assert unjudged < 40 and 75 <= min(judged) <= max(judged) <= 88, "now it is about four in five"
