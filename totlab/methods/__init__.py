"""What the lessons build, kept here so that later lessons can import it. Nothing here knows a task.

`model(prompts, n)` gives a list of n replies for each prompt. `generate(nodes)` gives their new children, and
`evaluate(nodes)` a value from 0 to 1 for each. `checked` records their calls on the tree, and it and `@asking`
turn mistakes into clear messages. The lessons' copies have neither.
"""

from .checking import Evaluate, Generate, checked, children_of
from .evaluators import all_pass, guess, nearness, oracle, poll, probability, value, vote
from .generators import draft, legal_moves, merged, propose, sample, sprout, unvisited
from .one_reply import stream, unfold, write_out
from .prompting import best_of_k, chain, cot, cot_sc, io, rollout
from .search import Done, Search, at_any_depth, best_first, best_node, bfs, dfs, mcts
from .tree_of_thoughts import EVALUATORS, GENERATORS, no_model, parts_named, tot

__all__ = [
    "Generate", "Evaluate", "Done", "Search", "checked", "children_of",
    "io", "chain", "cot", "cot_sc", "best_of_k", "rollout",
    "sprout", "sample", "propose", "draft", "legal_moves", "merged", "unvisited",
    "value", "poll", "vote", "probability", "nearness", "guess", "oracle", "all_pass",
    "bfs", "dfs", "best_first", "mcts", "best_node", "at_any_depth",
    "tot", "no_model", "parts_named", "GENERATORS", "EVALUATORS",
    "write_out", "unfold", "stream",
]  # fmt: skip
