"""`totlab serve`, as a process of its own."""

import re
import subprocess
import sys

import openai

from totlab import load_model
from totlab.cli import main
from totlab.models.serving import ModelServer

PROMPT = "Numbers: 4 5 6 10\nSteps:"


def test_it_prints_its_address_and_serves_the_named_model():
    command = [sys.executable, "-m", "totlab", "serve", "--model", "pocket-early", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+/v1", process.stdout.readline())
            with openai.OpenAI(base_url=address, api_key="anything") as client:
                messages = [{"role": "user", "content": PROMPT}]
                response = client.chat.completions.create(model="pocket-early", messages=messages, seed=0)
        finally:
            process.terminate()
    assert [[response.choices[0].message.content]] == load_model("pocket-early")([PROMPT])


def test_it_is_bound_to_loopback_and_a_second_server_is_told_of_the_first(capsys):
    with ModelServer("pocket", 0) as first:
        host, port = first.socket.getsockname()
        assert host == "127.0.0.1" and main(["serve", "--port", str(port)]) == 2
    assert f"Cannot listen on port {port}" in capsys.readouterr().err
