"""A model from outside totlab: a subclass with `write`, a plain function, or a factory's name."""

import json
import os
import re
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from helpers import ROOT

from totlab import InputError, load_model
from totlab.experiment import attempt, compare, scale
from totlab.methods import bfs, cot, io
from totlab.models import Model
from totlab.tasks import game24
from totlab.viz import explore


class Parrot(Model):
    def __init__(self):
        super().__init__()
        self.asked = []

    def write(self, prompts, seeds, temperature, max_tokens):
        self.asked.append(len(prompts))
        return [
            " ".join([*prompt.split(), str(seed)][:max_tokens]) * bool(prompt) for prompt, seed in zip(prompts, seeds)
        ]

    def count_tokens(self, text):
        return len(text.split())


def answers(prompts, n=1, **settings):
    return [["1 * 2 * 3 * 4"] * n for _ in prompts]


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


@pytest.mark.parametrize("model", [answers, Parrot()])
def test_it_works_wherever_a_model_does_and_gets_the_small_experiments(model, capsys):
    [result] = compare({"io": io}, model, ["1 2 3 4", "4 5 6 10"]).values()
    assert result.tokens > 30 and result.accuracy == (0.5 if model is answers else 0)
    assert not explore(bfs, model).error
    assert scale(model, 100, 5) == 5 and "instead of 100" in capsys.readouterr().out


def test_a_function_around_a_model_is_not_counted_twice(pocket):
    tokens = attempt(cot, pocket, game24.start("1 2 3 4")).tokens
    for wrapped in (partial(pocket, max_tokens=99), lambda prompts, **settings: pocket(prompts, **settings)):
        assert attempt(cot, wrapped, game24.start("1 2 3 4")).tokens == tokens
    assert scale(partial(pocket, max_tokens=99), 100, 5) == 100


class Mute(Model):
    def write(self, prompts, *_):
        return "one string"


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


@pytest.mark.parametrize(
    "name, cause",
    [("no_such_module:make", "No module named"), ("json:nothing", "nothing"), ("json:loads", "no arguments"),
     ("builtins:list", r"returned \[\]")],
)  # fmt: skip
def test_a_bad_factory_is_named(name, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        load_model(name)


def solve(folder, model):
    program = "import sys; sys.path.remove(''); from totlab.cli import main; sys.exit(main())"  # as the command runs
    command = [sys.executable, "-c", program, "solve", "1 2 3 4", "--method", "io", "--json"]
    return json.loads(subprocess.check_output(command, cwd=folder, env=os.environ | {"TOTLAB_MODEL": model}))


def test_the_command_finds_a_factory_in_the_current_folder(tmp_path):
    (tmp_path / "mine.py").write_text("def make():\n    return lambda prompts, **_: [['1 * 2 * 3 * 4']]\n")
    result = solve(tmp_path, "mine:make")
    assert result["solved"] and result["tokens"] > 30


def test_the_example_in_the_docs_runs(tmp_path):
    code = re.search(r"(?s)```python\n(# mine\.py.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"))[1]
    (tmp_path / "mine.py").write_text(code)
    (tmp_path / "my_library.py").write_text("def reply(prompt, seed, temperature, most):\n    return '1 * 2 * 3 * 4'\n")
    assert solve(tmp_path, "mine:Mine")["solved"]


def test_a_pretrained_model_without_the_extra_says_how_to_add_it(monkeypatch):
    monkeypatch.setattr("totlab.models.pretrained.find_spec", lambda name: None)
    with pytest.raises(InputError, match="make pretrained"):
        load_model("hf:ibm-granite/granite-4.0-350m")
