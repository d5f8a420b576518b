after("trial = attempt(")
assert not trial.solved and trial.best.value == 0, "the evaluator had seen the dead end"

after("best = dfs(")
assert game24.solved(best) and sum(bool(c.children) for c in root.children) == 4, "each of the three dead steps"

after("for shown in (0, 2)")
assert set(words) == {"RULER"}, "Two letters correct it."

after("best = tot(speller")
assert crosswords.solved(best) and not crosswords.alive(visited[step - 1]), "the search takes REGAL out"
lenient = crosswords.start(grid)
tot(speller, lenient, threshold=0.7)
boards = [node for event, node in lenient.history if event == "score"]
assert sum(board.path[1].thought == "h2. REGAL" for board in boards) + 1 == 48, "REGAL stays in until step 48"

after("easy = compare(")
words = {name: result.marks["words"] for name, result in easy.items()}
assert words["IO, 8 guesses"] + 0.2 < words["CoT"] < words["no backtracking"] - 0.2, "On these clues"
assert max(abs(words[name] - words["ToT"]) for name in searches) < 0.03, "The last four rows are close"
gain = words["no backtracking"] - words["CoT"]
assert 0.4 < (words["CoT, 8 guesses"] - words["CoT"]) / gain < 0.6, "About half of that gain comes from guessing eight"

after("changes = {")
gains = [difference(words_right(hard[new]), words_right(hard[old])) for new, old in changes.values()]
going_back, evaluator, both, extra = gains
assert going_back.mean < 0.02, "Going back with no evaluator adds very little"
assert max(0.1, both.margin) < both.mean, "ToT gains more than 10 points"
assert both.mean < evaluator.mean and extra.mean < 0, "the evaluator alone gains at least as much"
assert 0.6 < hard["ToT"].tokens / hard["BFS, b=1"].tokens < 0.7, "it uses two thirds of BFS's tokens"

after("ours = {")
assert sorted(keys, key=ours.get) == list(keys), "the order of the rows is the same"
assert round(paper.figures()["crosswords"]["right_boards_pruned"], 1) == 0.3, "it pruned about 30% of the boards"
assert ours["CoT"] < 0.3, "This seed is unlucky for CoT"
assert ours["ToT, threshold 1"] < ours["no backtracking"], "a threshold of 1 gets fewer words right than no evaluator"
