"""One chat request through the official client. No retries, since each attempt must fit under the cap."""

import json
import os
import re
from typing import Any
from urllib.parse import urlsplit

from ...errors import InputError
from ..replies import Reply
from ..usage import rough_tokens
from .answer import Answer, answer_in
from .faults import Fault, fault_in

OPENAI = "https://api.openai.com/v1"
PLACEHOLDER = r".{,7}|[A-Za-z][a-z-]{,14}|[A-Z]{,15}|\d{,15}"  # a key such as "anything", which a reply may well say


class KeyNeeded(InputError):
    """The server wants a key, or another one."""


class Server:
    """Where requests go, and with which key. The environment's credentials go only to the environment's server."""

    def __init__(self, model: str, base_url: str | None, api_key: str | None) -> None:
        import openai

        url = (base_url or os.environ.get("OPENAI_BASE_URL", "")).strip() or OPENAI
        self.model = model
        self.address_name = "the address" if base_url or url == OPENAI else "OPENAI_BASE_URL"
        if not api_key and not base_url:
            api_key = os.environ.get("OPENAI_API_KEY")
        self._key = (api_key or "").strip()
        remedy = "Pass api_key= with an address given in code" if base_url else "Set OPENAI_API_KEY before you start"
        self.key_remedy = f"{remedy}, or use totlab.models.connect, which asks for the key."
        if not re.fullmatch(r"(?i)https?://([^\s/]*@)?([\w.-]+|\[[\w:.]+\])(:\d{1,5})?([/?][!-~]*)?", url):
            raise InputError(f"An address must look like http://localhost:11434/v1. Check {self.address_name}.")
        parts = urlsplit(url)
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"  # no secrets
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError("The API key holds a space or a character that no key has. Copy it again.")
        if not self._key and self.address == OPENAI:
            raise KeyNeeded(f"No API key. {self.key_remedy} For a server of your own, set OPENAI_BASE_URL.")
        client = openai.OpenAI(base_url=url, api_key=self._key or "none", max_retries=0)  # it insists on a key
        self.patience = 5  # seconds of silence before we say what we are waiting for; it grows each time
        self._headers: dict[str, Any] = {}
        if base_url:
            custom = re.findall(r"(?m)^\s*([^:\n]*?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
            self._headers = dict.fromkeys([*custom, "OpenAI-Organization", "OpenAI-Project"], openai.omit)
            self._headers["Authorization"] = f"Bearer {client.api_key}"
        self._create = client.chat.completions.with_raw_response.create  # raw: the client lets HTML and errors through

    def redact(self, error: str) -> str:
        return error.replace(self._key, "[key]") if len(self._key) >= 8 else error

    def clean(self, reply: str) -> str:
        reply = reply if re.fullmatch(PLACEHOLDER, self._key) else self.redact(reply)
        return reply.encode("utf-8", "replace").decode()

    def ask(self, prompt: str, parameters: dict[str, Any], limit: int, timeout: float) -> Answer | Fault:
        import openai

        request: dict[str, Any] = {"model": self.model, "messages": [{"role": "user", "content": prompt}]}
        try:
            raw = self._create(**request, extra_body=parameters, extra_headers=self._headers, timeout=timeout)
            response = raw.http_response
        except openai.APIStatusError as error:
            response = error.response
        except openai.APITimeoutError:
            return self.timed_out(timeout)
        except openai.APIConnectionError as error:
            cause = self.redact(str(error.__cause__))[:100]
            if type(error.__cause__).__name__ != "ConnectError":
                return Fault("busy", f"The connection to {self.address} broke ({cause}).")
            advice = f"Is the server running, and is {self.address_name} right?"
            return Fault("fatal", f"Cannot connect to {self.address} ({cause}). {advice}", (0, 0))
        try:
            body = json.loads(response.content)
        except (ValueError, RecursionError):
            body = None
        answer = answer_in(body, prompt, limit, self.clean)
        if answer and response.status_code < 300:
            return answer
        fault = fault_in(response, body, self.address, self.address_name, self.redact)
        if fault.kind in ("refused", "cut off"):
            thought = limit if fault.kind == "cut off" else 0
            reply = Reply("", rough_tokens(prompt), thought, fault.kind, thinking_tokens=thought)
            return Answer([reply] * parameters.get("n", 1), refusal="" if thought else fault.message)
        if fault.kind != "key":
            return fault
        problem = "The API key was refused: copy it again." if self._key else "No API key, and this server wants one."
        return fault._replace(message=f"{problem} {self.key_remedy} {fault.message}")

    def timed_out(self, timeout: float) -> Fault:
        advice = "If it is only slow, raise TOTLAB_TIMEOUT or lower TOTLAB_CONCURRENCY."
        return Fault("fatal", f"Timed out: no reply from {self.address} in {timeout:g} s. {advice}")
