after("trial = attempt(io")
assert not trial.solved, "You would not do much better"

after("end = cot(model, root)")
assert game24.solved(end), "This time the model is right."

after("results = compare(")
assert results["IO"].accuracy < results["CoT"].accuracy < 0.5, "The pocket model does better with steps"
assert 2.5 < results["CoT"].tokens / results["IO"].tokens < 4, "for about three times the tokens"

after("unanswered = ")
assert early > len(failures) / 2, "Most of the failures were decided by the first line"
assert deaths.most_common(1)[0][0] == "step 1: legal, but a dead end", "a step with nothing visibly wrong with it"
assert unanswered > len(failures) / 2, "More often, as we counted above, it gives no answer"
