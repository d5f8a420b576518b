"""The explorer of lesson 15: a sentence's words are shuffled, and a beam puts them back."""

from collections.abc import Callable, Mapping
from functools import partial

from ...errors import InputError
from ...models import Model
from ...models.recording import RecordedModel
from ...tasks import word_order
from ...tasks.word_order.beam import BREADTH, Judge
from ...tree import Node
from .explorer import Viewer

WIDEST_LIVE = 64


def explore_words(
    method: Callable[..., Node | None], evaluators: Mapping[str, Judge], model: Model, sentence: str, breadth: int = 1
) -> Viewer:
    """A widget that runs `method(model, root, breadth=..., evaluator=...)`.

    With a live model, any sentence can be typed. A recording has a menu of its sentences, and breadths up to 16.
    """

    def refresh(sentence: str, breadth: int, evaluator: str) -> None:
        if not sentence.strip():
            return viewer.show("Type a sentence, and press Enter.")
        search = partial(method, breadth=breadth, evaluator=evaluators[evaluator])
        viewer.run(search, model, word_order.start(sentence))

    if isinstance(model, RecordedModel):
        specs = {"sentence": recorded_sentences(sentence), "breadth": (breadth, 1, BREADTH)}
    else:
        specs = {"sentence": sentence, "breadth": (breadth, 1, WIDEST_LIVE)}
    viewer = Viewer(specs | {"evaluator": list(evaluators)})
    viewer.controls["sentence"].layout.width = "32em"
    viewer.watch(refresh)
    return viewer


def recorded_sentences(first: str) -> list[str]:
    sentences = word_order.held_out_puzzles()
    if first not in sentences:
        raise InputError("A new sentence needs the live model: see docs/setup.md. Or use one of held_out_puzzles().")
    sentences.remove(first)
    return [first, *sentences]
