after("All eight answers")
is_replayed = model is recording
assert not is_replayed or answers.count("52") == 1, "In the recording one chain finds it"
assert not is_replayed or answers.count("60") > 4, "so a vote says 60"
last_numbers = [gsm8k.read_answer(line) for line in replies[0].splitlines()]
assert not is_replayed or last_numbers == ["84", "75", "15", "60"], "is right until its last line"

after("equal = np.ones")
assert [round(100 * share) for share in accuracy.values()] == [4, 31, 40, 41, 66], "from 4% to 31%, and voting adds ten"
gain, margin = difference(voted, table.greedy_right)
assert abs(gain) < margin, "we cannot tell the vote from one greedy chain"
assert round(100 * table.greedy_right.mean()) == 40, "The vote solves 41%, and the greedy chain 40%."
assert round(table.tokens.sum() / (table.greedy_tokens - table.prompt_tokens).sum()) == 8, "an eighth of the tokens"
assert round(1 / (passed - voted).mean()) == 4, "On one problem in four"

after("by_confidence =")
gain, margin = difference(by_verifier, by_confidence)
assert gain > margin, "The verifier is ahead."

after("for k in (2, 8)")
gains = [difference(solved(way, verified), voted).mean for way in (best, vote)]
assert all(round(100 * gain) == 4 for gain in gains), "adds about four points"
assert difference(solved(vote, verified, 2), solved(vote, equal, 2)).mean > max(gains), "there the scores help most"

after("def free_scores")
assert np.char.isdigit(table.answers[table.right]).all(), "all have whole numbers as answers"
assert np.array_equal(tuned, solved(vote, free_scores(4.0, 1.0))), "favours confident and long replies"

after("weighted = solved")
gain, margin = difference(weighted, free)
assert abs(gain) < margin, "We cannot show that the verifier beats a free score."
gain, margin = difference(tuned, weighted)
assert 0 < gain < margin, "is even a little ahead, within the margin"
assert (tuned - voted).mean() < (passed - voted).mean() / 4, "No way of choosing that we tried closes much of that gap."

after("by_half =")
gain, margin = difference(by_half, guessing)
assert [round(100 * by_half.mean()), round(100 * margin)] == [57, 4], "it gets 57%, give or take 4"
assert margin < gain < (by_verifier.mean() - 0.5) / 2, "above guessing, but most of its edge is gone"

after("end = beam(")
is_replayed = model is recording
steps = list(root.walk())[1:]
results = [gsm8k.read_answer(node.thought) for node in steps if node.depth <= 3]
slips = [result for result in results if result not in ("84", "75", "15")]
assert not is_replayed or len(slips) <= 1, "the early steps are nearly all right"
lowest = min(steps, key=lambda node: node.value)
subtracting = [node for node in steps if "= 13" in node.thought]
assert not is_replayed or subtracting == [lowest], "the one step that subtracts the two bags gets the lowest"

after("chain_tokens =")
gain, margin = difference(table.beam_right, weighted[:100])
assert -margin < gain < 0, "that loss may be chance"
gains = [difference(table.beam_right, rival[:100]) for rival in rivals.values()]
assert all(gain < margin for gain, margin in gains), "We see no gain from the beam."
assert 0.9 < table.beam_written.mean() / chain_tokens.mean() < 1.1, "It writes as many tokens as eight chains"

after("for level, rows in")
assert 2.5 < table.beam_tokens.mean() / costs[-1][:100].mean() < 3.5, "it costs about three times as much"
assert passed[table.steps >= 5].mean() < one[table.steps <= 2].mean(), "even the answer key could not"
groups = [np.flatnonzero(rows[:100]) for rows in list(LEVELS.values())[1:]]
gains = [difference(table.beam_right[rows], weighted[rows]) for rows in groups]
assert max(gains).mean < 0, "behind the weighted vote at every level"
assert all(abs(gain) < margin for gain, margin in gains), "all three gaps are within their margins"

after("def ask(")
ask.__globals__["fit"] = lambda states, right: lambda state: 0.77  # as if the learner had edited it
after_an_edit = ask(EXAMPLE)
ask.__globals__["fit"] = fit
assert "(0.77)" in after_an_edit, "The scores come from your `fit`."
