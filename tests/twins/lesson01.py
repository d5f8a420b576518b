import totlab
from totlab import methods


@twin(methods)
def one_edge(io):
    yield io(model, game24.start("4 5 6 10"))
    for seed in range(3):
        yield io(model, game24.start("4 9 10 13"), seed=seed, temperature=1.5)


@twin(totlab)
def intervals(interval):
    return [interval(0, 10), interval(7, 100), interval(20, 20)]
