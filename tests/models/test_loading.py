import json
import os
import re
import subprocess
import sys

import pytest
from helpers import ROOT

from totlab import InputError, load_model


def solve(folder, model):
    program = "import sys; sys.path.remove(''); from totlab.cli import main; sys.exit(main())"  # as the command runs
    command = [sys.executable, "-c", program, "solve", "1 2 3 4", "--method", "io", "--json"]
    return json.loads(subprocess.check_output(command, cwd=folder, env=os.environ | {"TOTLAB_MODEL": model}))


@pytest.mark.parametrize(
    "name, cause",
    [("no_such_module:make", "No module named"), ("json:nothing", "nothing"), ("json:loads", "no arguments"),
     ("builtins:list", r"returned \[\]")],
)  # fmt: skip
def test_a_bad_factory_is_named(name, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        load_model(name)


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
    monkeypatch.setattr("totlab.support.libraries.find_spec", lambda name: None)
    with pytest.raises(InputError, match="docs/setup.md"):
        load_model("hf:ibm-granite/granite-4.0-350m")
