from totlab.tasks.gsm8k import verifier


@twin(verifier)
def votes(vote):
    yield [vote(answers, weights) for answers, weights in zip(table.answers, verified)]
    yield vote(["", "7", "5", "5", "7"], [1] * 5)
    yield vote(["", "7"], [1, 0])
    yield vote(["", ""], [1, 1])


@twin(verifier)
def scores(fit):
    judge = fit(table.states[:40], table.right[:40])
    return judge(table.states[40:50])


@twin(verifier)
def last_tokens(hidden_state):
    counting = SimpleNamespace(trace=lambda prompt, reply: SimpleNamespace(states=np.arange(40.0).reshape(20, 2)))
    return hidden_state(counting, "prompt", "reply")


@twin(verifier)
def searches(extend, beam):
    ours = [our_fit(table.states, table.right), our_fit(table.half_states, table.right)]
    yield extend(recording, [gsm8k.start(EXAMPLE)], 8, *ours)
    yield beam(recording, gsm8k.start(EXAMPLE), *ours)
