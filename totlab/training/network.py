"""The pocket transformer in PyTorch. `models/pocket/transformer.py` is the same network in NumPy, and explains it."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def norm(x: Tensor) -> Tensor:
    return F.rms_norm(x, x.shape[-1:], eps=1e-6)


def rotate(x: Tensor, turn: Tensor) -> Tensor:
    """Rotary positions: each pair of channels is a complex number, turned by its position's angle."""
    pairs = torch.view_as_complex(x.unflatten(-1, (-1, 2)))
    return torch.view_as_real(pairs * turn).flatten(-2)


class Block(nn.Module):
    """Attention, then a two-layer perceptron. Heads share `kv_heads` keys and values, to keep the cache small."""

    def __init__(self, width: int, heads: int, kv_heads: int) -> None:
        super().__init__()
        self.head_counts = [heads, kv_heads, kv_heads]  # of queries, keys and values
        channels = width // heads
        self.qkv = nn.Linear(width, channels * sum(self.head_counts), bias=False)
        self.out = nn.Linear(width, width, bias=False)
        self.up = nn.Linear(width, 4 * width, bias=False)
        self.down = nn.Linear(4 * width, width, bias=False)
        nn.init.zeros_(self.out.weight)  # so a new block adds nothing, and training starts calmly
        nn.init.zeros_(self.down.weight)

    def forward(self, x: Tensor, turn: Tensor, mask: Tensor) -> Tensor:
        parts = self.qkv(norm(x)).unflatten(-1, (sum(self.head_counts), -1))  # row, position, head, channel
        q, k, v = parts.transpose(1, 2).split(self.head_counts, 1)  # row, head, position, channel
        seen = F.scaled_dot_product_attention(rotate(q, turn), rotate(k, turn), v, mask, enable_gqa=True)
        x = x + self.out(seen.transpose(1, 2).flatten(2))
        hidden = F.relu(self.up(norm(x))).square()
        return x + self.down(hidden)


class Network(nn.Module):
    def __init__(self, tokens: int, width: int, layers: int, heads: int, kv_heads: int, outputs: int = 0) -> None:
        """It reads all the tokens, and writes the first `outputs` of them: by default, all."""
        super().__init__()
        self.channels = width // heads
        self.embedding = nn.Embedding(tokens, width)
        self.blocks = nn.ModuleList(Block(width, heads, kv_heads) for _ in range(layers))
        self.head = nn.Linear(width, outputs or tokens, bias=False)
        nn.init.zeros_(self.head.weight)

    @torch.no_grad()
    def grow(self, stand_ins: list[int | None], outputs: int) -> None:
        """Add tokens. Each starts as a copy of its stand-in or else at random, and is unlikely to be written."""
        table = self.embedding.weight.data
        for token in stand_ins:
            row = torch.randn(table.shape[1]) if token is None else table[token]
            table = torch.vstack([table, row])
        self.embedding = nn.Embedding.from_pretrained(table, freeze=False)
        head = self.head.weight.data
        missing = max(outputs - len(head), 0)
        head = torch.vstack([head, head.mean(0).repeat(missing, 1)])
        self.head.weight = nn.Parameter(head)
        self.head.out_features = len(head)

    def turns(self, length: int) -> Tensor:
        """For each position and each pair of channels, the complex number that turns it by its angle."""
        dtype = self.head.weight.dtype
        speeds = 1000.0 ** -(torch.arange(0, self.channels, 2, dtype=dtype) / self.channels)
        angles = torch.outer(torch.arange(length, dtype=dtype), speeds)
        return torch.exp(1j * angles)

    def forward(self, tokens: Tensor, example: Tensor) -> Tensor:
        """Next-token logits. A row may hold several examples: each token sees only its own."""
        same_example = example[:, :, None] == example[:, None, :]
        mask = same_example.tril()[:, None]  # and only earlier positions; one mask serves every head
        x = norm(self.embedding(tokens))
        turn = self.turns(tokens.shape[1])
        for block in self.blocks:
            x = block(x, turn, mask)
        return self.head(norm(x))
