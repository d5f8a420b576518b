after("chained = attempt")
assert searched.solved and not chained.solved, "The search wins"

after("Answer: {searched.answer}")
assert game24.solved(end), "To read such a text we do the opposite."

after("streamer = load_model")
assert game24.solved(end), "That was a single call to the model."

after("trained = load_model")
tree, teacher = results["ToT b=1"], results["our DFS"]
gain, margin = difference(short, results["CoT"])
assert gain > margin, "it will solve far more puzzles than a chain does"
assert short.tokens < 0.7 * teacher.tokens and long.tokens < tree.tokens / 3, "for about half the tokens"
assert all(abs(gap) < margin for gap, margin in map(difference, (short, long), (teacher, tree))), "within the margin"

after("def tokens_to_solve")
assert mean(need <= 512 for need in needs) == long.accuracy, "just the start of the full one"

after("def percent_solved")
chain = results["CoT"]
budget = max(budget for budget in range(16, 513) if tokens_spent(budget) <= chain.tokens)
assert percent_solved(budget) < 100 * chain.interval[0], "is much *worse* than a chain"

after("def failure")
assert failures["cut off by the budget"] < failures.total() / 4, "Few of them needed more tokens."

after("max_tokens=150")
assert not game24.solvable(root.state) and not game24.solved(end), "Here is a puzzle with no solution"
