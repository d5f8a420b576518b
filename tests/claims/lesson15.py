# The examples' close calls are claimed only of the recording, since 8 bits round differently on each processor.
after("trial = attempt(word_order.ask")
assert model is not recording or not trial.solved, "The model mostly copies the list"
assert model is not recording or word_order.words_of(trial.root.exchanges[0].replies[0].lower())[:3] == [
    "the",
    "girl",
    "her",
], "mostly copies"

after("orders = [")
assert log_probabilities(model, OPENING, orders) == sorted(log_probabilities(model, OPENING, orders))[::-1], (
    "That is a good judge"
)

after("viz.draw(root")
assert model is not recording or set(best.state.placed[-2:]) == {"balloon", "refused"}, (
    "The rare ones, *balloon* and *refused*"
)
assert model is not recording or best.state.placed[:3] == ("the", "girl", "of"), "The mistake was the third word"

after("breadth, likelihood)")
assert model is not recording or word_order.solved(best), "Breadth turns nonsense into a sentence."
assert not word_order.solved(tot(recording, word_order.start(sentence), 8, likelihood)), "it took a wide beam"

after("({trial.tokens} tokens)")
assert model is not recording or word_order.solved(tot(model, word_order.start(sentence), 4, look_ahead)), (
    "Now a beam of 4 is enough."
)
assert 15 < trial.tokens / 10 < 17, "about 16 tokens per word"

after("results = compare(")
right = {name: sum(trial.solved for trial in result.trials) for name, result in results.items()}
leads = {name: difference(results["tree"], result) for name, result in results.items()}
costs = [results[name].tokens for name in ("ask", "greedy with restarts", "sampling", "pairs", "swaps")]
assert all(1 <= cost / results["tree"].tokens < 1.1 for cost in costs), "about the same tokens as a beam of 16"
assert sorted(right, key=right.get)[-3:] == ["pairs", "tree", "swaps"], "Yes: swaps. Pairs comes next."
assert results["pairs"].interval[1] > results["swaps"].interval[0], "The best three overlap"
assert all(leads[name].mean > 0.25 for name in ("ask", "greedy", "greedy with restarts", "sampling")), "far ahead"
assert leads["pairs"].mean > leads["pairs"].margin, "and it beats pairs"
assert right["tree with no model"] == 0, "With no model it solves nothing"
assert right["swaps"] - right["tree"] == 2, "Swaps solves two more sentences"
assert abs(leads["swaps"].mean) < leads["swaps"].margin / 2, "well within the margin"

after("curves = sweep(")
ahead, so_far = curves.values()
assert difference(ahead[2], so_far[2]).mean > difference(ahead[2], so_far[2]).margin, "helps a beam of 4"
assert difference(ahead[-1], so_far[-1]).mean == 0 < difference(ahead[-1], so_far[-1]).margin, "the two evaluators tie"

after("shorter = compare(")
assert shorter["tree"].accuracy - shorter["sampling"].accuracy < 0.2, "sampling nearly keeps up"
assert longer["sampling"].accuracy == 0, "With fourteen it solves nothing"
assert 0.4 <= longer["tree"].accuracy < 0.5 <= longer["swaps"].accuracy, "the tree still solves almost half"

after("errors = {")
assert [len(lines) for lines in errors.values()] == [6, 8], "The six search errors"

after("written = compare(")
assert written["pooling"].accuracy == 1, "It always finds a poem"
assert written["pooling"].tokens < written["tree"].tokens / 2, "for less than half of the tree's tokens"
assert written["whole poems"].accuracy == 0 and written["tree"].accuracy > 0.8, "would look like a triumph"

after("strangers = [")
assert abs(rhyme_rate(ends) - rhyme_rate(strangers)) < 0.003, "No. For this model"
