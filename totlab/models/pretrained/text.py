"""From prompts to tokens, and from tokens to replies."""

import re
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from ...thinking import OPENING
from ..prompts import MARK
from ..replies import Reply, without_thinking
from ..scores import Beginning

TODAY = date(2026, 1, 1)  # for a template that inserts the date: a seed must give the same samples on any day
CONTEXT = 4  # tokens decoded before others, since some tokenizers drop a space at the start of what they decode


class Prompt(NamedTuple):
    """A prompt as the network reads it."""

    text: str
    tokens: list[int]
    owes_space: bool  # it ended in a space, which is left for the first token of the reply to bring
    thinking_mark: str  # such as <think>, if the template has opened the thinking


class ChatTokenizer:
    def __init__(self, tokenizer: Any, end_tokens: set[int]) -> None:
        self.tokenizer = tokenizer
        self.template = with_fixed_date(tokenizer.get_chat_template())
        self.end_tokens = end_tokens
        added = tokenizer.added_tokens_decoder
        self.special = {token: added[token].content for token in added if added[token].special}

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(encodable(text), add_special_tokens=False, verbose=False)

    def decode(self, tokens: list[int], after: list[int]) -> str:
        """What these tokens add to the text of those before them."""
        before = after[-CONTEXT:]
        lead, whole = self.tokenizer.decode([before, before + tokens], clean_up_tokenization_spaces=False)
        return whole[len(lead) :]

    def decode_each(self, tokens: list[int]) -> list[str]:
        """Each token's text, as it is within a line."""
        before = self.encode("a")
        lead, *texts = self.tokenizer.decode(
            [before] + [[*before, token] for token in tokens], clean_up_tokenization_spaces=False
        )
        return [text[len(lead) :] for text in texts]

    @cached_property
    def vocabulary(self) -> list[str]:
        return self.decode_each(list(range(len(self.tokenizer))))

    @cached_property
    def opening_vocabulary(self) -> list[str]:
        """Each token's text at the start of a reply, where a SentencePiece tokenizer drops its space."""
        tokens = [[token] for token in range(len(self.tokenizer))]
        return self.tokenizer.decode(tokens, clean_up_tokenization_spaces=False)

    @cached_property
    def spaced_tokens(self) -> list[int]:
        """The tokens that begin with a space."""
        return [token for token, text in enumerate(self.vocabulary) if text.startswith(" ")]

    def prompt(self, prompt: str, may_think: bool = True) -> Prompt:
        """Put a prompt in the chat template. Thinking that the template opens is closed, if the reply comes next."""
        question, _, start = prompt.partition(MARK)
        text = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": question}],
            add_generation_prompt=True,
            tokenize=False,
            enable_thinking=False,
            chat_template=self.template,
        )
        mark = opening_at_end(text)
        if mark and (start or not may_think):
            text += f"{mark[0]}/{mark[1:]}\n\n"  # as <think> becomes </think>
            mark = ""
        # A word's token includes the space before it, so a space that is a token by itself derails the model.
        owes_space = start.endswith(" ") and bool(self.spaced_tokens)
        text += start.removesuffix(" ") if owes_space else start
        return Prompt(text, self.encode(text), owes_space, mark)

    def reply_tokens(self, prompt: Prompt, reply: str) -> list[int]:
        """The tokens of a reply, as they are after its prompt. Encoded alone, it may gain a space at its start."""
        if prompt.owes_space and reply:
            reply = f" {reply}"
        for lead in (prompt.text, "\n", "0"):  # the first whose last token does not merge with the reply's first
            before = self.encode(lead)
            whole = self.encode(lead + reply)
            if whole[: len(before)] == before:
                return whole[len(before) :]
        return self.encode(reply)

    def adds_space(self, word: str) -> bool:
        """Is this word, at the start of a text, given the tokens that it has after a space?"""
        return self.decode(self.encode(word), after=self.encode("a")) == f" {word}"

    def reply(self, prompt: Prompt, tokens: list[int], flaw: str = "") -> Reply:
        """What was written, with its thinking apart. Special tokens go last, since some mark the thinking."""
        written = tokens[:-1] if tokens[-1] in self.end_tokens else tokens
        text = self.decode(written, after=prompt.tokens)
        if prompt.owes_space:
            text = text.removeprefix(" ")
        reply = without_thinking(Reply(prompt.thinking_mark + text, len(prompt.tokens), len(tokens), flaw))
        for token in self.special.keys() & written:
            special = self.special[token]
            reply = reply._replace(text=reply.text.replace(special, ""), thinking=reply.thinking.replace(special, ""))
        return reply

    def plain(self, texts: list[str]) -> list[tuple[list[int], Beginning]]:
        """Each plain text's tokens, with any start token of the tokenizer's, and the text of all but the last."""
        encoded = self.tokenizer([encodable(text) for text in texts], return_offsets_mapping=True, verbose=False)
        found = []
        for text, tokens, spans in zip(texts, encoded["input_ids"], encoded["offset_mapping"]):
            pieces = []
            start = 0
            for _, end in spans[:-1]:
                pieces.append(text[start:end])
                start = max(start, end)
            found.append((tokens, tuple(pieces)))
        return found


def with_fixed_date(template: str) -> str:
    """Each call such as strftime_now("%Y") becomes its text for TODAY."""
    call = r"""strftime_now\(\s*(["'])(?P<format>.*?)\1\s*\)"""
    return re.sub(call, lambda found: repr(TODAY.strftime(found["format"])), template)


def encodable(text: str) -> str:
    """Half of a surrogate pair, which a tokenizer cannot take, becomes a question mark."""
    return text.encode(errors="replace").decode()


def opening_at_end(text: str) -> str:
    """The mark that opens the thinking, if a text ends in one."""
    text = text.rstrip()
    for mark in OPENING.finditer(text):
        if mark.end() == len(text):
            return mark.group()
    return ""
