"""All four methods through `transformers serve`. TOTLAB_TRANSFORMERS names its program, as in `make test-all`."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from functools import partial

import pytest

from totlab import InputError
from totlab.experiment import compare
from totlab.methods import cot, cot_sc, io, tot, value, vote
from totlab.models import ChatModel
from totlab.tasks import game24

NAME, PROGRAM = "HuggingFaceTB/SmolLM2-135M-Instruct", os.environ.get("TOTLAB_TRANSFORMERS")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not PROGRAM, reason="needs a real server: run make test-all")]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = tmp_path_factory.mktemp("serve") / "log"
    command = [PROGRAM, "serve", NAME, "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}
    with open(log, "w") as file, subprocess.Popen(command, env=environment, stdout=file, stderr=file) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, log.read_text()
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_all_four_methods(url):
    model = ChatModel(NAME, url, concurrency=2, timeout=600)
    brief = partial(model, max_tokens=48)  # it rambles, and a CPU writes slowly
    brief.name = NAME
    methods = {"io": io, "cot": cot, "cot_sc": partial(cot_sc, k=3), "tot": partial(tot, breadth=2, samples=2)}
    results = compare(methods, brief, ["4 5 6 10"])
    assert all(result.trials[0].root.children and result.tokens > 100 for result in results.values())
    assert any("ignores n" in notice for notice in model.notices)
    requests = model.bill.requests
    assert len(set(brief([game24.cot_prompt((4, 5, 6, 10))], n=3)[0])) > 1 and model.bill.requests == requests
    # So small a model may propose nothing readable, and then the search never reaches its evaluators.
    nodes = [game24.start("1 2 3 4"), game24.start("1 1 1 1")]
    value(brief, nodes, n=1)
    vote(brief, nodes, n=1)
    assert all(len(node.exchanges) == 2 and all(e.replies[0] for e in node.exchanges) for node in nodes)


def test_the_token_limit_takes_effect(url):
    model = ChatModel(NAME, url, timeout=600)
    model(["Tell me a long story."], max_tokens=5)
    assert model.usage.completion_tokens == 5


def test_a_mistyped_model_name(url):
    with pytest.raises(InputError, match="Unknown model"):
        ChatModel(NAME + "x", url)(["Hello"], max_tokens=5)
