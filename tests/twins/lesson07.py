from helpers import Scripted

from totlab import methods


@twin(methods)
def whole_replies(draft):
    yield draft(writer, [writing.start(inputs[0])])
    yield draft(Scripted(lambda prompt, i: ["A plan.\nIn two lines.", ""][i]), [writing.start(inputs[0])], n=2)
