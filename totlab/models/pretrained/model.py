"""A chat model from the Hugging Face Hub or a folder, behind the usual call."""

import ctypes
import hashlib
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from tqdm import tqdm
from transformers import AutoModelForCausalLM, AutoTokenizer, logging

from ...errors import InputError, is_list_of
from ...support.progress import progress
from ..base import Model
from ..disk_cache import Store, key_of
from ..prompts import MARK
from ..replies import Reply, Request, Settings, cut_at_stop, without_thinking
from ..sampling import draws
from ..usage import Usage, charge
from . import REVISIONS
from .decoding import Batch, Trace, decode
from .linear import Int8, Packed, replace_linear_layers

Encoded = dict[str, list[int]]  # each prompt's tokens
LONG_CALL = 2000  # tokens that may be written, from which a call shows its progress
TRACED_TOKENS = 50_000  # the latest tokens written keep their traces, which then need no second pass


def from_pretrained(kind: Any, source: str, **options: Any) -> Any:
    """Load from the disk if it is all there, and else download. Code in the model's repository is never run."""
    options |= {"revision": REVISIONS.get(source, "main"), "trust_remote_code": False}
    with suppress(Exception):
        return kind.from_pretrained(source, local_files_only=True, **options)
    try:
        if not Path(source).is_dir():  # this fails at once, where the download would try again for a minute
            get_hf_file_metadata(hf_hub_url(source, "config.json", revision=options["revision"]))
        return kind.from_pretrained(source, **options)
    except Exception as error:  # four libraries may raise it, each with classes of its own
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(
            f"Cannot load {source}. Check the id on huggingface.co and your connection, or name a folder that has a "
            f"model in safetensors, with no code of its own. ({cause})"
        ) from None


def release_memory() -> None:
    """Linux's C library keeps freed memory, and batches of many sizes would pile up gigabytes of it."""
    with suppress(AttributeError, OSError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)


