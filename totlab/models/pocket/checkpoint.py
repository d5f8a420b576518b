"""A pocket model in a file.

A checkpoint is a safetensors file of finite float32 or float16 weights. The head may cover only the first tokens of
the vocabulary. The metadata key `totlab` holds JSON:

- `version`: 2. Format 1 has no `limits`, and is read with limits of 128.
- `shape`, `vocabulary`: the network's sizes, and its tokens.
- `tokenizer`: written as 2, and ignored.
- `queries`: patterns, one of which a query must match.
- `limits`: the most tokens in a `query` and in a `reply`.
- `seed`, `step`, `steps`: those of its training.
- `curve`, which is optional: the last run's loss or reward at each step.
"""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import safe_open
from safetensors.numpy import save

from ...errors import InputError
from ...support.files import write_whole

VERSION = 2


class Checkpoint(NamedTuple):
    card: dict[str, Any]  # the description: shape, vocabulary, queries, limits and so on
    weights: dict[str, Any]


def read_checkpoint(path: str | os.PathLike[str]) -> Checkpoint:
    with safe_open(path, "numpy") as file:
        if "totlab" not in (file.metadata() or {}):
            raise InputError(f"{path} is not a totlab checkpoint: it is a safetensors file of some other model.")
        card = json.loads(file.metadata()["totlab"])
        if card["version"] not in range(1, VERSION + 1):
            raise InputError(f"{path} has checkpoint format {card['version']}; this totlab reads 1 to {VERSION}.")
        if card["version"] == 1:
            card["limits"] = {"query": 128, "reply": 128}
        return Checkpoint(card, {name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118


def write_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    card = checkpoint.card | {"version": VERSION, "tokenizer": 2}
    write_whole(path, save(checkpoint.weights, {"totlab": json.dumps(card)}))
