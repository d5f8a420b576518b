"""Naming the cause and the remedy of a response that holds no reply."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from .answer import dig

CHECK = "Check {}: it usually ends in /v1."
NO_QUOTA = r"^402|insufficient_quota|credit balance"
NO_MODEL = r"model.{0,200}(not.found|not exist)|(unknown|invalid|no such|not a valid) model|pinned to"
FILTERED = r"content.(filter|policy|management policy)|prohibited.content|(was|been) flagged|data_inspection_failed"
ACCOUNT = r"account|organi[sz]ation|subscription|project|resource|access|\bkey"
BARRED = (
    rf"^403.*({ACCOUNT}|suspen|banned)|({ACCOUNT}).{{0,60}}(suspended|deactivated|terminated)"  # whatever the reason
)
OTHER_NAME = r"(unsupported|unknown|unrecognized)[^.]{0,30}max_tokens|max_tokens\W+is not supported|use \W?max_comp"
OVERLOADED = r"overload|capacity|busy|unavailable|try again|rate.?limit"
FAULTS = [  # a pattern for the status and the server's words, the kind of fault, and advice. The first match holds.
    (NO_QUOTA, "fatal", "No quota or credit is left. Add some, or use the pocket model."),
    (r"^429.*perday", "fatal", "Today's quota is used up. Run again tomorrow, or use the pocket model."),
    (NO_MODEL, "fatal", "Unknown model. Check its name against the server's list."),
    (rf"^(408|429|5)|^2.. (?!web page|unreadable).*({OVERLOADED})", "busy", ""),
    (r"^(?!403)... web page", "fatal", f"That address gives HTML, not a chat API. {CHECK}"),
    (r"unexpected endpoint", "fatal", f"The address lacks /v1, or has too much after it. {CHECK}"),
    (r"^401|^(?!403).*api.key|^403.*(not authenticated|(invalid|missing|no).api.key)", "key", ""),
    (BARRED, "fatal", "The server forbids this request."),
    (FILTERED, "refused", ""),
    (r"output limit was reached", "cut off", ""),
    (r"^403", "fatal", "The server forbids this request."),
    (r"^40[45]", "fatal", f"No chat API or no such model is there. {CHECK}"),
    (r"^2.. unreadable", "fatal", f"The answer is not a chat reply. {CHECK}"),
    (r"^2", "fatal", "The server reports an error."),
    (rf"{OTHER_NAME}|expected one of", "rejected", ""),
    (r"max_(completion_)?tokens|context.(length|size|window)", "fatal", "The server cannot take this token limit "
        "with this prompt. Lower max_tokens or model.thinking_tokens, or give the server a longer context."),
    (r"", "rejected", ""),
]  # fmt: skip
SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}


class Fault(NamedTuple):
    """A request that brought no reply. Its kind says what to do next.

    "rejected": change a parameter. "busy": try again. "limited": try again for a minute.
    "refused", "cut off": go on, with empty replies that have that flaw. "fatal", "key": stop.
    """

    kind: str
    message: str
    billed: tuple[int, int] | None = None  # (0, 0) if the model cannot have begun
    wait: float | None = None  # the seconds that the server asked for


def wait_in(header: str, text: str) -> float | None:
    """Retry-After, or else the longest wait in the body: "retryDelay": "36s", "try again in 1m2.5s"."""
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    part = r"(\d{1,9}(?:\.\d+)?) ?(ms|h|m|s)"
    waits = []
    for span in re.finditer(rf"(?:retry_?delay|(?:retry|try again) (?:in|after))\W{{1,9}}((?:{part})+)", text.lower()):
        waits.append(sum(float(number) * SECONDS[unit] for number, unit in re.findall(part, span[1])))
    return max(waits, default=None)


def words_in(text: str, body: Any, error: Any) -> str:
    """What the server said, in a web page or in JSON. OpenRouter passes on its provider's words in the metadata."""
    if text.lstrip().startswith("<"):
        return "web page: " + re.sub(r"(?s)<(style|script).*?</\1>|<[^<>]*>", " ", text[:20_000])
    words = dig(error or body, "message") or error or f"unreadable: {text}"
    return " ".join(str(part) for part in (words, dig(error, "metadata", "raw"), dig(error, "param")) if part)


def fault_in(response: Any, body: Any, address: str, address_name: str, redact: Callable[[str], str]) -> Fault:
    error = dig(body, "choices", 0, "error") or dig(body, "error") or dig(body, 0, "error") or dig(body, "detail")
    said = " ".join(redact(words_in(response.text, body, error)).split())[:500]
    status = response.status_code
    code = str(dig(error, "code"))
    if status < 300 and re.fullmatch(r"[45]\d\d", code):  # an error that came with status 200
        status = int(code)
    clues = f"{status} {said} {code} {dig(error, 'type')} {dig(error, 'details')}".lower()
    kind, advice = next((kind, advice) for pattern, kind, advice in FAULTS if re.search(pattern, clues))
    message = said if kind == "rejected" else f"{advice.format(address_name)} {address} answered {status}: {said}"
    retry_after = response.headers.get("retry-after", "")
    if kind == "busy" and status == 429 and not retry_after:
        kind = "limited"
    may_have_begun = response.status_code < 300 or status in (408, 502, 504, 524)
    billed = None if may_have_begun else (0, 0)
    return Fault(kind, message.strip(), billed, wait_in(retry_after, response.text))
