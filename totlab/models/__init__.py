"""Language models: text in, text out, always a list at a time.

`base.py` is the call that they all share. The back ends are `pocket/`, `chat/` and `pretrained/`, and each is imported
only when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .base import Model
from .budget import Budget
from .loading import connect, load_model
from .prompts import begun
from .recording import RecordedModel, save_recording
from .usage import Price, Usage

if TYPE_CHECKING:
    from .chat import PRICES, PRICES_DATE, ChatModel
    from .pocket import PocketModel
    from .serving import serve

__all__ = [
    "PRICES", "PRICES_DATE", "Budget", "ChatModel", "Model", "PocketModel", "Price", "RecordedModel", "Usage",
    "begun", "connect", "load_model", "save_recording", "serve",
]  # fmt: skip

BACK_END_OF = {
    "PRICES": ".chat",
    "PRICES_DATE": ".chat",
    "ChatModel": ".chat",
    "PocketModel": ".pocket",
    "serve": ".serving",
}


def __getattr__(name: str) -> Any:
    if name not in BACK_END_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(BACK_END_OF[name], __name__), name)
