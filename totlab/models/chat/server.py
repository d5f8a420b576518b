"""One chat request through the official client. No retries, since each attempt must fit under the cap."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from ...errors import InputError, is_list_of
from ...support.commands import how_to_set
from ..replies import Reply
from ..usage import rough_tokens
from .answer import Answer, answer_in
from .extras import Extras
from .faults import Fault, fault_in
from .redaction import Secrets

OPENAI = "https://api.openai.com/v1"


class KeyNeeded(InputError):
    """The server wants a key, or another one."""


def read_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """The messages show no value, since it may be a secret."""
    if not isinstance(headers, Mapping) or not is_list_of(str, [*headers, *headers.values()]):
        raise InputError('headers must be a dict of strings, such as {"X-Team": "search"}.')
    for name, value in headers.items():
        if not re.fullmatch(r"(?a)[\w.-]+", name) or not re.fullmatch(r"[ -~]*", value.strip()):
            raise InputError("A header's name or value holds a character that no header has. Copy it again.")
    return {name.title(): value.strip() for name, value in headers.items()}


class Server:
    """Where requests go, and with which key. The environment's credentials go only to the environment's server."""

    def __init__(
        self, model: str, base_url: str | None, api_key: str | None, headers: Mapping[str, str], client: Any
    ) -> None:
        import openai

        self.model = model
        self.patience = 5  # seconds of silence before we say what we are waiting for; it grows each time
        self.address_name = "the address"
        self._headers: dict[str, Any] = read_headers(headers)
        if client is None:
            client = self._new_client(base_url, api_key)
        elif isinstance(client, openai.OpenAI) and not base_url and not api_key:
            self._key_fault = Fault("fatal", "The server refused the key of your client.")
            self.address = address_of(str(client.base_url))
            client = client.with_options(max_retries=0)
        else:
            raise InputError("client must be an openai.OpenAI or AzureOpenAI. It has its own address and key.")
        self.secrets = Secrets(client, self._headers)
        self._create = client.chat.completions.with_raw_response.create  # raw: the client lets HTML and errors through

    def _new_client(self, base_url: str | None, api_key: str | None) -> Any:
        import openai

        if base_url:
            remedy = "Pass api_key= with an address given in code"
        else:
            remedy = "Set OPENAI_API_KEY before you start"
            api_key = api_key or os.environ.get("OPENAI_API_KEY")
        remedy += ", or use totlab.models.connect, which asks for the key."
        url = (base_url or os.environ.get("OPENAI_BASE_URL", "")).strip() or OPENAI
        if not base_url and url != OPENAI:
            self.address_name = "OPENAI_BASE_URL"
        if not re.fullmatch(r"(?i)https?://([^\s/]*@)?([\w.-]+|\[[\w:.]+\])(:\d{1,5})?([/?][!-~]*)?", url):
            raise InputError(f"An address must look like http://localhost:11434/v1. Check {self.address_name}.")
        self.address = address_of(url)
        key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError("The API key holds a space or a character that no key has. Copy it again.")
        if not key and not self._headers and self.address == OPENAI:
            raise KeyNeeded(f"No API key. {remedy} For a server of your own, set OPENAI_BASE_URL.")
        problem = "The API key was refused: copy it again." if key else "No API key, and this server wants one."
        if self._headers:
            problem = "The server refused the API key or the headers."
        self._key_fault = Fault("key", f"{problem} {remedy}")
        client = openai.OpenAI(base_url=url, api_key=key or "none", max_retries=0)  # it insists on a key
        if base_url:
            custom = re.findall(r"(?m)^\s*([^:\n]*?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
            omitted = dict.fromkeys([*custom, "OpenAI-Organization", "OpenAI-Project"], openai.omit)
            self._headers = omitted | {"Authorization": f"Bearer {client.api_key}"} | self._headers
        return client

    def ask(
        self, prompt: str, extras: Extras, parameters: dict[str, Any], limit: int, timeout: float
    ) -> Answer | Fault:
        import openai

        messages = [{"role": "user", "content": prompt}]
        if extras.system:
            messages.insert(0, {"role": "system", "content": extras.system})
        request = {"model": self.model, "messages": messages, "extra_body": parameters | extras.fields}
        try:
            response = self._create(**request, extra_headers=self._headers, timeout=timeout).http_response
        except openai.APIStatusError as error:
            response = error.response
        except openai.APITimeoutError:
            return self.timed_out(timeout)
        except openai.APIConnectionError as error:
            self.secrets.note(error.request)
            cause = self.secrets.out_of_message(str(error.__cause__))[:100]
            if type(error.__cause__).__name__ != "ConnectError":
                return Fault("busy", f"The connection to {self.address} broke ({cause}).")
            advice = f"Is the server running, and is {self.address_name} right?"
            return Fault("fatal", f"Cannot connect to {self.address} ({cause}). {advice}", (0, 0))
        return self._read(response, extras.system + prompt, parameters.get("n", 1), limit)

    def _read(self, response: Any, prompt: str, n: int, limit: int) -> Answer | Fault:
        first = response.history[0] if response.history else response  # before any redirect
        self.secrets.note(first.request)
        try:
            body = json.loads(response.content)
        except (ValueError, RecursionError):
            body = None
        answer = answer_in(body, prompt, limit, self.secrets.out_of_reply)
        if answer and response.status_code < 300:
            return answer
        fault = fault_in(response, body, self.address, self.address_name, self.secrets.out_of_message)
        if fault.kind in ("refused", "cut off"):
            thought = limit if fault.kind == "cut off" else 0
            reply = Reply("", rough_tokens(prompt), thought, fault.kind, thinking_tokens=thought)
            return Answer([reply] * n, refusal="" if thought else fault.message)
        if fault.kind == "key":
            return fault._replace(kind=self._key_fault.kind, message=f"{self._key_fault.message} {fault.message}")
        return fault

    def timed_out(self, timeout: float) -> Fault:
        advice = how_to_set("timeout", max(600, round(4 * timeout)))
        return Fault(
            "fatal", f"Timed out: no reply from {self.address} in {timeout:g} s. If it is only slow, {advice}."
        )


def address_of(url: str) -> str:
    """A URL with no user, password or query, which may be shown and stored."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
