"""Any chat model behind an OpenAI-style API: concurrent, capped, and cached on disk."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...errors import InputError, require_count
from ...support.commands import how_to_set
from ..disk_cache import Store, key_of
from ..prompts import query_of
from ..replies import Reply, Request, Settings, cut_at_stop, is_void, without_thinking
from .answer import Answer
from .dialect import Dialect
from .dispatch import RequestQueue
from .extras import read_extras
from .money import CappedModel, read_price, setting
from .server import OPENAI, Server

THINKING_ROOM = {  # each value of `thinking`, and the tokens that it adds to a limit
    "": 0, "off": 0, "on": 4000,
    "minimal": 1000, "low": 2000, "medium": 4000, "high": 8000, "xhigh": 16_000, "max": 32_000,
}  # fmt: skip
THINKING_WORDS = {"none": "off", "false": "off", "no": "off", "0": "off", "true": "on", "yes": "on", "1": "on"}


def own_answer(reply: str, prompt: str) -> str:
    """A reply up to where it runs on into another example: the query's labels again, with values of its own."""
    query = query_of(prompt)
    if "\n" in query and len(query) <= 1000:
        lines = [line.partition(": ") for line in query.splitlines()]
        form = "\n".join(re.escape(label) + (": .+" if value else "") for label, _, value in lines)
        for example in re.finditer(f"\n\n{form}", reply):
            if re.findall(r"\w+", example[0]) != re.findall(r"\w+", query):
                return reply[: example.start()]
    return reply


def trimmed(reply: Reply, prompt: str, stops: tuple[str, ...]) -> Reply:
    """Cut a reply at its first stop. Then it had ended before the token limit could cut it off."""
    whole = reply.text.lstrip()
    text = cut_at_stop(own_answer(whole, prompt), stops)
    if text == whole:
        return reply._replace(text=text.rstrip())
    return reply._replace(text=text, flaw=reply.flaw.replace("cut off", ""))


def is_usable(reply: Reply) -> bool:
    return reply.flaw != "aborted" and not is_void(without_thinking(reply))


