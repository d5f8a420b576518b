"""Training pocket models. It needs PyTorch, from the `train` extra; importing this does not.

To see how a model learns, read `network.py`, `examples.py`, `trainer.py` and `optimiser.py`, in that order.
"""

from .game24_steps import legal_steps, winning_steps
from .policy import Policy
from .reinforcement import advantages, checked_reward, grpo, pass_at, reinforce
from .runs import Run, read_run
from .saved_runs import committed_run, saved_run
from .supervised import fine_tune, train_new
from .torch_setup import available
from .tree_examples import search_examples, step_examples, verdict_examples

__all__ = [
    "Run", "available", "train_new", "fine_tune", "read_run", "committed_run", "saved_run",
    "step_examples", "verdict_examples", "search_examples", "legal_steps", "winning_steps",
    "Policy", "checked_reward", "reinforce", "advantages", "grpo", "pass_at",
]  # fmt: skip
