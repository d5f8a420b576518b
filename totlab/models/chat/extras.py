"""What a user adds to every request: a system prompt, and fields of their own."""

import json
from typing import Any, NamedTuple

from ...errors import InputError

# Fields that totlab sets, or that would let a reply pass its token limit, and so the cap.
RESERVED = {"model", "messages", "stream", "temperature", "seed", "n", "n_cmpl", "best_of"}
RESERVED |= {"max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens", "n_predict"}


class Extras(NamedTuple):
    system: str
    fields: dict[str, Any]

    @property
    def text(self) -> str:
        """All of it, for the cache's key and the cap's worst case. It is "" if there is nothing."""
        return json.dumps(self, sort_keys=True) if self.system or self.fields else ""


def read_extras(system: object, extra_body: object) -> Extras:
    """A checked copy, which later changes to the user's dict do not reach."""
    if not isinstance(system, str):
        raise InputError(f"system must be a string, not a {type(system).__name__}.")
    try:
        fields = json.loads(json.dumps(extra_body, allow_nan=False))
    except (TypeError, ValueError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError('extra_body must be a dict that JSON can hold, such as {"top_p": 0.9}.')
    if reserved := sorted(RESERVED & fields.keys()):
        raise InputError(
            f"extra_body may not set {', '.join(reserved)}, since the cache and the cap depend on each call's own "
            "settings. Write model(prompts, n=3, temperature=1.0, max_tokens=100, seed=1), or use system=."
        )
    return Extras(system, fields)
