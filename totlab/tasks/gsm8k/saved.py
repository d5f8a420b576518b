"""What lesson 16 uses in place of the model and the problems. `scripts/record_gsm8k.py` makes both files."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from ...models import RecordedModel

TABLE = Path(__file__).with_name("samples.npz")
RECORDING = Path(__file__).with_name("example.json")
EXAMPLE = (
    "A baker makes 7 trays of 12 buns. She keeps 9 buns for her family, and packs the rest in bags of 5. "
    "She sells all but 2 of the bags for $4 each. How many dollars does she earn?"
)


def load_table() -> SimpleNamespace:
    """Arrays with a row for each held-out problem; docs/pretrained-model.md lists them. They hold no text of GSM8K."""
    with np.load(TABLE) as arrays:
        table = SimpleNamespace(**arrays)
    for name in ("states", "half_states"):  # stored as bytes
        setattr(table, name, getattr(table, name) * table.scale + table.centre)
    return table


class RecordedExample(RecordedModel):
    """The model's replies to EXAMPLE, with the hidden state at the end of each."""

    def __init__(self) -> None:
        super().__init__(RECORDING)
        pairs = set()
        for replies in self.recorded_replies.values():
            pairs |= {(request.prompt, reply.text) for request, reply in replies.items() if reply.text}
        with np.load(TABLE) as arrays:
            self._states = dict(zip(sorted(pairs), arrays["example_states"], strict=True))

    def trace(self, prompt: str, reply: str) -> SimpleNamespace:
        return SimpleNamespace(states=self._states[prompt, reply][None])

    def _missing(self, *_: object) -> str:
        return "this reply, since it has only the baker, as the lesson asks it"

    def _advice(self) -> str:
        return "Anything else needs the live model: see docs/setup.md."
