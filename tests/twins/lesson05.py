from totlab import methods


@twin(methods)
def beams(merged, bfs):
    generate = merged(partial(propose, model))
    for puzzle in puzzles[:4]:
        for breadth in (1, 5):
            yield bfs(game24.start(puzzle), generate, partial(value, model), 3, breadth)
    yield bfs(game24.start("4 5 6 10"), lambda nodes: [], guess, 3)


@twin(game24)
def legal_steps(random_steps):
    for n in (3, 36):
        children = random_steps([game24.start("4 5 6 10"), game24.start("1 1 2 7")], n, seed=n)
        yield [child.thought for child in children]
