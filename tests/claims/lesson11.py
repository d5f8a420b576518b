after("all_steps = ")
blind, ours, few, every = (result.interval for result in results.values())
assert blind[1] < few[0] and few[1] < ours[0], "the model's steps are better than the same number of random ones"
assert ours[0] < every[1], "then it does about as well as the model"

after("strong = ask_both_ways")
assert strong["CoT"].accuracy == strong["ToT b=1"].accuracy == 1, "it gets all three. But so does one chain"
assert 5 < strong["ToT b=1"].tokens / strong["CoT"].tokens < 6, "for a fifth of the tokens"

after("weak = ask_both_ways")
assert (weak["CoT"].accuracy, weak["ToT b=1"].accuracy) == (1, 0), "On the weaker model, the tree does harm."
last = [node for node in weak["ToT b=1"].trials[0].root.walk() if node.depth == 3]
assert sum("= 16" in node.thought for node in last) == 2, "two right sentences split their votes"

after("chains = curves[")
voted, light, deep, wide, first, monte, chains, restarted = ends = [runs[-1] for runs in curves.values()]
assert all(abs(gap) <= margin for gap, margin in (difference(e, chains) for e in ends[2:])), "solves about as many"
assert light.accuracy > voted.accuracy < 0.8 and light.tokens < voted.tokens / 4, "The vote stays under 80%"
leads = [difference(end, voted) for end in (deep, wide, first, monte)]
assert all(lead.mean > lead.margin for lead in leads), "ahead of the vote by more than their margins"
assert restarted.tokens < chains.tokens < 0.7 * deep.tokens, "for two thirds of the tokens of the cheapest"
assert deep.tokens < first.tokens < wide.tokens < monte.tokens, "DFS and best-first search are cheapest"
