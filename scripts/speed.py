"""Print the speed figures of docs/results.md. Run it on an idle Linux machine; name sections to run only those."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from chat_server import ChatServer, perfect
from nbclient import NotebookClient

from totlab import Node, cli, load_model, viz
from totlab.experiment import compare
from totlab.methods import bfs, cot, io
from totlab.models import ChatModel
from totlab.tasks import game24


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = time.perf_counter()
    processor = time.process_time()
    yield
    print(f"{label}: {time.perf_counter() - start:.2f} s ({time.process_time() - processor:.2f} s in this process)")


def methods() -> None:
    with timed("The five methods on 100 puzzles"):
        cli.main(["bench", "game24"])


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
    os.environ.setdefault("TOTLAB_LIVE_TRAINING", "0")
    with TemporaryDirectory() as empty:
        os.environ["TOTLAB_CACHE_DIR"] = empty
        for section in (methods, server, viewer, lessons):
            if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
                section()
