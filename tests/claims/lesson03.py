after("trials = [")
assert not trials[0].solved and any(trial.solved for trial in trials), "Yet the model can solve this puzzle"

after("ways = {")
assert set(ways["claimed result"]) == {"24"}, "every finished chain claims 24"

after("best = cot_sc(")
assert game24.solved(best), "wrong chains will disagree while right ones agree"

after("voted = {")
assert voted[K] - voted[20] < voted[20] - voted[1], "climbs fast at first and then ever more slowly"
assert checked[K] > max(90, voted[K] + 10), "there is nearly always a right answer, but on some puzzles it still loses"

after("results = compare(")
assert results["CoT"].accuracy < results["CoT-SC"].accuracy == voted[20] / 100, "solves far more puzzles than one chain"

after("firsts = [")
assert (voted[1], first, voted[20]) == (30, 57, 76), "Of the 46 points that CoT-SC gains, 27 come from trying again"
