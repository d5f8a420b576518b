"""One step of training: predict, measure the loss, and move the weights to lessen it."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from ..errors import InputError
from ..models.pocket.checkpoint import Checkpoint
from ..models.pocket.tokenizer import Tokenizer
from .examples import Group, Position, pack, weigh
from .network import Network
from .optimiser import Optimiser


class Trainer:
    """A network in training, with its tokenizer and its card, which describes it. Without weights, it is a new one."""

    def __init__(self, card: dict[str, Any], weights: dict[str, Any] | None = None, outputs: int = 0) -> None:
        self.card = dict(card)
        self.tokenizer = Tokenizer(card["vocabulary"])
        if weights:
            outputs = len(weights["head.weight"])
        self.network = Network(len(card["vocabulary"]), **card["shape"], outputs=outputs)
        if weights:
            self.network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        self.optimiser = Optimiser(self.network)

    def losses(self, examples: list[list[Position]]) -> Tensor:
        """For each example, the weighted sum of -log(the probability given to the target): its cross-entropy."""
        rows = pack(examples)
        tokens = matrix_of("token", rows)
        targets = matrix_of("target", rows)
        weights = matrix_of("weight", rows)
        numbers = matrix_of("example", rows)
        logits = self.network(tokens, numbers)
        losses = F.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none") * weights.flatten()
        owners = numbers.flatten().clamp(min=0)  # padding has no weight, so it does not matter whose it is
        return torch.zeros(len(examples)).index_add(0, owners, losses)  # add up the losses of each owner

    def find_gradient(self, loss: Tensor) -> float:
        """Store in each `weight.grad` how the loss changes with that weight, and return the size of the whole."""
        self.network.zero_grad()
        torch.autograd.backward(loss)
        size = torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)  # one odd batch must not ruin the rest
        if not (loss.isfinite() and size.isfinite()):
            raise InputError("The loss or its gradient is not a finite number, so training has stopped.")
        return size.item()

    def step(self, groups: Iterable[Group], factor: float) -> float:
        """Learn from one batch, and return its loss."""
        loss = self.losses(weigh(groups, self.tokenizer)).sum()
        self.find_gradient(loss)
        self.optimiser.step(factor)
        self.card["step"] += 1
        return loss.item()

    def grow_vocabulary(self, query: str, reply: str) -> None:
        """Give the network a row for each new word that it must read, and for each that it must write."""
        stand_ins = self.tokenizer.learn(query) + self.tokenizer.learn(reply)
        outputs = 1 + max(self.tokenizer.encode(reply), default=0)
        if stand_ins or outputs > self.network.head.out_features:
            self.network.grow(stand_ins, outputs)
            self.optimiser.reset_adam(self.network)

    def checkpoint(self) -> Checkpoint:
        weights = {name: tensor.numpy().copy() for name, tensor in self.network.state_dict().items()}
        card = self.card | {"vocabulary": list(self.tokenizer.vocabulary)}
        return Checkpoint(card, weights)


def matrix_of(field: str, rows: list[list[Position]]) -> Tensor:
    """One field of every position."""
    return torch.tensor([[getattr(position, field) for position in row] for row in rows])
