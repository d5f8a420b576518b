"""The parts of a prompt that models tell apart: its query, and the start of a reply.

A reply that has been begun is part of the prompt, so caches, recordings and pictures hold it as plain text.
"""

MARK = "\n\nYour reply begins as below. Write only what comes next.\n\n"


def begun(prompt: str, start: str) -> str:
    """A prompt whose reply begins with `start`. The model returns only the rest.

    A pretrained model (hf:) takes `start` as its own words. A chat server reads an instruction to go on from them.
    """
    return f"{prompt}{MARK}{start}" if start else prompt


def query_of(prompt: str) -> str:
    """The part of a prompt after its last blank line, with no space at the ends of its lines.

    A pocket model reads only this. It learned its task in training, so it needs no instruction and no examples.
    """
    text = "\n".join(line.strip() for line in prompt.strip().splitlines())
    return text.rpartition("\n\n")[2]
