from totlab import methods


@twin(methods)
def one_branch(chain, cot):
    yield chain(game24.start("4 5 6 10"), "a prompt", "Let me see.\n\n4 * 5 = 20 (left: 6 10 20)\n")
    for seed in range(5):
        yield cot(model, game24.start("4 5 6 10"), seed=seed)
