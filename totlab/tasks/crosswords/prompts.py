"""The one prompt of this task, and the word in a reply to it.

The pocket model reads only the prompt's query, and was trained on that wording.
"""

import re
from functools import lru_cache
from itertools import takewhile

from ...parsing import lines
from ...thinking import is_cut_off
from .board import SIZE

POCKET = "pocket-crosswords"  # the pocket model that knows this prompt
GUESS = """Answer one clue of a crossword with a five-letter word, and nothing else.
The pattern shows letters from the words that cross it. They are usually right, but the clue comes first.

Clue: Bread roll with a hole
Pattern: _ _ _ _ _
Word: B A G E L

Clue: Striped horse
Pattern: _ E _ _ A
Word: Z E B R A

Clue: Twelve times a year it turns over
Pattern: M O _ _ X
Word: M O N T H
"""

BOXED = re.compile(r"\\(?:boxed|fbox)\{|<answer>")  # either says what "Answer:" says
MARKUP = re.compile(r"\\(?:text|math)[a-z]{0,2}|\\[][()]|</answer>|[${}]")
EXPLAINED = re.compile(
    r"[ *\"“]*([A-Z]{3,})[*\"”]*(?: [-–—] [A-Za-z]{1,20} |\. [A-Z][a-z]|, (?:because|since|which|as) )"
)


def guess_prompt(clue: str, pattern: str = "_____") -> str:
    return f"{GUESS}\nClue: {' '.join(clue.split())}\nPattern: {' '.join(pattern)}\nWord:"


def _word(line: str) -> str:
    """The one word of a line, with its letters apart or together, of any length; empty if it is anything else."""
    if explained := EXPLAINED.match(line):
        return explained[1]
    line = re.sub(r"\([^()]*\)|[*`\"'“”‘’.!]", "", line).strip()
    if re.fullmatch(r"[^\W\d_](?:[ ,-]+[^\W\d_])+", line):
        line = re.sub(r"[ ,-]", "", line)
    return line.upper() if line.isalpha() else ""


def read_word(reply: str) -> str:
    """The word that a reply guesses, in capitals and of any length; empty if it guesses none."""
    return _guess(reply, is_cut_off(reply))


@lru_cache(maxsize=10_000)  # the same guesses come again and again
def _guess(reply: str, cut_off: bool) -> str:
    text = MARKUP.sub("", BOXED.sub(" Answer: ", "\n".join(lines(reply))))
    text = re.sub(r"(?i)\b(answer\W{0,3}:[* ]{0,3})\n(?!Clue:)", r"\1 ", text)  # the word may be under its label
    first, *rest = [line[-200:] for line in lines(text)]
    found = [first, *takewhile(lambda line: not line.startswith("Clue:"), rest)]  # it may run on to a clue of its own
    for line in reversed(found):
        for stated in re.findall(r"(?i)\b(?:word|answer)\b(?=(?:[^:]{0,80}\bis\b:?|\W{0,3}:)(.+))", line):
            if word := _word(stated):
                return word
    if cut_off:  # any later word may be part of the model's thinking
        return _word(first)
    words = [word for word in map(_word, found) if word]
    return max(words, key=lambda word: len(word) == SIZE, default="")  # the first of the right length, if any is
