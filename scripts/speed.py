"""Print the speed figures of docs/results.md. Run it on an idle Linux machine; name sections to run only those.

Each command and experiment runs on a small input, and on one ten times the size. Those inputs are not the test puzzles.
The section `pretrained` needs PyTorch, and runs only if it is named.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from chat_server import ChatServer, perfect
from nbclient import NotebookClient
from openai import OpenAI

from totlab import Node, attempt, compare, estimate, load_model, sweep, viz
from totlab.methods import bfs, cot, cot_sc, io, tot
from totlab.models import ChatModel, serve
from totlab.models.pretrained import GRANITE
from totlab.tasks import code, crosswords, game24, poems, word_order

SIZES = (1, 10)


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = time.perf_counter()
    processor = time.process_time()
    yield
    print(f"{label}: {time.perf_counter() - start:.2f} s ({time.process_time() - processor:.2f} s in this process)")


def time_command(label: str, *arguments: object) -> None:
    """From starting Python to its exit, with an empty cache."""
    command = [sys.executable, "-m", "totlab", *map(str, arguments)]
    with TemporaryDirectory() as empty, timed(label):
        subprocess.run(command, env=os.environ | {"TOTLAB_CACHE_DIR": empty}, capture_output=True, check=True)


def time_bench(task: str, rows: list[object], *options: str) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "puzzles.jsonl")
        path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
        time_command(f"bench {task}, {len(rows)} puzzles", "bench", task, "--puzzles", path, *options)


def hands(count: int) -> list[str]:
    """Puzzles drawn at random from all that the Game of 24 has, apart from the test puzzles."""
    others = sorted(set(game24.all_puzzles()) - set(game24.held_out_puzzles()))
    return [game24.show(puzzle) for puzzle in random.Random(0).sample(others, count)]


def methods() -> None:
    """The README's experiment, and the only one here that uses the test puzzles."""
    time_command("The five methods on 100 puzzles", "bench", "game24")


def commands() -> None:
    """`make grading-speed` times `grade`. The time of `fetch` is that of the network."""
    time_command("--help", "--help")
    with TemporaryDirectory() as folder:
        time_command("lab, a new folder", "lab", Path(folder, "course"), "--copy-only")
        time_command("lab, an update", "lab", Path(folder, "course"), "--copy-only")
        for size in SIZES:
            solve = ["solve", *hands(1), "--breadth", 5 * size]
            time_command(f"solve, breadth {5 * size}", *solve)
            time_command(f"solve, breadth {5 * size}, with a picture", *solve, "--plot", Path(folder, "tree.png"))
    for size in SIZES:
        time_bench("game24", [*hands(10 * size)])
        grids = crosswords.tuning_puzzles()[:size]
        time_bench("crosswords", [{"clues": grid.clues, "rows": grid.rows} for grid in grids])
    address, key, name = serve(load_model("pocket"))
    create = partial(OpenAI(base_url=address, api_key=key).chat.completions.create, model=name)
    for size in SIZES:
        prompts = [game24.cot_prompt(game24.parse_puzzle(hand)) for hand in hands(20 * size)]
        with timed(f"serve, {len(prompts)} requests"), ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda prompt: create(messages=[{"role": "user", "content": prompt}]), prompts))


def experiments() -> None:
    families = {"vote": [partial(cot_sc, k=k) for k in (1, 5)], "tree": [partial(tot, breadth=b) for b in (1, 3)]}
    for size in SIZES:
        puzzles = hands(5 * size)
        with timed(f"attempt, breadth {5 * size}"):
            attempt(partial(tot, breadth=5 * size), load_model("pocket"), game24.start(puzzles[0]))
        for at_once in (1, 1000):
            with timed(f"compare, {len(puzzles)} puzzles, at_once={at_once}"):
                compare({"cot": cot, "tot": tot}, load_model("pocket"), puzzles, at_once=at_once)
        with timed(f"sweep, {len(puzzles)} puzzles"):
            sweep(families, load_model("pocket"), puzzles, at_once=1000)
        with timed(f"estimate, {len(puzzles)} puzzles"):
            estimate(tot, puzzles)
        with timed(f"{100 * size} programs in the sandbox"):
            for number in range(100 * size):
                code.run("def f(n):\n    return sum(range(n))", f"f({size + 10 * number})")


def pretrained() -> None:
    model = ["--model", f"hf-int8:{GRANITE}"]
    for size in SIZES:
        time_bench("word_order", [*word_order.tuning_puzzles()[:size]], *model)
        topics: list[object] = [*poems.tuning_puzzles(), "an old bridge", "a market day"]
        time_bench("poems", topics[:size], *model, "--methods", "tot")
        problems = code.tuning_puzzles()[:size]
        rows: list[object] = [{"prompt": one.prompt, "tests": one.tests, "hidden": one.hidden} for one in problems]
        time_bench("code", rows, *model, "--methods", "one,best_of_k")
        question = "A hall has {} rows of 12 seats, and 17 seats are empty. How many people are seated?"
        rows = [{"question": question.format(n), "answer": str(12 * n - 17)} for n in range(3, 3 + size)]
        time_bench("gsm8k", rows, *model)


def server() -> None:
    """IO and CoT on 40 puzzles, on a scripted loopback server with 200 ms of latency."""
    for concurrency in (1, 8):
        with ChatServer(perfect, latency=0.2) as scripted, timed(f"{concurrency} in flight"):
            model = ChatModel(f"model-{concurrency}", scripted.url, concurrency=concurrency)
            compare({"io": io, "cot": cot}, model, game24.tuning_puzzles()[:40], at_once=1000)


def viewer() -> None:
    explorer = viz.explore(bfs, load_model("pocket"))
    with timed("20 new seeds in the explorer, search included"):
        for seed in range(1, 21):
            explorer.controls["seed"].value = seed
            assert not explorer.error, explorer.error
    nodes = [Node("root")]
    for i in range(4999):
        nodes.append(nodes[i // 10].grow(f"thought {i}", "What follows?", f"thought {i}"))
        nodes[-1].score(i % 7 / 7, f"Is thought {i} good?", ["sure", "likely", "sure"])
    with timed("The widget of a tree of 5,000 nodes, with its still picture"):
        viz.replay(nodes[0], nodes[-1])._repr_mimebundle_()


def lessons() -> None:
    """From starting the kernel to the last cell, with the kernel's peak memory."""
    peak = nbformat.v4.new_code_cell("print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])")
    for path in sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(peak)
        with timed(path.stem):
            NotebookClient(notebook, timeout=1200).execute(cwd=path.parent)
        print(f"  {int(notebook.cells[-1].outputs[0].text) / 1024:.0f} MB")


if __name__ == "__main__":
    usual = ["methods", "commands", "experiments", "server", "viewer", "lessons"]
    sections = {one.__name__: one for one in (methods, commands, experiments, server, viewer, lessons, pretrained)}
    names = sys.argv[1:] or usual
    if not set(names) <= set(sections):
        sys.exit(f"The sections are {', '.join(sections)}.")
    os.environ.setdefault("TOTLAB_LIVE_TRAINING", "0")
    os.environ.setdefault("TOTLAB_LIVE_PRETRAINED", "0")
    with TemporaryDirectory() as empty:
        os.environ["TOTLAB_CACHE_DIR"] = empty
        for name in names:
            sections[name]()
