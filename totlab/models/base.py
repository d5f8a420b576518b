"""What every model shares: the call, its seeds and stops, a cache of samples, and a count of tokens."""

import hashlib
import math
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Real

from ..errors import InputError, is_list_of, require_count, wrong_shape
from ..thinking import is_cut_off, thinking_of
from .batching import PendingCall, wait_for
from .replies import Reply, Request, Settings, cut_at_stop, stops_of, without_thinking
from .usage import Price, Usage, charge, rough_tokens, stand_in_here

COUNTING = threading.Lock()


class Model:
    """Call it with a list of prompts; it returns a list of n replies for each.

    For a model of your own, make a subclass that has `write`, and perhaps `count_tokens`.
    """

    remote = True  # replies cost time or money, so the lessons run their small experiments
    paid = False  # a request that has failed must not be sent again unasked

    def __init__(self, name: str = "") -> None:
        self.name = name or type(self).__name__
        self.usage = Usage()
        self.price: tuple[float, float] | None = None  # dollars for a million prompt and completion tokens
        self.notices: list[str] = []  # everything that the model has had to tell its user
        self.known_replies: dict[Settings, dict[Request, Reply]] = {}  # the cache in memory
        self.after_new_replies: Callable[[], None] = self._mention_no_recording  # a recording replaces this

    def write(self, prompts: list[str], seeds: list[int], temperature: float, max_tokens: int) -> list[str]:
        """One reply for each prompt, sampled with the seed beside it. A prompt comes once for each of its samples."""
        raise InputError(f"The model {self.name} needs a method write(prompts, seeds, temperature, max_tokens).")

    def count_tokens(self, text: str) -> int:
        """By default a guess from the length. With a true count, a reply of max_tokens is known to be cut off."""
        return rough_tokens(text)

    def __call__(
        self,
        prompts: Sequence[str],
        n: int = 1,
        *,
        temperature: float = 0.7,
        max_tokens: int = 512,
        stop: str | Iterable[str] | None = None,
        seed: int = 0,
    ) -> list[list[str]]:
        """The same arguments give the same replies however they are batched, and n=3 is a prefix of n=9."""
        require_initialised(self)
        if not is_list_of(str, prompts):
            raise InputError("A model takes a list of strings: write model([prompt]) for a single prompt.")
        require_count("The number of samples", n)
        require_count("max_tokens", max_tokens)
        if not (isinstance(temperature, Real) and 0 <= float(temperature) < math.inf):
            raise InputError(f"temperature must be a number of 0 or more, not {temperature!r}.")
        settings = Settings(float(temperature), int(max_tokens), stops_of(stop), seed)
        if stand_in := stand_in_here():  # this is a dry run, for an estimate
            return stand_in(self, prompts, n, settings)
        self._admit(len(set(prompts)) * n, settings)
        rows = [[Request(prompt, i) for i in range(n)] for prompt in prompts]
        replies = self._replies_to(rows, settings)
        self._count(replies)
        return [[reply.as_text() for reply in row] for row in replies]

    def log_probability(self, texts: Sequence[str]) -> list[float]:
        """How likely each plain text is. Only some models can say: see `scores.py`."""
        raise InputError(f"{self.name} has no log_probability. Use an hf: or hf-int8: model, or a recording of one.")

    def uncached_replies(self, requests: list[Request], settings: Settings) -> list[Reply]:
        """Replies for a dry run, which are not kept in memory, counted or recorded."""
        replies = dict(self._generate(requests, settings))
        return [replies[request] for request in requests]

    def _admit(self, samples: int, settings: Settings) -> None:
        """A model with a cap refuses here a call that is far beyond it."""

    def _replies_to(self, rows: list[list[Request]], settings: Settings) -> list[list[Reply]]:
        """Take each reply from the cache, once any that it lacks have been fetched."""
        cache = self.known_replies.setdefault(settings, {})
        missing = [request for row in rows for request in row if request not in cache]
        if missing:
            failure = wait_for(PendingCall(self._fetch, settings, missing))
            if failure and self.paid:
                raise failure
            self._fetch(missing, settings)  # after a batch, this has work only if the batch failed
        return [[take(cache, request) for request in row] for row in rows]

    def _fetch(self, requests: list[Request], settings: Settings) -> None:
        cache = self.known_replies[settings]
        missing = [request for request in dict.fromkeys(requests) if request not in cache]
        if not missing:
            return
        try:
            cache.update(self._generate(missing, settings))
        except KeyboardInterrupt as interrupt:  # IPython's hook: a notebook shows this line, not a traceback
            vars(interrupt)["_render_traceback_"] = lambda: [f"Interrupted while waiting for {self.name}."]
            raise
        finally:
            self.after_new_replies()

    def _mention_no_recording(self) -> None:
        if os.environ.get("TOTLAB_RECORD"):
            which = "what load_model() gives, and chat models and subclasses of Model that load_model(name) gives"
            self.notify(f"TOTLAB_RECORD will not record {self.name}. It records {which}.", once=True)

    def _generate(self, requests: list[Request], settings: Settings) -> Iterator[tuple[Request, Reply]]:
        """Yield each request with its reply, in any order. The models that come with totlab replace this."""
        prompts = [request.prompt for request in requests]
        seeds = [seed_for(request, settings) for request in requests]
        texts = self.write(prompts, seeds, settings.temperature, settings.max_tokens)
        if not is_list_of(str, texts) or len(texts) != len(requests):
            raise wrong_shape(f"{self.name}.write", texts, f"a list of {len(requests)} strings, one for each prompt")
        counts_truly = type(self).count_tokens is not Model.count_tokens
        for request, whole in zip(requests, texts):
            reply = self._read(request.prompt, whole, settings.stop)
            if counts_truly and reply.completion_tokens >= settings.max_tokens:
                reply = reply._replace(flaw="cut off")
            yield request, reply

    def _read(self, prompt: str, whole: str, stops: tuple[str, ...]) -> Reply:
        """A reply from plain text, with its thinking apart, cut at the first stop, and counted."""
        flaw = "cut off" if is_cut_off(whole) else ""  # the text may have come from another model
        reply = Reply(str(whole), self.count_tokens(prompt), 0, flaw, thinking=thinking_of(whole))
        reply = without_thinking(reply)
        text = cut_at_stop(reply.text, stops)
        thought = self.count_tokens(reply.thinking) if reply.thinking else 0
        uncut = len(text) == len(reply.text)  # nothing was cut, so the tags and any blanked text count too
        written = self.count_tokens(whole) if uncut else thought + self.count_tokens(text)
        return reply._replace(text=text, completion_tokens=written, thinking_tokens=thought)

    def _count(self, rows: list[list[Reply]]) -> None:
        """Charge for a call. A prompt counts once for all its samples."""
        usage = Usage()
        for row in rows:
            if row:
                usage.prompt_tokens += row[0].prompt_tokens
            for reply in row:
                usage.completion_tokens += reply.completion_tokens
                usage.thinking_tokens += reply.thinking_tokens
                usage.fresh_tokens += reply.completion_tokens if reply.fresh else 0
                usage.cached_replies += reply.from_disk
                if reply.flaw:
                    usage.flaws[reply.flaw] += 1
        usage.dollars = self.cost(usage.prompt_tokens, usage.completion_tokens)
        with COUNTING:
            self.usage += usage
        charge(usage)

    def cost(self, prompt_tokens: float, completion_tokens: float) -> float | None:
        """Dollars, or None if the model is paid for and its price is unknown."""
        if self.price:
            return Price(*self.price).of(prompt_tokens, completion_tokens)
        return None if self.paid else 0.0

    def describe_cap(self, expected: Usage) -> str:
        """A sentence on the model's spending cap, given what a run is expected to use; "" if it has no cap."""
        return ""

    def notify(self, message: str, once: bool = False) -> None:
        """Tell the user something, on stderr and in `notices`."""
        if once and message in self.notices:
            return
        self.notices.append(message)
        print(f"totlab: {message}", file=sys.stderr, flush=True)

    def __repr__(self) -> str:
        return f"<model {getattr(self, 'name', type(self).__name__)}>"


def require_initialised(model: Model) -> None:
    if not hasattr(model, "known_replies"):
        raise InputError(
            f"{type(model).__name__} is a subclass of Model, so its __init__ must call super().__init__()."
        )


def seed_for(request: Request, settings: Settings) -> int:
    digest = hashlib.sha256(repr((settings.seed, *request)).encode()).hexdigest()
    return int(digest[:7], 16)


def take(cache: dict[Request, Reply], request: Request) -> Reply:
    """A reply from the cache. It is fresh only the first time."""
    reply = cache[request]
    if reply.fresh:
        cache[request] = reply._replace(fresh=False)
    return reply
