import totlab
from totlab import methods


@twin(methods)
def one_edge(io):
    return [io(model, game24.start(puzzle)) for puzzle in puzzles[:5]]


@twin(totlab)
def intervals(interval):
    return [interval(0, 10), interval(7, 100), interval(20, 20)]
