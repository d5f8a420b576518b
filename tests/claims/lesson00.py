after("game24.check(numbers, reply)")
assert not game24.check(numbers, reply), "It is not."

after("full = ")
assert model([full], temperature=0) == [[reply]] and full.endswith(prompt), "The reply is the same."

after("tokens = greedy(prompt)")
assert "".join(tokens) == reply.replace(" ", ""), "That is the reply that we had before."

after("confident = ")
assert confident == 100 and right < 50, "the model writes `= 24` whether it is right or wrong"

after("best = tot(")
assert game24.solved(best), "The gold path leads to its answer"
