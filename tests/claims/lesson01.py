after("prompt = io_prompt(puzzle)")
assert prompt == game24.io_prompt(puzzle), "the course's copy of our prompt"

after("few_shot, zero_shot =")
assert few_shot == zero_shot, "the examples make no difference at all"

after("def common_replies")
rights = []
for numbers in [(4, 5, 6, 10), (1, 2, 3, 4)]:
    for temperature in (0, 0.3, 0.7, 1.5):
        [replies] = model([io_prompt(numbers)], n=100, temperature=temperature)
        rights.append(sum(is_solution(numbers, reply) for reply in replies))
assert max(rights) <= 50, "On these two puzzles there is none."

after("results = compare(")
assert results["IO"].accuracy < 0.25, "the baseline that the others must beat"
assert all(is_solution(t.root.state, t.answer) == t.solved for t in results["IO"].trials), "ours should agree"
