after("first = attempt(")
assert "i == 0 and" in first.answer and not first.solved, "It counts the ends of the list"

after("repaired = write(")
assert {(len(one.tests), len(one.hidden)) for one in problems} == {(3, 4)} and len(problems) == 64, "our 64 problems"

after("results = compare(")
single, again = results.values()
seeming = again.marks["passes visible tests"]
assert [round(100 * x) for x in (single.accuracy, seeming)] == [45, 88], "One sample solves 45% of the problems"
assert round(100 * again.accuracy) == 62 and seeming - again.accuracy == 0.25, "62%. On a quarter of the problems"
gain, margin = difference(again, single)
assert gain > max(margin, 0.15) and 1.8 < again.tokens / single.tokens < 2.3, "a large gain, for about twice the tokens"

after("def gap(")
runs = [compare({k: resample}, granite, [code.showing(one, k) for one in problems], code)[k] for k in range(1, 7)]
seems = [run.marks["passes visible tests"] for run in runs]
right = [run.accuracy for run in runs]
ends = [round(100 * share) for share in (right[0], right[5], seems[0], seems[5])]
assert ends == [58, 72, 89, 72], "from 58% to 72%, while the score that the search reports *falls*, from 89% to 72%"
assert (seems[0], right[0]) == (seems[1], right[1]), "The second test changes neither score"
assert 0.5 < (seems[3] - right[3]) / (seems[2] - right[2]) < 0.6, "nearly halves the gap"

after("def search_tree(")
root = attempt(wider_or_deeper, granite, code.start(problems[11])).root
assert len(root.children) > 1 and root.children[0].children, "On problem 12 the tree makes both moves"

after("curves = sweep(")
_, fan, voted, chain, tree = (curve[-1] for curve in curves.values())
assert tree.accuracy == fan.accuracy, "The tree ties with resampling"
gain, margin = difference(chain, fan)
assert chain.tokens > fan.tokens and -margin < gain < 0, "spends more and is behind, though within the margin"
assert difference(voted, fan) == (0, 0) and round(voted.tokens / fan.tokens) == 3, "solves exactly the same problems"

after("outvoted = [")
assert len(outvoted) < len(missed) / 2, "Mostly there was nothing better to choose"

after("rates = {}")
fresh_small, repair_small, fresh_large, repair_large = rates.values()
assert fresh_small > repair_small and fresh_large > repair_large, "For both models the fresh sample is ahead"
assert min(fresh_large - fresh_small, repair_large - repair_small) > 0.3, "repairs work far more often"
assert cost > 1.4, "a repair also costs more"
