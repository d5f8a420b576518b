"""A first word with a chat model, from a running kernel."""

import getpass
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...errors import InputError
from .client import ChatModel
from .server import KeyNeeded


def greet(make: Callable[..., ChatModel]) -> Callable[[], ChatModel]:
    """Send one request, asking for a key if the server wants one. Returns a maker of models that have that key."""
    try:
        say_hello(make())
    except KeyNeeded:
        key = ""
        with suppress(EOFError, NotImplementedError):  # nobody is there to ask
            key = getpass.getpass("API key (it is not shown, and not saved): ").strip()
        if not key:
            raise
        make = partial(make, api_key=key)
        say_hello(make())
    return make


def say_hello(model: ChatModel) -> None:
    model.after_new_replies = lambda: None  # a greeting is no part of a recording
    [[reply]] = model(["Say hello in one word."], seed=time.time_ns())  # a new seed, so that no cache answers
    name = model.answered_by or model.server.model
    thought = model.usage.thinking_tokens
    was_refused = "refused" in model.usage.flaws
    if reply.strip() and not was_refused:
        thinking = f", after {thought:,} tokens of thinking" if thought else ""
        print(f"Connected to {model.server.address}. {name} answered {reply[:60]!r}{thinking}.")
    elif thought and not was_refused:  # the model works, and a notice has said how to give it room
        print(f"{name} at {model.server.address} thought for {thought:,} tokens, and gave no answer.")
    else:
        flaws = ", ".join(model.usage.flaws) or "empty"
        advice = "Check the model's id, and that your account may use it."
        raise InputError(f"{name} at {model.server.address} gave no reply to a greeting ({flaws}). {advice}")
