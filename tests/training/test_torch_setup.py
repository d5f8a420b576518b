import subprocess
import sys
from importlib.util import find_spec

import pytest
from helpers import needs_torch

from totlab import training

INTERRUPTED = """
import signal, sys, threading
from totlab import training

def interrupt_once(event, arguments, sent=[]):
    if event == "import" and arguments[0].startswith(sys.argv[1]) and not sent:
        sent.append(signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt_once)
try:
    training.train_new([[("Say", "a")]], "x.safetensors", 1)
except KeyboardInterrupt:
    print(training.train_new([[("Say", "a")]], "x.safetensors", 1).path)
"""


@needs_torch
@pytest.mark.slow
@pytest.mark.parametrize("module", ["torch.nn", "torch._dynamo.variables"])
def test_training_works_after_an_interrupt_while_torch_loads(tmp_path, module):
    printed = subprocess.check_output([sys.executable, "-c", INTERRUPTED, module], cwd=tmp_path, text=True)
    assert printed == "x.safetensors\n"


def test_the_switch_turns_training_off(monkeypatch):
    monkeypatch.setenv("TOTLAB_LIVE_TRAINING", "0")
    assert not training.available()
    monkeypatch.delenv("TOTLAB_LIVE_TRAINING")
    assert training.available() == bool(find_spec("torch"))
