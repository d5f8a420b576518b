"""A first word with a chat model, from a running kernel."""

import getpass
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from .client import ChatModel
from .server import KeyNeeded


def greet(make: Callable[..., ChatModel], may_ask: bool = True) -> Callable[[], ChatModel]:
    """Send one request, asking for a key if the server wants one. Returns a maker of models that have that key."""
    try:
        model = make()
        model.after_new_replies = lambda *_: None  # a greeting is no part of a recording
        [[reply]] = model(["Say hello in one word."], seed=time.time_ns())  # a new seed, so that no cache answers
    except KeyNeeded:
        with suppress(EOFError, NotImplementedError):  # nobody is there to ask
            if may_ask and (key := getpass.getpass("API key (it is not shown, and not saved): ").strip()):
                return greet(partial(make, api_key=key), may_ask=False)
        raise
    name = model.answered_by or model.name.removeprefix("openai:")
    thinking = f", after {model.usage.thinking_tokens:,} tokens of thinking" if model.usage.thinking_tokens else ""
    print(f"Connected to {model._server.address}. {name} answered {reply[:60]!r}{thinking}.")
    return make
