"""Chat models. `client` is the model; `dispatch` sends its requests to a `server`, in the server's `dialect`."""

from .client import ChatModel
from .greeting import greet
from .money import PRICES, PRICES_DATE

__all__ = ["PRICES", "PRICES_DATE", "ChatModel", "greet"]
