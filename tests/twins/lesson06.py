from totlab import methods


def roots():
    return [crosswords.start(grid) for grid in hard_grids[:3]]


@twin(methods)
def going_back(dfs, unvisited):
    generate = unvisited(partial(methods.propose, model))
    evaluate = partial(methods.value, model)
    for puzzle in ("2 5 10 12", "1 1 1 1"):
        for settings in ({}, {"budget": 2}, {"threshold": 1}, {"done": lambda node: node.depth == 2}):
            yield dfs(game24.start(puzzle), generate, evaluate, 3, **settings)


@twin(crosswords)
def tallies(ask):
    seed = [0] if ask is crosswords.ask else []  # the lesson's takes none
    return ask(speller, [(root, "v2") for root in roots()], 8, *seed)


@twin(crosswords)
def baselines(io, cot):
    for n in (1, 8):
        yield [io(speller, root, n=n) for root in roots()]
        yield [cot(speller, root, n=n) for root in roots()]


@twin(crosswords)
def one_level(fill, crossings):
    for root in roots():
        children = fill(speller, [root])
        yield crossings(speller, children)
        yield children


@twin(crosswords)
def searches(tot, no_pruning, breadth_one):
    for search in (tot, partial(tot, threshold=1, budget=10), no_pruning, partial(no_pruning, most=1), breadth_one):
        yield [search(speller, root) for root in roots()]
