"""Time our BFS against the paper's own package, on one scripted loopback server with 200 ms of latency.

Usage: `make race`, which installs the package in an environment of its own and passes its Python here.
Both searches have b=5, one list of proposals and three verdicts a state, a cold cache and the same replies.
"""

import os
import re
import subprocess
import sys
import tempfile
from statistics import mean
from typing import Any

from chat_server import ChatServer, completion, prompt_of, state_of, steps_from, without_n

from totlab.tasks import game24

# Each program prints the seconds that its search took, leaving out imports.
THEIRS = """
import argparse, sys, time
from tot.methods.bfs import solve
from tot.tasks.game24 import Game24Task
args = argparse.Namespace(
    backend="gpt-4", temperature=0.7, method_generate="propose", method_evaluate="value", method_select="greedy",
    n_generate_sample=1, n_evaluate_sample=3, n_select_sample=5,
)
task = Game24Task()
task.data = [sys.argv[1]]
start = time.perf_counter()
solve(args, task, 0, to_print=False)
print(time.perf_counter() - start)
"""
OURS = """
import sys, time
from functools import partial
from totlab.methods import bfs, merged, propose, value
from totlab.models import ChatModel
from totlab.tasks import game24
model = ChatModel("m")
start = time.perf_counter()
best = bfs(game24.start(sys.argv[1]), merged(partial(propose, model, n=1)), partial(value, model, n=3), 3, 5)
print(time.perf_counter() - start)
assert game24.solved(best)
"""


def script(body: dict[str, Any]) -> Any:
    """Steps and verdicts from the exact solver, for either program's prompts."""
    prompt = prompt_of(body).strip()
    if prompt.endswith(("(left: 24)", "Judge:")):  # their fourth round, which writes and judges the answer
        reply = "sure" if prompt.endswith("Judge:") else "Answer: 24"
    else:
        state = state_of(re.findall(r"^(?:\w+:)?([-/\d ]+)$", prompt, re.M)[-1])
        if prompt.endswith("Possible next steps:"):
            reply = "\n".join(map(str, steps_from(state))) or "No steps are left."
        else:
            reply = "sure" if game24.solvable(state) else "impossible"
    return completion(*[reply] * body.get("n", 1))


def race(python: str, program: str, server: ChatServer, in_flight: str = "") -> tuple[float, float]:
    """The mean seconds and requests per puzzle."""
    puzzles = game24.tuning_puzzles()[:5]
    before = len(server.requests)
    times = []
    for puzzle in puzzles:
        with tempfile.TemporaryDirectory() as cache:
            settings = {"OPENAI_BASE_URL": server.url, "OPENAI_API_BASE": server.url, "OPENAI_API_KEY": "none"}
            environment = os.environ | settings | {"TOTLAB_CACHE_DIR": cache, "TOTLAB_CONCURRENCY": in_flight}
            output = subprocess.check_output([python, "-c", program, game24.show(puzzle)], env=environment, text=True)
        times.append(float(output.splitlines()[-1]))
    return mean(times), (len(server.requests) - before) / len(puzzles)


if __name__ == "__main__":
    for label, replies in [("honours n", script), ("ignores n", without_n(script))]:
        with ChatServer(replies, latency=0.2) as server:
            their_seconds, requests = race(sys.argv[1], THEIRS, server)
            print(f"A server that {label}: theirs {their_seconds:.1f} s and {requests:.0f} requests per puzzle")
            for in_flight in ("", "32"):
                seconds, requests = race(sys.executable, OURS, server, in_flight)
                ours = f"{seconds:.2f} s and {requests:.0f}: {their_seconds / seconds:.1f} times faster"
                print(f"  ours, with {in_flight or 'the default'} in flight: {ours}")
