"""A budget of tokens for one run of a method."""

from collections.abc import Sequence
from typing import Any

from .function import as_model
from .usage import metered


class Budget:
    """Call it as you would the model. `left` is the budget less the tokens read and written so far."""

    def __init__(self, model: Any, tokens: float) -> None:
        self.model = as_model(model)
        self.left = tokens

    def __call__(self, prompts: Sequence[str], **settings: Any) -> list[list[str]]:
        with metered() as calls:
            replies = self.model(prompts, **settings)
        spent = sum(call.tokens for call in calls)
        self.left -= max(spent, 1)  # so that a loop ends even in a dry run, where nothing is charged
        return replies
