from totlab import methods


@twin(methods)
def fan(cot_sc):
    for puzzle in puzzles[:5]:
        yield cot_sc(model, game24.start(puzzle))
        yield cot_sc(model, game24.start(puzzle), k=3)
