"""Creative writing: four paragraphs that hang together, each ending with a given sentence.

Code can check the endings. Nothing can check coherence, so this task has no solver, and a model judges.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from sys import modules
from typing import NamedTuple

from ..errors import InputError
from ..parsing import lines
from ..task import Check
from ..tree import Node

__all__ = [
    "DEPTH", "INPUTS", "MAX_CHOICES", "State",
    "start", "advance", "answer", "solved", "show", "passage_of", "endings_kept",
    "io_prompt", "cot_prompt", "step_prompt", "vote_prompt", "judge_prompt",
    "paragraph_prompt", "paragraph_vote_prompt", "refine_prompt",
]  # fmt: skip

DEPTH = 2  # a plan, then a passage
MAX_CHOICES = 5  # on one ballot
SENTENCE_END = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][\"'”’]))\s+|(?<=[。！？])")

INPUTS = {
    "ferry": [
        "The last ferry had already left.",
        "Nobody had told the goat.",
        "She paid for it in buttons.",
        "By morning the snow was gone.",
    ],
    "piano": [
        "The piano would not fit through the door.",
        "He had never liked oranges.",
        "The map was upside down.",
        "They agreed to try again on Tuesday.",
    ],
    "lighthouse": [
        "The lighthouse was for sale.",
        "My uncle counted the spoons twice.",
        "It was the wrong kind of bee.",
        "We left the radio on.",
    ],
    "bakery": [
        "The bakery smelled of paint.",
        "A stranger was wearing her coat.",
        "The train stopped in a field.",
        "That is why the clock runs slow.",
    ],
}


class State(NamedTuple):
    endings: tuple[str, ...]
    thoughts: tuple[str, ...] = ()


def start(sentences: str | Iterable[str]) -> Node:
    """The root of a new tree. Give four end sentences, as a list or in one string."""
    if isinstance(sentences, str):
        found = lines(sentences)
        sentences = found if len(found) > 1 else SENTENCE_END.split(found[0])
    sentences = list(sentences) if isinstance(sentences, Iterable) else [sentences]
    if not all(isinstance(sentence, str) for sentence in sentences):
        raise InputError("Give the end sentences as a list of four strings.")
    endings = tuple(" ".join(sentence.split()) for sentence in sentences if _words(sentence))
    if len(endings) != 4:
        raise InputError(f"This task takes four end sentences, not {len(endings)}. If in doubt, give them as a list.")
    return Node(State(endings), modules[__name__])


def advance(state: State, thought: str) -> State | None:
    return State(state.endings, (*state.thoughts, thought)) if thought.strip() else None


def show(state: State) -> str:
    return f"{state.endings[0][:15].rstrip()}…"


def passage_of(reply: str) -> str:
    """A reply without its plan: what follows the last "Passage" heading, or all of it if there is none."""
    heading = r"(?im)^[ \t#*]{0,9}(?:the |final )?passage\b[ *]{0,9}(?::[ *]{0,9}|$)"
    return "\n\n".join(lines(re.split(heading, reply)[-1]))


def answer(node: Node) -> str:
    """The passage in the reply that a node came from."""
    return passage_of(node.reply if node.prompt else node.thought)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def _ends_with(text: str, ending: str) -> bool:
    """The ending must begin a word, unless its script puts no spaces between words."""
    spaceless = ending and unicodedata.name(ending[0], "").startswith(("CJK", "HIRAGANA", "KATAKANA", "THAI"))
    return text.endswith(ending) if spaceless else f" {text}".endswith(f" {ending}")


def endings_kept(endings: Sequence[str], passage: str) -> int:
    """How many of the sentences end a paragraph, in their order. Case, quotes and punctuation are ignored."""
    best = [0] * (len(endings) + 1)  # the most kept among the first i sentences
    for paragraph in map(_words, lines(passage)):
        before = best.copy()
        for i, ending in enumerate(endings):
            best[i + 1] = max(best[i], before[i + 1], before[i] + _ends_with(paragraph, _words(ending)))
    return best[-1]


def solved(node: Node) -> Check:
    """Were all four endings kept? That says nothing of how good the passage is."""
    kept = endings_kept(node.state.endings, answer(node))
    return Check(kept == 4, f"{kept} of 4 endings kept")


def _brief(state: State) -> str:
    endings = "\n".join(f'Paragraph {i} ends with: "{ending}"' for i, ending in enumerate(state.endings, 1))
    return f"a coherent story in four short paragraphs, each with its last sentence fixed in advance.\n{endings}"


_RULE = "Give each paragraph two sentences of your own, and then its fixed last sentence, word for word."
_PLAN = "four numbered lines, one for each paragraph, of at most twelve words each"


def io_prompt(state: State) -> str:
    return f"Write {_brief(state)}\n\n{_RULE} Reply with the four paragraphs and nothing else."


def cot_prompt(state: State) -> str:
    return (
        f'Write {_brief(state)}\n\nFirst write "Plan:" and {_PLAN}. '
        f'Then write "Passage:" and the four paragraphs. {_RULE}'
    )


def step_prompt(state: State) -> str:
    """Ask for a plan or, once there is one, for the passage."""
    if not state.thoughts:
        ask = "Do not write the story yet. Invent a character, and say what happens to them"
        return f"Plan {_brief(state)}\n\n{ask} in {_PLAN}."
    plan = "\n".join(state.thoughts)
    return f"Here is a plan for a story.\n{plan}\n\nFollow the plan. {io_prompt(state)}"


def _ballot(states: Sequence[State]) -> str:
    choices = "\n\n".join(f"Choice {i}:\n{state.thoughts[-1]}" for i, state in enumerate(states, 1))
    ask = 'Which choice makes the most coherent story? Reply in one line: "The best choice is" and its number.'
    return f"{choices}\n\n{ask}"


def vote_prompt(states: Sequence[State]) -> str:
    kind = "plans for" if len(states[0].thoughts) == 1 else "drafts of"
    return f"Here are {len(states)} {kind} {_brief(states[0])}\n\n{_ballot(states)}"


def judge_prompt(passage: str) -> str:
    return (
        f"Read this passage.\n\n{passage}\n\nHow coherent is it, from 1 (unrelated sentences) to 10 (one seamless "
        'story)? Reply in one line: "The coherence score is" and a whole number.'
    )


def _so_far(paragraphs: Sequence[str]) -> str:
    return "The story so far:\n{}\n\n".format("\n\n".join(paragraphs)) if paragraphs else ""


def paragraph_prompt(state: State) -> str:
    """Ask for the next paragraph. The state's thoughts are a plan, and then the paragraphs so far."""
    plan, *paragraphs = state.thoughts
    return (
        f"Here is a plan for a story in four short paragraphs.\n{plan}\n\n{_so_far(paragraphs)}"
        f"Write paragraph {len(paragraphs) + 1} and nothing else, in at most 50 words. Give it two short sentences of "
        f'your own, and then end it with this sentence, word for word: "{state.endings[len(paragraphs)]}"'
    )


def paragraph_vote_prompt(states: Sequence[State]) -> str:
    """A ballot of states that differ only in their last paragraph."""
    so_far = _so_far(states[0].thoughts[1:-1])
    return f"{so_far}Here are {len(states)} drafts of a story's next paragraph.\n\n{_ballot(states)}"


def refine_prompt(state: State, passage: str) -> str:
    return (
        f"Here is a draft of {_brief(state)}\n\nDraft:\n{passage}\n\n"
        'If the draft is fully coherent and has all four endings, reply "No change". '
        f'If not, write "Passage:" and four better paragraphs, and nothing else. {_RULE}'
    )
