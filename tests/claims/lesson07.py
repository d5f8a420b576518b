after("offered = [")
assert [sum(counts) for counts in kept.values()] == [1, 1, 2, 9], "The tree keeps 9 endings of 16"
assert at_random > 9 and picked == 15, "a random choice keeps as many"
assert round(results["ToT"].tokens / results["IO"].tokens) == 9, "the tree spent nine times as much as IO"
logged = paper.figures()["writing"]["all_endings_kept"]
assert (round(logged["io"], 2), logged["tot"]) == (0.73, 0.56), "73% of its IO passages, and in only 56% with ToT"

after("small_passed = ")
assert writer_passed and not small_passed, "we cannot use them. SmolLM3 passes"

after("means = {")
assert means["IO"] > means["control: bare sentences"] + 4, "more than four points apart"
assert means["ToT"] < means["control: mixed stories"] > means["IO"] - 0.5, "The mixed stories score about as well"
assert means["IO"] > means["ToT"], "that plain IO beats the tree"

after("by_place = ")
assert by_plan["D"] + by_plan["E"] == 18, "Plans D and E get 18 of the 25 votes"
assert (by_place[0], by_place[1]) == (9, 1), "place 1 nine times and place 2 once"
