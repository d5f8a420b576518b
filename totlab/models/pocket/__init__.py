"""The pocket models, which come with the course. Read `tokenizer.py` and `transformer.py`; `model.py` joins them."""

from .model import PocketModel

__all__ = ["PocketModel"]
