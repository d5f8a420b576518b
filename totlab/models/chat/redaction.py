"""Keeping keys out of messages, replies and so out of files, even when a server repeats them."""

import re
from typing import Any

ORDINARY_HEADER = r"(?i)accept.*|content-.*|connection|host|user-agent|x-stainless-.*"
SECRET_FIELD = r'(?i)"[^"]*(?:key|token|secret|password|auth)[^"]*": ?"([^"]+)"'  # in JSON
KEY_LIKE = r"\b(sk-|eyJ)[\w*.-]+"  # an OpenAI key, even partly masked, or a JSON web token
PLACEHOLDER = r"[A-Za-z][a-z-]{,14}|[A-Z]{,15}|\d{,15}"  # a key such as "anything", which a reply may well say


class Secrets:
    """They are read anew after each request, since a user's client may fetch a new token at any time."""

    def __init__(self, client: Any, headers: dict[str, Any]) -> None:
        self._client = client
        self._headers = headers
        self._known: set[str] = set()

    def note(self, request: Any) -> None:
        """In its errors, openai 3 takes the key out of the request, so what we gave it is read too."""
        headers = [*request.headers.items(), *self._client.default_headers.items(), *self._headers.items()]
        values = [value for name, value in headers if value and not re.fullmatch(ORDINARY_HEADER, name)]
        values.append(self._client.api_key or "")
        values += request.url.params.values()
        values += re.findall(SECRET_FIELD, request.content.decode())
        words = re.findall(r"[^\s,;=]+", " ".join(values))  # "Bearer KEY", "session=KEY; path=/"
        self._known.update(secret for secret in values + words if len(secret) >= 8 and " " not in secret)

    def out_of_message(self, message: str) -> str:
        return re.sub(KEY_LIKE, "[key]", blanked(message, list(self._known)))

    def out_of_reply(self, reply: str) -> str:
        """Also replaces any half of a surrogate pair, which no file could hold."""
        secrets = [secret for secret in list(self._known) if not re.fullmatch(PLACEHOLDER, secret)]
        return blanked(reply, secrets).encode("utf-8", "replace").decode()


def blanked(text: str, secrets: list[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):  # one may be a part of another
        text = text.replace(secret, "[key]")
    return text
