# ruff: noqa: E402, F811
# The page imports nothing from totlab, so each block that needs the solver imports it.
after("io(PUZZLE), cot(PUZZLE)")
from totlab.tasks import game24

totals = [calculate(ast.parse(method(PUZZLE), mode="eval").body) for method in (io, cot, cot_sc)]
assert totals == [28, 45, 45], "the first is 28, and the other two are 45."
chain = ask(COT.format(state=PUZZLE), 0)
assert chain.startswith("6 / 2 = 3") and not game24.solvable((3, 7, 10)), "began with 6 / 2 = 3, after which 24 cannot"
assert "3 * 7 = 21" in chain and "3 + 21 = 24" in chain, "it used the 3 twice and declared success"
answers = [cot(PUZZLE, seed) for seed in range(20)]
right = [answers.count(answer) for answer in answers if is_right(PUZZLE, answer)]
assert 0 < max(right) <= answers.count(cot(PUZZLE)), "a right answer turned up among the twenty chains, but no more"

after("print(GOAL, prompt")
from totlab.tasks import game24

states = [next_state(PUZZLE, line) for line in ask(prompt, 0).splitlines()]
can_win = [game24.solvable(map(int, state.split())) for state in states]
assert (sum(can_win), len(can_win)) == (3, 8), "Three of those eight steps can lead to 24"

after("def tot(")
assert tot(PUZZLE) == "(10 - 7) * (2 + 6)", "That is 3 times 8."

after("draw(*search(PUZZLE, 5, value))")
from totlab.tasks import game24

tree, best = search(PUZZLE, 5, value)
_, first, second, _ = nx.bfs_layers(tree, PUZZLE)
sure = {state for state in first if value(state) == 1}
alive = {state for state in first if game24.solvable(map(int, state.split()))}
assert len(sure) == 4, "sure of four states in the first level"
assert sure - alive == {"2 10 42", "7 10 12"}, "It is wrong about two of them, `2 10 42` and `7 10 12`"
assert alive - sure == {"6 10 14"}, "it overlooks `6 10 14`"
assert [state for state in second if value(state)] == ["3 8"], "picks out `3 8` alone"

after("def redraw(")
pictures = set()
solves = {}
for evaluator.label in ("none", "the model"):
    for breadth.value in range(1, 6):
        pictures.add(bytes(picture.value))
        solves[evaluator.label, breadth.value] = is_goal(search(PUZZLE, breadth.value, evaluator.value)[1])
assert len(pictures) == 10, "move the controls"
assert solves["the model", 2] and not solves["the model", 1], "A breadth of 2 is enough."
assert search(PUZZLE, 1, value)[0].out_degree("2 10 42"), "At 1, the search follows `2 10 42`"
assert not any(solves["none", width] for width in range(1, 6)), "fails at every breadth up to 5"

after("ask.cache_clear()")
from totlab.tasks import game24

tests = [game24.show(puzzle) for puzzle in game24.held_out_puzzles()[:8]]
assert tests == TESTS, "the first eight of the course's test puzzles"
requests = ask.cache_info().currsize
assert 7.5 < requests / (20 * len(TESTS)) < 8.5, "about eight times the requests of CoT-SC"
assert 1600 < requests + 22 * len(TESTS) + 250 < 1800, "about 1,700 requests"  # the rest is for the one puzzle
scores = [sum(is_right(puzzle, method(puzzle)) for puzzle in TESTS) for method in (io, cot, cot_sc, tot)]
assert scores == sorted(set(scores)), "Each method solves more than the one before"