class ChatModel(CappedModel):
    """A model on OpenAI, Ollama, llama.cpp, vLLM or the like. See docs/chat-models.md.

    A keyword from `concurrency` to `thinking_tokens` that is left out comes from the environment, as TOTLAB_CONCURRENCY
    and so on. Those, `system` and `extra_body` are attributes too.
    """

    def __init__(
        self,
        name: str,
        base_url: str | None = None,
        api_key: str | None = None,
        *,
        concurrency: int | None = None,
        timeout: float | None = None,
        cap_tokens: float | None = None,
        cap_dollars: float | None = None,
        price: tuple[float, float] | None = None,
        thinking: str | bool | None = None,
        thinking_tokens: int | None = None,
        system: str | None = None,
        extra_body: dict[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        client: Any = None,
    ) -> None:
        name = name.removeprefix("openai:").strip()
        if not name:
            raise InputError("Name the model after the colon, as in openai:<model id>.")
        super().__init__(f"openai:{name}", cap_tokens, cap_dollars)
        self.concurrency = int(min(setting("concurrency", concurrency, 8), 1000))
        require_count("concurrency", self.concurrency)
        self.timeout = setting("timeout", timeout, 120)
        self.thinking = thinking
        self.thinking_tokens = thinking_tokens
        self.system = system or ""
        self.extra_body = extra_body or {}
        self.server = Server(name, base_url, api_key, headers or {}, client)
        self.price = read_price(price, name if self.server.address == OPENAI else "")
        self.answered_by = ""  # the name that the server gave with its last reply
        self._store = Store(self.notify)
        self._source = f"{name} at {self.server.address}"
        self._dialects = {thinking: Dialect(thinking, self.notify) for thinking in THINKING_ROOM}
        self._style: object = None
        self._take_up_settings()

    @property
    def thinking(self) -> str:
        """One of "off", "on" or an effort such as "low"; "" leaves it to the server."""
        return self._thinking

    @thinking.setter
    def thinking(self, value: str | bool | None) -> None:
        if value is None:
            value = os.environ.get("TOTLAB_THINKING", "")
        word = str(value).strip().lower()
        if word not in THINKING_ROOM | THINKING_WORDS:
            choices = ", ".join(filter(None, THINKING_ROOM))
            raise InputError(f"thinking (TOTLAB_THINKING) must be one of {choices}, not {word!r}.")
        self._thinking = THINKING_WORDS.get(word, word)

    @property
    def thinking_tokens(self) -> int:
        """What is added to every token limit. Unless it is set, it follows `thinking`."""
        return THINKING_ROOM[self.thinking] if self._thinking_tokens is None else self._thinking_tokens

    @thinking_tokens.setter
    def thinking_tokens(self, value: int | None) -> None:
        is_set = value is not None or os.environ.get("TOTLAB_THINKING_TOKENS", "").strip()
        self._thinking_tokens = int(min(setting("thinking_tokens", value, 0), 1e9)) if is_set else None

    def _take_up_settings(self) -> None:
        """After a change, the replies in memory belong to the old settings. The cache on disk keeps each apart."""
        self._extras = read_extras(self.system or "", self.extra_body or {})
        style = (self.thinking, self.thinking_tokens, self._extras)
        if style != self._style:
            self._style = style
            for replies in self.known_replies.values():
                replies.clear()

    def _key(self, request: Request, settings: Settings) -> str:
        """What a stored reply depends on. Stop strings are applied afterwards, and at temperature 0 samples agree."""
        facts = [self.server.address, self.name, request.prompt, float(settings.temperature), settings.max_tokens]
        if settings.temperature:
            facts += [settings.seed, request.sample]
        if self.thinking:
            facts.append(self.thinking)
        if self._extras.text:
            facts.append(self._extras.text)
        return key_of(facts)

    def _admit(self, samples: int, settings: Settings) -> None:
        """A sample that no cache has takes a token at the very least."""
        require_count("concurrency", self.concurrency)
        self._take_up_settings()
        if settings.temperature and self.cap_passed_by(0, samples):
            [[stored]] = self._store.run("SELECT count(*) FROM replies", [[]])
            fewest = samples - stored - len(self.known_replies.get(settings, {}))
            if fewest > 0:
                self.require_room(0, fewest)

    def _generate(self, requests: list[Request], settings: Settings) -> Iterator[tuple[Request, Reply]]:
        settings = settings._replace(max_tokens=settings.max_tokens + self.thinking_tokens)
        keys = {request: self._key(request, settings) for request in requests}
        queue = RequestQueue(self, self.server, self._dialects[self.thinking], settings, self._extras, self._keep)
        for _ in range(2):  # a new reply may show that what we found in the cache is another model's
            replies = self._store.get(keys.values(), self._store.author(self._source))
            queue.fetch({key: request.prompt for request, key in keys.items() if key not in replies})
        replies |= queue.replies
        for request, key in keys.items():
            reply = replies[key]
            replies[key] = reply._replace(fresh=False)  # samples may share a key, and only the first is fresh
            reply = without_thinking(reply._replace(flaw=reply.flaw.replace("aborted", "cut off")))
            self._remark_on(reply)
            yield request, trimmed(reply, request.prompt, settings.stop)

    def _keep(self, keys: list[str], answer: Answer) -> dict[str, Reply]:
        """Store the usable replies. One that got there first, from an interrupted call or another kernel, wins."""
        author = self._store.author(self._source, answer.model)
        self.answered_by = answer.model or self.answered_by
        if answer.refusal and "was refused" not in str(self.notices):
            self.notify(f"A prompt was refused, so its replies are empty. {answer.refusal}")
        replies = dict(zip(keys, answer.replies))
        self._store.put({key: reply for key, reply in replies.items() if is_usable(reply)}, author)
        for key, stored in self._store.get(replies, author).items():
            replies[key] = stored._replace(fresh=True, from_disk=False)
        return replies

    def _remark_on(self, reply: Reply) -> None:
        if reply.from_disk:
            self.notify("From here on, some replies are old ones, from the cache on disk.", once=True)
        if reply.from_disk and is_void(reply):
            advice = f"To ask again, change the seed or delete {self._store.path}."
            self.notify(f"An earlier totlab cached an empty or refused reply, which is replayed. {advice}", once=True)
        elif self.thinking == "off" and reply.thinking_tokens:
            advice = f"To give it room, {how_to_set('thinking', 'low')}."
            self.notify(f"The model still thinks, though thinking is off. {advice}", once=True)
        elif reply.flaw == "cut off" and not reply.text.strip():
            advice = f"Either {how_to_set('thinking', 'off')}, or {how_to_set('thinking_tokens', 4000)}."
            self.notify(f"A reply was cut off before it said anything, perhaps while thinking. {advice}", once=True)
