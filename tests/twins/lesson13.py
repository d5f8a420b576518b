from totlab.methods import one_reply

STACK = "4 3 2 1 5 6 7 8 9 10"
REPLIES = ["4\nAnswer: 4", "4", "back\n2\nback @ 1\n4\nAnswer: 4 = yes", "banana\n4\nAnswer: 4", "4\nAnswer: 4 7"]


def searches():
    ends = [search(pocket, game24.start(puzzle)) for puzzle in ("3 4 8 9", "1 1 1 1")]
    root = pancakes.start(STACK)
    return [*ends, dfs(root, methods.legal_moves, methods.nearness, 8, threshold=0.9, done=pancakes.solved)]


@twin(one_reply)
def writing(with_state, write_out):
    return [(with_state("back", end), write_out(end.path[0])) for end in searches()]


@twin(one_reply)
def reading(unfold, judged):
    ends = [unfold(pancakes.start(STACK), "a prompt", reply) for reply in REPLIES]
    chains = [methods.chain(pancakes.start(STACK), "", reply) for reply in REPLIES]
    return ends, [judged(end) for end in chains]


@twin(one_reply)
def one_call(stream):
    return [stream(streamer, game24.start("7 7 11 12"), seed=1, max_tokens=most) for most in (20, 512)]


@twin(training)
def examples(search_examples):
    return search_examples([*searches(), None])
