"""Attention over a tree. The tokens of a pass lie in one row, and each attends to its own beginning alone.

`transformers` lets a network be given its attention as a function, and passes `tree=` on to that from the call.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from .kept import Token

NAME = "totlab_tree"
WASTE = 1500  # pairs of tokens that cost about as much as one more call of the kernel


class Group(NamedTuple):
    """Neighbours in a pass, which attend in one call to all their beginnings, through a mask."""

    tokens: slice
    slots: Tensor
    mask: Tensor  # a row for each token and a column for each slot: 0 if it may attend, and else minus infinity


class KeysAndValues:
    """For each attention layer, a key and a value in every slot. A slot takes memory only once it is written."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.layers: dict[nn.Module, tuple[Tensor, Tensor]] = {}
        self.windows: set[int | None] = set()  # how far back the layers have said that they attend; None is all the way

    def write(self, layer: nn.Module, slots: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        if layer not in self.layers:
            all_keys = keys.new_empty(self.capacity, *keys.shape[1:])
            all_values = values.new_empty(self.capacity, *values.shape[1:])
            self.layers[layer] = all_keys, all_values
        all_keys, all_values = self.layers[layer]
        all_keys.index_copy_(0, slots, keys)
        all_values.index_copy_(0, slots, values)
        return all_keys, all_values

    def bytes_per_token(self) -> int:
        return sum(keys[0].nbytes + values[0].nbytes for keys, values in self.layers.values())


class Pass:
    """The tokens that the network reads together."""

    def __init__(self, tokens: list[Token], store: KeysAndValues, device: torch.device) -> None:
        self.store = store
        self.device = device
        self.slots = torch.tensor([token.slot for token in tokens], device=device)
        self._paths = [[earlier.slot for earlier in token.path()] for token in tokens]
        self._groups: dict[tuple[int | None, int], list[Group]] = {}

    def groups(self, window: int | None, repeats: int) -> list[Group]:
        """Each token sees the last `window` of its beginning. Its row of the mask comes `repeats` times."""
        if (window, repeats) not in self._groups:
            paths = [path[:window] for path in self._paths]
            self._groups[window, repeats] = [self._group(paths, tokens, repeats) for tokens in neighbours(paths)]
        return self._groups[window, repeats]

    def _group(self, paths: list[list[int]], tokens: slice, repeats: int) -> Group:
        members = paths[tokens]
        slots, columns = np.unique(np.concatenate(members), return_inverse=True)
        rows = np.repeat(np.arange(len(members)), [len(path) for path in members])
        mask = np.full((len(members), len(slots)), -np.inf, np.float32)
        mask[rows, columns] = 0
        repeated = np.tile(mask, (repeats, 1))
        return Group(tokens, torch.from_numpy(slots).to(self.device), torch.from_numpy(repeated).to(self.device))


def neighbours(paths: list[list[int]]) -> Iterator[slice]:
    """Split a pass wherever a group would mask so many pairs of tokens that a new group is cheaper."""
    first = 0
    slots: set[int] = set()
    needed_pairs = 0
    for place, path in enumerate(paths):
        shared = len(slots.intersection(path))  # a new group would have to gather these again
        slots.update(path)
        needed_pairs += len(path)
        masked_pairs = (place - first + 1) * len(slots) - needed_pairs
        if masked_pairs > WASTE + 3 * shared:
            yield slice(first, place)
            first = place
            slots = set(path)
            needed_pairs = len(path)
    yield slice(first, len(paths))


def attend(
    layer: nn.Module,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: None,
    *,
    tree: Pass,
    scaling: float | None = None,
    sliding_window: int | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    """Queries, keys and values come as (1, heads, tokens, width), and the result is (1, tokens, heads, width)."""
    if mask is not None or others.get("softcap") or others.get("s_aux") is not None:
        raise NotImplementedError("this design's attention has a mask, a cap or sinks of its own")
    all_keys, all_values = tree.store.write(layer, tree.slots, keys[0].transpose(0, 1), values[0].transpose(0, 1))
    tree.store.windows.add(sliding_window)
    _, heads, _, width = queries.shape
    key_heads = keys.shape[1]
    results = []
    for group in tree.groups(sliding_window, heads // key_heads):
        stacked = queries[:, :, group.tokens].reshape(1, key_heads, -1, width)  # the heads that share keys, as one
        seen_keys = all_keys.index_select(0, group.slots).transpose(0, 1)
        seen_values = all_values.index_select(0, group.slots).transpose(0, 1)
        result = scaled_dot_product_attention(stacked, seen_keys[None], seen_values[None], group.mask, scale=scaling)
        results.append(result.reshape(1, heads, -1, result.shape[-1]).transpose(1, 2))
    return torch.cat(results, dim=1), None


AttentionInterface.register(NAME, attend)
