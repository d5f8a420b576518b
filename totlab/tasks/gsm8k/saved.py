"""What lesson 16 uses in place of the model and the problems. `scripts/record_gsm8k.py` makes both files."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from ...errors import InputError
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
    table.states = table.states * table.scale + table.centre  # they are stored as bytes
    table.half_states = table.half_states * table.scale + table.centre
    return table


def exchanges_in(recording: RecordedModel) -> list[tuple[str, str]]:
    """Each distinct prompt and reply, in the order of the table's `example_states`."""
    pairs = set()
    for replies in recording.recorded_replies.values():
        for request, reply in replies.items():
            if reply.text:
                pairs.add((request.prompt, reply.text))
    return sorted(pairs)


class RecordedExample(RecordedModel):
    """An ordinary recording of the replies to EXAMPLE, which also has the hidden state at the end of each."""

    def __init__(self) -> None:
        super().__init__(RECORDING)
        with np.load(TABLE) as arrays:
            self.states = dict(zip(exchanges_in(self), arrays["example_states"], strict=True))

    def trace(self, prompt: str, reply: str) -> SimpleNamespace:
        """Its `states` has one row: the mean over the reply's last 8 tokens."""
        if (prompt, reply) not in self.states:
            raise InputError(f"The recording has hidden states only for its own replies. Load {self.model} for others.")
        return SimpleNamespace(states=np.array([self.states[prompt, reply]]))
