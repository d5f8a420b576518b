"""Which parameters a server takes. We send the usual ones, and learn from its complaints."""

import re
from collections.abc import Callable, Collection
from typing import Any

from ..replies import Settings
from .answer import Answer

SWITCHES = ("reasoning_effort", "chat_template_kwargs", "thinking")  # the ways to set thinking; the last is DeepSeek's
MENTIONS = {  # how a complaint names each parameter
    "n": r"(?<![\\\w])n\b|n_cmpl|candidate",
    "temperature": r"temperature",
    "seed": r"seed",
    "max_tokens": r"max_(completion_)?tokens",
    "reasoning_effort": r"reasoning.?effort",
    "chat_template_kwargs": r"chat_template|enable_thinking",
    "thinking": r"\bthinking(?! \w)",
}
CHANGES = {"n": "each sample is now a request of its own", "max_tokens": "it gets max_completion_tokens"}


class Dialect:
    """What a server takes at one setting of thinking. It may reject one effort, and take another."""

    def __init__(self, thinking: str, notify: Callable[[str, bool], None]) -> None:
        self.thinking = thinking
        self.notify = notify
        self.rejected: set[str] = set()
        self.greedy = False  # whether the server must be told to sample

    def parameters(self, settings: Settings, keys: list[str], left_out: Collection[str]) -> dict[str, Any]:
        # Ollama honours only the older name for the limit, and some OpenAI models only the newer.
        limit = "max_completion_tokens" if "max_tokens" in self.rejected else "max_tokens"
        parameters: dict[str, Any] = {limit: settings.max_tokens, "temperature": settings.temperature}
        if len(keys) > 1:  # n goes with no seed, which could make the samples all alike
            parameters["n"] = len(keys)
        else:
            parameters["seed"] = int(keys[0][:7], 16)
        if self.greedy and settings.temperature:
            parameters["generation_config"] = '{"do_sample": true}'
        if self.thinking:  # every way at once, because a server may silently ignore those that it does not know
            parameters["reasoning_effort"] = {"off": "none", "on": "medium"}.get(self.thinking, self.thinking)
            parameters["chat_template_kwargs"] = {"enable_thinking": self.thinking != "off"}
            parameters["thinking"] = {"type": "disabled" if self.thinking == "off" else "enabled"}
        return {name: value for name, value in parameters.items() if name not in {*self.rejected, *left_out}}

    def accepts(self, answer: Answer, parameters: dict[str, Any], model: str) -> bool:
        """Learn what the server ignored. `transformers serve` is known by the revision that it adds to the name."""
        if len(answer.replies) < parameters.get("n", 1):
            self.rejected.add("n")
            self.notify(f"The server ignores n, so {CHANGES['n']}.", True)
        lacks_switch = parameters.get("temperature") and "generation_config" not in parameters
        if answer.model == f"{model}@main" and lacks_switch:
            self.greedy = True
            self.notify("The server ignores a temperature unless told to sample, so now it is told.", True)
            return False
        return True

    def reject(self, names: list[str], complaint: str) -> None:
        self.rejected.update(names)
        change = CHANGES.get(names[0], "that is left out")
        if names[0] in SWITCHES and self.rejected.issuperset(SWITCHES):
            change = "this setting of thinking has no effect"
        self.notify(f"The server rejects {' and '.join(names)}, so {change}. It said: {complaint}", True)


def named_in(complaint: str, parameters: Collection[str], fields: Collection[str]) -> str | None:
    """The first parameter, or field of the user's, that a complaint names. It may go on to list those that it takes."""
    patterns = {name: MENTIONS[name] for name in parameters if name in MENTIONS}
    patterns |= {name: rf"\b{re.escape(name)}\b" for name in fields}
    places = {}
    for name, pattern in patterns.items():
        if mention := re.search(pattern, complaint, re.IGNORECASE):
            places[mention.start()] = name
    return places[min(places)] if places else None


def suspects_in(parameters: Collection[str]) -> list[list[str]]:
    """What to leave out, in turn, when a complaint names nothing: n, then all switches but one, then all of them."""
    switches = [name for name in SWITCHES if name in parameters]
    groups = [["n"]] if "n" in parameters else []
    for kept in [*switches, None]:
        groups.append([name for name in switches if name != kept])
    return [group for group in groups if group]