class PretrainedModel(Model):
    """`hf:<id or folder>` computes in float32, on a GPU if there is one. `hf-int8:` rounds to bytes, on the CPU."""

    memory = 1.2e9  # bytes of keys and values in one batch

    def __init__(self, name: str) -> None:
        super().__init__(name)
        prefix, _, source = name.partition(":")
        int8, x86 = prefix == "hf-int8", torch.backends.mkl.is_available()
        if int8 and not (x86 and hasattr(torch.ops.quantized, "linear_prepack")):
            raise InputError(f"hf-int8: needs an x86 processor and PyTorch's quantized kernels. Use hf:{source}.")
        folder = Path(source).expanduser()
        source = str(folder.resolve()) if source and folder.is_dir() else source
        logging.disable_progress_bar()  # the download of the weights has its own
        self.tokenizer = from_pretrained(AutoTokenizer, source)
        if not self.tokenizer.chat_template:
            raise InputError(f"{source} has no chat template. Choose a chat model; many have Instruct in their names.")
        options = {"dtype": torch.float32, "use_safetensors": True, "tqdm_class": tqdm}
        self.network = from_pretrained(AutoModelForCausalLM, source, **options)
        sample = torch.cat([weights.detach().flatten()[::101] for weights in self.network.parameters()])
        self._identity = name, self.tokenizer.chat_template, hashlib.sha256(sample.numpy().tobytes()).hexdigest()
        if not int8 and (gpu := torch.accelerator.current_accelerator(check_available=True)):
            self.network.to(gpu)
        elif x86:
            replace_linear_layers(self.network, Int8 if int8 else Packed)
        self.config = self.network.config.get_text_config()
        self.layer = 2 * self.config.num_hidden_layers // 3  # whose hidden states `trace` gives
        self._end_tokens = {self.tokenizer.eos_token_id, *np.ravel(self.network.generation_config.eos_token_id)}
        self._store = Store(self.notify)
        self._traces: dict[tuple[int, str, str], Trace] = {}

    def count_tokens(self, text: str) -> int:
        return len(self._tokens(text))

    @torch.inference_mode()
    def odds(self, prompt: str, temperature: float = 1.0) -> dict[str, float]:
        """The probability of each token coming next, likeliest first. Use `begun` to give part of a reply."""
        logits = Batch(self.network, self.layer, [self._encode(prompt)], 1, 0).logits[0, -1].cpu().double()
        chances, tokens = (logits / max(temperature, 1e-30)).softmax(0).sort(descending=True)
        odds: dict[str, float] = {}
        for text, chance in zip(self._texts(tokens.tolist()), chances.tolist()):
            odds[text] = odds.get(text, 0) + chance  # parts of characters all decode alike
        return dict(sorted(odds.items(), key=lambda item: -item[1]))

    def probability(self, prompts: Sequence[str], word: str) -> list[float]:
        """For each prompt, the probability that the reply begins with this word. It counts as one token written."""
        if not is_list_of(str, prompts):
            raise InputError("probability takes a list of prompts.")
        chances = [math.exp(self.trace(prompt, word).log_probabilities.sum()) for prompt in prompts]
        usage = Usage(sum(len(self._encode(prompt)) for prompt in prompts), len(prompts), len(prompts))
        self.usage += usage
        charge(usage)
        return chances

    @torch.inference_mode()
    def trace(self, prompt: str, reply: str) -> Trace:
        """The log-probability of each token of a reply, and the hidden state after it."""
        if known := self._traces.get((self.layer, prompt, reply)):
            return known
        if not (tokens := self._tokens(reply)):
            return Trace([], np.zeros(0), np.zeros((0, self.config.hidden_size)))
        batch = Batch(self.network, self.layer, [self._encode(prompt, len(tokens))], 1, len(tokens))
        first = batch.logits[0]
        batch.read([tokens], last=len(tokens))
        scores = torch.cat([first, batch.logits[0, :-1]]).log_softmax(1)[range(len(tokens)), tokens]
        return Trace(self._texts(tokens), scores.cpu().numpy(), batch.states[0].numpy())

    def _tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False, verbose=False)

    def _texts(self, tokens: list[int]) -> list[str]:
        return self.tokenizer.decode([[token] for token in tokens]) if tokens else []

    def _room(self, prompt: list[int]) -> int:
        return getattr(self.config, "max_position_embeddings", 10**6) - len(prompt)

    def _encode(self, prompt: str, to_follow: int = 1) -> list[int]:
        question, _, start = prompt.partition(MARK)
        chat = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": question}], add_generation_prompt=True, tokenize=False, enable_thinking=False
        )
        tokens = self._tokens(chat + start)
        if self._room(tokens) < to_follow:
            raise InputError(
                f"The prompt has {len(tokens):,} tokens, and {self.name} has room for {self._room([]):,} with the "
                "reply. Shorten it."
            )
        return tokens

    def _generate(self, requests: list[Request], settings: Settings) -> Iterator[tuple[Request, Reply]]:
        keys = {request: key_of([self._identity, request, settings]) for request in requests}
        stored = self._store.get(list(keys.values()))
        yield from ((request, stored[key]) for request, key in keys.items() if key in stored)
        missing = [request for request in requests if keys[request] not in stored]
        encoded = {prompt: self._encode(prompt) for prompt in {request.prompt for request in missing}}
        missing.sort(key=lambda request: (len(encoded[request.prompt]), request))
        batches = self._batches(missing, encoded, settings.max_tokens)
        written: Iterator[Any] = chain.from_iterable(self._write(batch, encoded, settings) for batch in batches)
        if len(missing) * settings.max_tokens >= LONG_CALL:
            written = progress(written, "Replies", len(missing))
        for request, reply in written:
            self._store.put({keys[request]: reply})
            yield request, reply

    def _batches(self, requests: list[Request], encoded: Encoded, most: int) -> Iterator[list[Request]]:
        """Split requests, shortest first, so that each batch's keys and values fit in `memory`."""
        heads = self.config.num_attention_heads
        width = getattr(self.config, "head_dim", None) or self.config.hidden_size // heads
        per_token = 8 * self.config.num_hidden_layers * getattr(self.config, "num_key_value_heads", heads) * width
        batch: list[Request] = []
        for request in requests:
            size = (len(batch) + 1) * (len(encoded[request.prompt]) + most) * per_token
            if batch and (size > self.memory or len(batch) == 192):
                yield batch
                batch = []
            batch.append(request)
        if batch:
            yield batch

    def _write(self, requests: list[Request], encoded: Encoded, settings: Settings) -> Iterator[tuple[Request, Reply]]:
        release_memory()
        prompts = [encoded[request.prompt] for request in requests]
        limits = [min(settings.max_tokens, self._room(prompt)) for prompt in prompts]
        noise = np.array([draws(p, settings.seed, r.sample, max(limits)) for p, r in zip(prompts, requests)])

        def reply_of(place: int, tokens: list[int]) -> Reply:
            before = prompts[place][-4:]  # some tokenizers drop a space at the start of what they decode
            lead, text = self.tokenizer.decode([before, before + tokens], skip_special_tokens=True)
            return without_thinking(Reply(text[len(lead) :], len(prompts[place]), len(tokens)))

        def finished(place: int, tokens: list[int]) -> bool:
            text = reply_of(place, tokens).text if settings.stop else ""
            return tokens[-1] in self._end_tokens or any(stop in text for stop in settings.stop)

        def ends(place: int, tokens: list[int]) -> bool:
            return len(tokens) == limits[place] or finished(place, tokens)

        rows = decode(self.network, self.layer, prompts, noise, settings.temperature, ends)
        for place, tokens, scores, states in rows:
            reply = reply_of(place, tokens)
            flaw = "" if finished(place, tokens) else "cut off"
            reply = without_thinking(reply._replace(text=cut_at_stop(reply.text, settings.stop), flaw=flaw))
            trace = Trace(self._texts(tokens[:-1]), np.array(scores[:-1]), np.array(states))
            if reply.text and "".join(trace.tokens) == reply.text:  # a limit or a stop may leave them unequal
                self._traces[self.layer, requests[place].prompt, reply.text] = trace
            while sum(len(trace.tokens) for trace in self._traces.values()) > TRACED_TOKENS:
                del self._traces[next(iter(self._traces))]
            yield requests[place], reply
