from totlab import methods


def roots():
    return [task.start(puzzle) for puzzle in puzzles[:3]]


@twin(methods)
def judged_games(rollout, probability):
    ends = [rollout(model, root, seed=1) for root in roots()]
    return ends, probability(model, ends)


@twin(methods)
def plain_code(legal_moves, nearness):
    children = legal_moves(roots()) + legal_moves(roots(), n=3, seed=1)
    return [child.state for child in children], nearness(children)


@twin(methods)
def control(no_model):
    return [no_model(None, root, n, breadth=2) for n in (None, 4) for root in roots()]
