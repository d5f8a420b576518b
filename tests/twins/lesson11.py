from totlab import methods
from totlab.methods import search


@twin(methods)
def searches(best_first, mcts):
    for one in (best_first, mcts):
        for puzzle in game24.held_out_puzzles()[:5]:
            for budget in (3, 11):
                yield tree(one, pocket, game24.start(puzzle), budget=budget)
        yield one(game24.start("1 1 1 1"), methods.legal_moves, methods.guess, 3, budget=40)


@twin(search)
def bonus(uct):
    root = Node("")
    child = root.grow("a")
    return uct({root: [1, 0, 0.5], child: [0.2, 0.6]}, child)


@twin(methods)
def retries(best_of_k):
    for puzzle in game24.held_out_puzzles()[:5]:
        yield best_of_k(pocket, game24.start(puzzle), k=3)
        yield best_of_k(pocket, game24.start(puzzle), k=3, method=light_dfs)
