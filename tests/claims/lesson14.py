# Close calls are claimed only of the saved run, since live training differs on each processor.
after("[group] = pocket(")
assert 0 < sum(correct(puzzle, reply) for reply in group) < 8, "The model can solve this puzzle, but only sometimes."

after("reinforced = load_model")
variety = [mean(len(set(group)) for group in samples.values()) for samples in (before, after)]
gain, margin = difference(now[1], was[1])
assert gain > margin and variety[1] < variety[0], "One sample is now right more often"
assert mean(now[16]) < mean(was[16]), "sixteen samples solve no more puzzles than before"

after("greedy_was =")
gain, margin = difference(greedy_now, greedy_was)
assert training.available() or mean(greedy_was) > (mean(was[1]) + mean(now[1])) / 2, "gets most of the way"
assert training.available() or gain < margin, "The lead that reinforcement then keeps is within the margin of error."

after("def looks_right")
samples = sampled(cheater, game24.cot_prompt, 8)
loss, margin = difference(was[1], pass_at(1, samples, correct))
assert mean(pass_at(1, samples, looks_right)) > 0.8, "nearly every reply now earns the reward"
assert loss > margin, "the model has become *worse* at the game"

after("streamer = load_model")
assert min(mean(pass_at(1, one, correct)) for one in (old, new)) > mean(now[1]) + 0.05, "gave it something new to do"
