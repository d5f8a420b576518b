import numpy as np
import pytest

from totlab import load_model
from totlab.tasks import crosswords, game24

torch = pytest.importorskip("torch", reason="needs the train extra")
from totlab.training.trainer import Trainer  # noqa: E402

PROPOSE = game24.propose_prompt((4, 5, 6, 10))
CLUE = crosswords.guess_prompt("Striped 말 horse", "Z___A")


@pytest.mark.parametrize("name", ["pocket", "pocket-early", "pocket-crosswords"])
def test_numpy_agrees_with_torch_at_every_position(name):
    prompt = CLUE if name == "pocket-crosswords" else PROPOSE
    model = load_model(name)
    [[reply]] = model([prompt])
    tokens = model.tokenizer.encode_query(f"{prompt}\n{reply}")
    network = Trainer(*model.checkpoint).network.double()
    logits = network(torch.tensor([tokens]), torch.zeros(1, len(tokens)))[0].detach().numpy()
    np.testing.assert_allclose(model.network.logits(tokens), logits, atol=1e-9, rtol=0)
