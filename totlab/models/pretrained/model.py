"""A chat model from the Hugging Face Hub or a folder, behind the usual call."""

import math
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ...errors import InputError, is_list_of
from ..disk_cache import ScoreStore, Store, key_of
from ..prompts import MARK
from ..replies import Reply, Request, Settings, cut_at_stop, without_thinking
from ..sampling import Floats, draws
from ..scores import DECIMALS, Score, ScoringModel
from .download import fingerprint, folder_of
from .memory import release_memory
from .network import device_named, load_network, load_tokenizer, precision, reader_for, torch_threads, uses_graphs
from .pace import Step, with_progress
from .reader import Tokens
from .text import ChatTokenizer, Prompt
from .writing import Sample, only, write

LONG_CALL = 2000  # tokens that may be written, from which a call shows its progress
TOKENIZED_AT_ONCE = 10_000  # texts


class Trace(NamedTuple):
    """What went on inside the model, with one entry for each token of a reply."""

    tokens: list[str]
    log_probabilities: Floats  # at temperature 1. Their sum is the reply's log-probability.
    states: Floats  # the hidden state once the token has been read


class PretrainedModel(ScoringModel):
    """`hf:<id or folder>` computes in float32. `hf-int8:` rounds to bytes, and runs on the CPU."""

    memory = 1.2e9  # bytes of keys and values, for a batch and for what is kept between calls

    def __init__(self, name: str, device: str | None = None) -> None:
        super().__init__(name)
        kind, _, source = name.partition(":")
        int8 = kind == "hf-int8"
        self.device = device_named(device, int8)
        folder = folder_of(source)
        self.tokenizer = load_tokenizer(folder)
        if not self.tokenizer.chat_template:
            raise InputError(f"{source} has no chat template. Choose a chat model; many have Instruct in their names.")
        sample = [len(self.tokenizer) * tenth // 10 for tenth in (1, 2, 3, 4)]
        self._uses_graphs = uses_graphs(folder, int8, self.device)
        with torch_threads(self._uses_graphs) as threads:
            self.network = load_network(folder, int8, self.device, self._uses_graphs, threads)
            self.reader = reader_for(self.network, name, sample, int8, self.memory)
        self.config = self.network.config.get_text_config()
        self.context: int = getattr(self.config, "max_position_embeddings", 10**6)  # tokens in the longest text
        end_tokens = {self.tokenizer.eos_token_id, *np.ravel(self.network.generation_config.eos_token_id).tolist()}
        self._text = ChatTokenizer(self.tokenizer, end_tokens)
        self.layer = self.reader.layer  # whose hidden states `trace` gives
        self._identity = precision(int8), fingerprint(folder)
        self._replies_on_disk = Store(self.notify)
        self._scores_on_disk = ScoreStore(self.notify)
        self._lock = threading.RLock()  # the reader serves one batch at a time

    def count_tokens(self, text: str) -> int:
        return len(self._text.encode(text))

    def prompt_tokens(self, prompt: str) -> int:
        """The length of a prompt within the chat template."""
        return len(self._text.prompt(prompt).tokens)

    def odds(self, prompt: str, temperature: float = 1.0) -> dict[str, float]:
        """The probability of each token coming next, likeliest first. Use `begun` to give part of a reply."""
        rendered = self._prompt(prompt, may_think=False)
        logits = self._logits_after(rendered)
        if rendered.owes_space:
            logits = only(logits, self._text.spaced_tokens)
        chances = (logits / max(temperature, 1e-30)).softmax(0)
        odds: dict[str, float] = defaultdict(float)
        vocabulary = self._text.vocabulary if MARK in prompt else self._text.opening_vocabulary
        for text, chance in zip(vocabulary, chances.tolist()):
            shown = text.removeprefix(" ") if rendered.owes_space else text
            odds[shown] += chance  # parts of characters all decode alike
        return dict(sorted(odds.items(), key=lambda item: -item[1]))

    def probability(self, prompts: Sequence[str], word: str) -> list[float]:
        """For each prompt, the probability that the reply begins with this word. It counts as one token written."""
        if not is_list_of(str, prompts):
            raise InputError("probability takes a list of prompts.")
        chances = [self._probability(prompt, word) for prompt in prompts]
        self._count([[Reply(word, self.prompt_tokens(prompt), 1)] for prompt in prompts])
        return chances

    def trace(self, prompt: str, reply: str) -> Trace:
        """The log-probability of each token of a reply, and the hidden state after it."""
        rendered = self._prompt(prompt, may_think=False)
        tokens = self._text.reply_tokens(rendered, reply)
        if not tokens:
            return Trace([], np.zeros(0), np.zeros((0, self.config.hidden_size)))
        self._require_room("The prompt and its reply have", len(rendered.tokens) + len(tokens))
        with self._reading():
            reading = self.reader.trace(rendered.tokens, tokens)
        texts = self._text.decode_each(tokens)
        log_probabilities = np.array(reading.log_probabilities)
        if rendered.owes_space:  # the space was given, so it is certain, and no part of the reply
            spaced = self._logits_after(rendered).log_softmax(0)[self._text.spaced_tokens]
            log_probabilities[0] -= spaced.logsumexp(0).item()
            texts[0] = texts[0].removeprefix(" ")
        return Trace(texts, log_probabilities, reading.states.numpy())

    def _probability(self, prompt: str, word: str) -> float:
        """With a SentencePiece tokenizer, two tokens can open a reply with the same word."""
        spellings = [word]
        if MARK not in prompt and self._text.adds_space(word):
            spellings.append(f" {word}")
        return sum(math.exp(self.trace(prompt, spelling).log_probabilities.sum()) for spelling in spellings)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Take the reader, and give it the `memory` and `layer` that the user may have set."""
        with self._lock, torch_threads(self._uses_graphs):
            self.reader.memory = self.memory
            self.reader.layer = self.layer
            yield

    def _logits_after(self, prompt: Prompt) -> Tensor:
        with self._reading(), self.reader.rows([prompt.tokens], samples=1, most=0) as rows:
            return rows.logits[0].cpu().double()

    def _require_room(self, subject: str, tokens: int, to_follow: int = 0) -> None:
        if tokens + to_follow > self.context:
            raise InputError(
                f"{subject} {tokens:,} tokens, and {self.name} has room for {self.context:,} in all. Shorten the text."
            )

    def _prompt(self, prompt: str, may_think: bool = True) -> Prompt:
        rendered = self._text.prompt(prompt, may_think)
        if not rendered.tokens:
            raise InputError(f"The prompt is empty, and the chat template of {self.name} adds nothing to it.")
        self._require_room("The prompt has", len(rendered.tokens), to_follow=1)
        return rendered

    def _score(self, texts: list[str]) -> Iterator[tuple[str, Score]]:
        texts = sorted(texts)  # so that texts that begin alike are in the same part
        for first in range(0, len(texts), TOKENIZED_AT_ONCE):
            yield from self._score_part(texts[first : first + TOKENIZED_AT_ONCE])

    def _score_part(self, texts: list[str]) -> Iterator[tuple[str, Score]]:
        """A score is stored by its tokens, and rounded, so that every run that shares a cache gets the same one."""
        encoded = self._text.plain(texts)
        self._require_room("A text has", max(len(tokens) for tokens, _ in encoded))
        keys = [key_of([self._identity, tokens]) for tokens, _ in encoded]
        known = self._scores_on_disk.get(keys)
        missing = {}
        for key, (tokens, _) in zip(keys, encoded):
            if len(tokens) < 2:  # nothing follows the first
                known[key] = 0.0
            elif key not in known:
                missing[key] = tokens
        missing_keys = list(missing)
        with self._reading():
            for batch in self.reader.score(list(missing.values())):
                scores = {missing_keys[place]: round(total, DECIMALS) for place, total in batch.items()}
                self._scores_on_disk.put(scores)
                known.update(scores)
        for text, key, (_, read) in zip(texts, keys, encoded):
            yield text, Score(known[key], read)

    def _generate(self, requests: list[Request], settings: Settings) -> Iterator[tuple[Request, Reply]]:
        prompts = {prompt: self._prompt(prompt) for prompt in {request.prompt for request in requests}}
        keys = {}
        for request in requests:
            keys[request] = key_of([self._identity, prompts[request.prompt], request.sample, settings])
        stored = self._replies_on_disk.get(keys.values())
        missing = []
        for request in requests:
            if keys[request] in stored:
                yield request, stored[keys[request]]
            else:
                missing.append(request)
        with self._reading():
            steps = self._write(missing, prompts, settings)
            if len(missing) * settings.max_tokens >= LONG_CALL:
                steps = with_progress(steps, len(missing), settings.max_tokens)
            for step in steps:
                if step.ended:
                    self._replies_on_disk.put({keys[request]: reply for request, reply in step.ended.items()})
                yield from step.ended.items()

    def _write(self, requests: list[Request], rendered: dict[str, Prompt], settings: Settings) -> Iterator[Step]:
        prompts = [rendered[request.prompt].tokens for request in requests]
        for places in self.reader.batches(prompts, min(settings.max_tokens, self.context)):
            yield from self._write_batch([requests[place] for place in places], rendered, settings)

    def _write_batch(self, requests: list[Request], rendered: dict[str, Prompt], settings: Settings) -> Iterator[Step]:
        release_memory()
        prompts = [rendered[request.prompt] for request in requests]
        samples = []
        for request, prompt in zip(requests, prompts):
            most = min(settings.max_tokens, self.context - len(prompt.tokens))
            numbers = draws(prompt.tokens, settings.seed, request.sample, most)
            samples.append(Sample(prompt.tokens, numbers, self._text.spaced_tokens if prompt.owes_space else None))

        def has_ended(place: int, tokens: Tokens) -> bool:
            if tokens[-1] in self._text.end_tokens:
                return True
            text = self._text.reply(prompts[place], tokens).text if settings.stop else ""
            return any(stop in text for stop in settings.stop)

        going_on = len(samples)
        for length, ended in enumerate(write(self.reader, samples, settings.temperature, has_ended), start=1):
            replies = {}
            for place, tokens in ended.items():
                reply = self._text.reply(prompts[place], tokens, "" if has_ended(place, tokens) else "cut off")
                text = cut_at_stop(reply.text, settings.stop)
                replies[requests[place]] = without_thinking(reply._replace(text=text))
            going_on -= len(ended)
            yield Step(replies, going_on, length)
