"""A pocket model in reinforcement learning: sample from it, weigh its replies, and move its weights."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import InputError
from ..models import PocketModel
from ..models.replies import Reply
from ..thinking import is_cut_off
from .examples import Example, label

if TYPE_CHECKING:
    from torch import Tensor

    from .trainer import Trainer


class Stopped(str):
    """A reply that one of the `stop` strings ended."""


class PolicyModel(PocketModel):
    """It marks a stopped reply, whose probability must not include that of choosing to end there."""

    def _reply(self, tokens: list[int], prompt_tokens: int, most: int, stops: tuple[str, ...]) -> Reply:
        reply = super()._reply(tokens, prompt_tokens, most, stops)
        if reply.completion_tokens < len(tokens):
            return reply._replace(text=Stopped(reply.text))
        return reply


class Policy:
    """A pocket model in training. `model` samples from its weights as they are now."""

    def __init__(self, trainer: "Trainer", rate: float, name: str) -> None:
        from torch.optim import Adam

        self._trainer = trainer
        self._adam = Adam(trainer.network.parameters(), rate)
        self.model = PolicyModel(trainer.checkpoint(), name)
        self.updates = 0

    def log_probabilities(self, examples: Sequence[tuple[str, str]]) -> "Tensor":
        """For each (prompt, reply), the log of the reply's probability, as a number that PyTorch can differentiate."""
        if not examples:
            raise InputError("log_probabilities needs at least one (prompt, reply).")
        tokenizer = self._trainer.tokenizer
        labelled = []
        for prompt, reply in examples:
            chose_to_end = not (is_cut_off(reply) or isinstance(reply, Stopped))
            positions = label(Example(prompt, reply), tokenizer, ends=chose_to_end)
            highest = max(position.target for position in positions)
            if highest >= self._trainer.network.head.out_features:
                word = tokenizer.vocabulary[highest]
                raise InputError(f"The policy can read {word!r}, but cannot write it in a reply.")
            labelled.append(positions)
        return -self._trainer.losses(labelled)

    def learn(self, loss: "Tensor") -> None:
        """Take one step of Adam to lower a loss."""
        if not getattr(loss, "requires_grad", False) or loss.numel() != 1:
            raise InputError("learn takes one number, worked out from policy.log_probabilities(examples).")
        size = self._trainer.find_gradient(loss)
        if size < 1e-6:  # nothing but rounding, which Adam would make into a full step
            return
        self._adam.step()
        self._trainer.card["step"] += 1
        self.model = PolicyModel(self._trainer.checkpoint(), self.model.name)
        self.updates += 1
