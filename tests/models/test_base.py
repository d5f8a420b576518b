from functools import partial

import numpy as np
import pytest
from toys import Parrot

from totlab import InputError
from totlab.experiment import attempt, compare, scale
from totlab.methods import io
from totlab.models import Model
from totlab.tasks import game24


class Mute(Model):
    def write(self, prompts, *_):
        return "one string"


def test_the_base_does_seeds_the_cache_stops_counts_and_flaws():
    model = Parrot()
    [three] = model(["a b"], n=3)
    assert len(set(three)) == 3 and model(["c", "a b"], n=5)[1][:3] == three and model.asked == [3, 7]
    assert Parrot()(["a b"], n=3) == [three] != model(["a b"], n=3, seed=1)
    model = Parrot()
    assert model(["a b c", ""], stop=" c") == [["a b"], [""]] and model(["a b c"], max_tokens=2) == [["a b"]]
    assert (model.usage.prompt_tokens, model.usage.completion_tokens, model.usage.dollars) == (6, 4, 0)
    assert model.usage.flaws == {"empty": 1, "cut off": 1}


def test_a_numpy_float_is_a_temperature(pocket):
    prompts = [game24.cot_prompt((1, 2, 3, 4))]
    assert pocket(prompts, temperature=np.float32(0.5)) == pocket(prompts, temperature=0.5)


@pytest.mark.parametrize(
    "model, cause",
    [
        (Mute(), "Mute.write returned 'one string'. It should return a list of 1 strings"),
        (Model("bare"), "bare needs a method write"),
        (lambda prompts, **_: ["flat"], r"<lambda> returned \['flat'\]. It should return a list of n replies"),
        (lambda prompts, **_: [], "a list of n replies for each prompt"),
        (lambda prompt: "text", r"should take \(prompts, n=1, \*\*settings\)"),
    ],
)
def test_a_model_of_the_wrong_shape_is_named(model, cause):
    with pytest.raises(InputError, match=cause):
        attempt(io, model, game24.start("1 2 3 4"))


class Forgetful(Model):
    def __init__(self):
        self.size = 1


@pytest.mark.parametrize(
    "use",
    [
        lambda model: model(["a"]),
        lambda model: compare({"io": io}, model, ["1 2 3 4"]),
        partial(scale, full=2, small=1),
    ],
)
def test_a_subclass_that_skips_the_base_init_is_told_so(use):
    with pytest.raises(InputError, match=r"Forgetful .* must call super\(\).__init__\(\)"):
        use(Forgetful())
