"""Reading the answer out of a reply: the right number or none, and never a part of one.

A reason after the answer, a closing pleasantry and an invented next problem are ignored. A number is read whole:
"2 1/2" is 2.5, and "25%" is 25. A range or a bare calculation gives no answer.
"""

import re

from ...parsing.numbers import numbers_in
from ...parsing.prose import as_prose
from ...thinking import is_cut_off, visible

NEXT_PROBLEM = re.compile(
    r"(?im)(?:^|(?<=\. ))[#* ]{0,9}(?:(?:next|new|another) )?"
    r"(?:(?:problem|question|exercise|q|user|human)(?: #?\d+\.| #?\d*\**:|\**:|(?: #?\d+)?\**$)"
    r"|(?P<after_answer>example|solution)(?: \d+)?\**:)"  # these begin a new problem only after an answer
)
LABEL = re.compile(
    r"(?im)\banswer\W{0,3}(?:is\b(?! correct| right| reasonable)|:)|####(?= *-?\d[\d,.]*(?<!\.) *$)|^A:(?=.*\Z)"
)
LABEL_ON_WORKING = re.compile(r"(?is)\A\W*answer ?:(?!\W*\d[^=\n]*\n)(?=\W*+[^\n]*+\n.*=)")  # it heads a whole solution
ABBREVIATION = re.compile(r"\b(Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Rs|vs|[Aa]pprox|i\.e|e\.g|(?<=\. )[A-Z](?=\. [A-Z]))\.")
SENTENCE_END = re.compile(r"\n|(?<=[.!?]) (?![a-z])")
ASIDE = re.compile(  # a check, a note or a pleasantry
    r"(?i)\W*(?:to )?(?:double.)?(?:check|verify|verification|note) ?[:,]"
    r"|\D*(?:let me know|hope (?:this|that|it)|feel free|(?:happy|glad) (?:to|I could) help|thank(?:s| you)"
    r"|would you like|do you (?:want|need)|anything else|(?:any|other|more|further) questions|good luck"
    r"|if you(?: have| need| want|'d like) (?:any|more|further|me|help|another)|have a (?:great|nice|good)|도움이|궁금)"
)
# A reason follows a number, and either runs to the end of the sentence or is in brackets.
REASON = re.compile(r"(?<=\d)(\D*?)(?:\b(?:since|because)\b(?!.*(?:\bso\b|, (?!and )[^\W\d])).*| \([^()]*=[^()]*\))")
ASKED_UNIT = re.compile(r"\b(?:how many(?: more)?|in|number of) (dozen|hundred|thousand|million|billion)")
CLAUSE_END = re.compile(r"[,;:] |(?<=\w) \(|\b(?:as|which|when|where|if)\b")


def read_answer(reply: str, question: str = "") -> str:
    """The number that a reply declares, or else the one in its last sentence. A reply that was cut off has none.

    Of several, as in "It goes 160 km in 2 hours", only the result of the reply's last equation counts.
    "4 million" is 4000000, unless the question asks how many millions.
    """
    text, ran_on = own_solution(visible(reply))
    if is_cut_off(reply) and not ran_on:
        return ""
    for unit in ASKED_UNIT.findall(question.lower()):
        text = re.sub(rf"(?i){unit}s?", "", text)
    text = LABEL_ON_WORKING.sub("", sentence_per_line(text))
    *labelled, ending = LABEL.split(text)
    sentences = [sentence for sentence in ending.split("\n") if re.search(r"\w", sentence)]
    if not sentences:
        return ""
    sentence = REASON.sub(r"\1", sentences[0] if labelled else sentences[-1])
    numbers = numbers_in(sentence)
    if labelled and numbers and re.match(r"\W*\d", sentence):
        clause = CLAUSE_END.split(sentence.strip(": "))[0]
        return result_of(clause) if "=" in clause else numbers[0]
    if "=" in sentence or len(set(numbers)) == 1:
        return result_of(sentence)
    result = result_of(text) if "=" in text else ""
    return result if result in numbers else ""


def own_solution(text: str) -> tuple[str, bool]:
    """The text before any problem that the model went on to invent, and whether it did. It may restate ours first."""
    for heading in NEXT_PROBLEM.finditer(text):
        before = text[: heading.start()].rstrip()
        has_answered = "answer is" in before.lower()
        has_begun = re.search(r"\d", before) and not before.endswith(":")
        if has_answered or (has_begun and not heading["after_answer"]):
            return before, True
    return text, False


def sentence_per_line(text: str) -> str:
    """The sentences that bear on the answer, without markup. A box becomes a label."""
    text = re.sub(r"(?=\\(?:boxed|fbox)\b)", " answer: ", text)
    text = as_prose(text.replace("≈", "=").replace(" — ", "; "))
    sentences = SENTENCE_END.split(ABBREVIATION.sub(r"\1", text))
    return "\n".join(sentence for sentence in sentences if not ASIDE.match(sentence)).strip()


def result_of(text: str) -> str:
    """The first number after the last equals sign, or the first of all if there is no such sign."""
    numbers = numbers_in(text.rpartition("=")[2])
    return numbers[0] if numbers else ""
