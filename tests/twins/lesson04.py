from helpers import Scripted

from totlab import methods


def level():
    return methods.propose(model, [game24.start("4 7 7 11")])


@twin(methods)
def generators(sample, propose):
    wordy = Scripted(lambda prompt, i: "Here are my steps:\n" + "4 + 7 = 11 (left: 7 11 11)\n" * 14)
    for generator in (sample, propose):
        for writer in (model, wordy):
            root = game24.start("4 7 7 11")
            yield generator(writer, [root], n=2)
            yield root.unreadable


@twin(methods)
def surplus_steps(sprout):
    reply = "Hm.\n4 + 7 = 11 (left: 7 11 11)\n7 - 7 = 0 (left: 0 4 11)"
    return sprout([game24.start("4 7 7 11")], ["a prompt"], [[reply, reply]], most=1)


@twin(methods)
def verdicts(value):
    yield value(model, level())
    yield value(Scripted(lambda prompt, i: ["sure", "likely", "hmm"][i]), level())
    yield value(Scripted(lambda prompt, i: "hmm"), level())


@twin(methods)
def votes(vote):
    return [vote(model, level()[:count]) for count in (0, 1, 8, 9, 20)]


@twin(methods)
def ballots(poll):
    nodes = level()
    seed = [0] if poll is methods.poll else []  # the lesson's takes none
    shares = poll(model, [nodes[:3], nodes[3:8]], 3, *seed)
    return list(shares.values())
