"""A plain function in the place of a model."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..errors import InputError, is_list_of, name_of, wrong_shape
from .base import Model, require_initialised
from .replies import Settings, stops_of
from .usage import Usage, metered, stand_in_here


class FunctionModel(Model):
    """Passes each call on as it is, and counts its tokens unless the function called a model that has."""

    def __init__(self, function: Callable[..., Any]) -> None:
        inner = function.func if isinstance(function, partial) else function
        super().__init__(getattr(function, "name", None) or getattr(inner, "name", None) or name_of(function))
        self.function = function
        self.remote = getattr(inner, "remote", True)

    def __call__(self, prompts: Sequence[str], *arguments: Any, **settings: Any) -> list[list[str]]:
        if stand_in_here():
            return self._rehearse(prompts, *arguments, **settings)
        with metered() as calls:
            rows = self._ask(prompts, *arguments, **settings)
        stops = stops_of(settings.get("stop"))
        replies = []
        for prompt, row in zip(prompts, rows):
            replies.append([self._read(prompt, text, stops) for text in row])
        if calls:
            self.usage += sum(calls, Usage())
        else:
            self.after_new_replies()
            self._count(replies)
        return [[reply.as_text() for reply in row] for row in replies]

    def _ask(self, prompts: Sequence[str], *arguments: Any, **settings: Any) -> list[list[str]]:
        try:
            rows = self.function(prompts, *arguments, **settings)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:  # from within the function, not from its call
                raise
            raise InputError(f"The model {self.name} should take (prompts, n=1, **settings): {error}.") from None
        is_one_each = is_list_of(Sequence, rows) and len(rows) == len(prompts)
        if not is_one_each or not all(is_list_of(str, row) for row in rows):
            raise wrong_shape(f"The model {self.name}", rows, "a list of n replies for each prompt, each a string")
        return rows

    def _rehearse(self, prompts: Sequence[str], n: int = 1, **settings: Any) -> list[list[str]]:
        """In a dry run, the function is called only if it is known to be free."""
        if not self.remote:
            return self.function(prompts, n, **settings)
        usual = {name: value for name, value in settings.items() if name in Settings._fields}
        return super().__call__(prompts, n, **usual)

    def log_probability(self, texts: Sequence[str]) -> list[float]:
        inner = self.function.func if isinstance(self.function, partial) else self.function
        own = getattr(inner, "log_probability", super().log_probability)
        return own(texts)

    def __getattr__(self, name: str) -> Any:
        """Whatever else the function has, such as `probability`."""
        return getattr(vars(self).get("function"), name)


def as_model(model: Any) -> Any:
    """A function becomes a model. Anything else, such as None for a search that needs no model, stays as it is."""
    if isinstance(model, Model):
        require_initialised(model)
        return model
    return FunctionModel(model) if callable(model) else model
