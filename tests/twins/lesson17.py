SOME = problems[10:20]


@twin(code)
def a_program_and_its_repair(write):
    return write(granite, write(granite, code.start(problems[0])))


@twin(code)
def fans(resample):
    return [resample(granite, code.start(problem), budget) for problem in SOME for budget in (300, 1000)]


@twin(code.searching)
def votes(agree, behaviour):
    chosen = [agree(granite, code.start(problem)) for problem in SOME]
    return chosen, [behaviour(program) for program in chosen]


@twin(code)
def chains(repair):
    return [repair(granite, code.start(problem)) for problem in SOME]


@twin(code)
def trees(wider_or_deeper):
    return [wider_or_deeper(granite, code.start(problem)) for problem in SOME]
