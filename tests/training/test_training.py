import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT

from totlab import load_model
from totlab.tasks import crosswords, game24
from totlab.training.corpora.crosswords import definitions

torch = pytest.importorskip("torch", reason="needs the train extra")
from totlab.training.trainer import Trainer  # noqa: E402


def torch_logits(model, tokens):
    network = Trainer(*model.checkpoint).network.double()
    return network(torch.tensor([tokens]), torch.zeros(1, len(tokens)))[0].detach().numpy()


@pytest.mark.parametrize("name", ["pocket", "pocket-early"])
def test_numpy_agrees_with_torch_at_every_position(name):
    model, prompt = load_model(name), game24.propose_prompt((4, 5, 6, 10))
    tokens = model.tokenizer.encode_query(f"{prompt}\n{model([prompt])[0][0]}")
    assert len(tokens) > 40
    np.testing.assert_allclose(model.network.logits(tokens), torch_logits(model, tokens), atol=1e-9, rtol=0)


def test_training_is_seeded_learns_and_overwrites_nothing(tmp_path):
    def train(folder):
        command = [sys.executable, "-m", "totlab.training", "--steps", "8", "--out", tmp_path / folder]
        return subprocess.run(command, capture_output=True, text=True)

    assert train("a").returncode == train("b").returncode == 0
    assert (tmp_path / "a/pocket.safetensors").read_bytes() == (tmp_path / "b/pocket.safetensors").read_bytes()
    assert game24.read_puzzles(tmp_path / "a/training_puzzles.txt") == game24.training_puzzles()
    prompt = game24.value_prompt((1, 2))
    early, late = (load_model(tmp_path / f"a/{name}.safetensors").odds(prompt) for name in ("pocket-early", "pocket"))
    assert late["impossible"] > early["impossible"]
    again = train("a")
    assert again.returncode == 2 and "already holds" in again.stderr


def test_the_crossword_model_trains_on_single_clues_and_agrees_with_torch(tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        entry = '00000001 05 n 02 zebra 0 big_cat 0 000 | striped (black and white) horse; "a zebra ran"'
        (tmp_path / f"data.{part}").write_text(f"  1 licence\n{entry}\n")
    assert definitions(tmp_path) == [("ZEBRA", "striped horse")] * 4
    command = [sys.executable, "-m", "totlab.training", "crosswords", "--steps", "3", "--out", tmp_path, "--wordnet"]
    assert "Install WordNet" in subprocess.run([*command, tmp_path / "no"], capture_output=True, text=True).stderr
    subprocess.run([*command, tmp_path], check=True)
    for path in (tmp_path, ROOT / "totlab/models/pocket/weights"):
        model = load_model(path / "pocket-crosswords.safetensors")
        tokens = model.tokenizer.encode_query(crosswords.guess_prompt("Striped 말 horse", "Z___A"))
        assert model.network.logits(tokens).shape[1] == 27
        np.testing.assert_allclose(model.network.logits(tokens), torch_logits(model, tokens), atol=1e-9, rtol=0)
