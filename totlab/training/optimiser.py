"""How the weights are moved, once their gradient is known.

Adam moves each weight by a running mean of its gradient, divided by that gradient's usual size. It suits the embedding
and the head, whose rows belong to separate tokens. Muon (Jordan et al. 2024) moves a whole matrix at a time, and trains
the blocks in fewer steps.
"""

import torch
from torch import Tensor

from .network import Network

EMBEDDING_RATE = 0.03
HEAD_RATE = 0.004
BLOCK_RATE = 0.02
DECAY = 0.03  # a slight pull toward 0, which keeps the weights small


def orthogonalize(x: Tensor) -> Tensor:
    """Make a matrix stretch all directions about equally, so that a faint signal is learned as fast as a strong one.

    Muon's authors tuned the three constants to do this in five rounds. PyTorch's version is slow on many CPUs.
    """
    if x.shape[0] > x.shape[1]:
        return orthogonalize(x.T).T
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.7750 * gram + 2.0315 * gram @ gram) @ x
    return x


class Optimiser:
    def __init__(self, network: Network) -> None:
        self.momenta = {matrix: torch.zeros_like(matrix) for matrix in network.blocks.parameters()}
        self.reset_adam(network)

    def reset_adam(self, network: Network) -> None:
        """Start Adam afresh, as is needed whenever the vocabulary has grown."""
        tables = [{"params": [network.embedding.weight]}, {"params": [network.head.weight]}]
        self.adam = torch.optim.Adam(tables, betas=(0.9, 0.95))

    @torch.no_grad()
    def step(self, factor: float) -> None:
        """Move each weight against its gradient. `factor` scales every learning rate."""
        embedding, head = self.adam.param_groups
        embedding["lr"] = EMBEDDING_RATE * factor
        head["lr"] = HEAD_RATE * factor
        self.adam.step()
        for matrix, momentum in self.momenta.items():
            assert matrix.grad is not None
            momentum.copy_(0.95 * momentum + 0.05 * matrix.grad)  # a running mean of the gradient
            direction = orthogonalize(0.95 * momentum + 0.05 * matrix.grad)  # looking one step ahead (Nesterov)
            rows, columns = matrix.shape
            scale = max(1, rows / columns) ** 0.5  # a tall matrix has more weights to share the step among
            matrix.sub_(BLOCK_RATE * factor * (scale * direction + DECAY * matrix))
