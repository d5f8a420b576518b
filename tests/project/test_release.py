"""What users stored with a release still opens, and replays with no request.

tests/release/stored was written by 893979c, and tests/release/6f062e3 by that commit, with tests/release/store.py.
"""

import json
import shutil

import pytest
from helpers import ROOT
from release.store import searches

from totlab import load_model
from totlab.cli import main
from totlab.models import ChatModel
from totlab.thinking import thinking_of

FIRST = ROOT / "tests/release/stored"
LATER = sorted(path.parent for path in ROOT.glob("tests/release/*/course"))


@pytest.fixture
def stored(cache):
    """Opens a stored file. Gives a model that can send no request, and what the release said with that file."""

    def open_stored(path):
        said = json.loads(path.with_name("said.json").read_bytes())[path.name]
        if path.name != cache.name:
            return load_model(path), said
        cache.parent.mkdir()
        shutil.copy(path, cache)
        return ChatModel("m", said["address"], cap_tokens=0), said  # with this cap, a miss is an error

    return open_stored


@pytest.mark.parametrize("file", ["tuned.safetensors", "recording.json", "replies.sqlite"])
@pytest.mark.parametrize("release", [FIRST, *LATER], ids=lambda path: path.name)
def test_a_stored_file_gives_its_replies(stored, release, file):
    model, said = stored(release / file)
    assert (model(said["prompts"], n=2), model.usage.tokens) == (said["replies"], said["tokens"])


@pytest.mark.parametrize("file", ["recording.json", "replies.sqlite"])
@pytest.mark.parametrize("release", LATER, ids=lambda path: path.name)
def test_stored_searches_replay_so_their_prompts_have_not_changed(stored, release, file):
    model, said = stored(release / file)
    assert searches(model) == said["searches"]
    assert thinking_of(model(["think"])[0][0]) == "hm"


@pytest.mark.parametrize("release", LATER, ids=lambda path: path.name)
def test_a_course_folder_is_updated_by_its_record_and_keeps_the_learners_work(release, tmp_path):
    folder = shutil.copytree(release / "course", tmp_path / "course")
    untouched, edited = "docs/setup.md", "docs/glossary.md"
    assert (folder / untouched).read_bytes() != (ROOT / untouched).read_bytes()
    assert main(["lab", str(folder), "--copy-only"]) == 0
    assert (folder / untouched).read_bytes() == (ROOT / untouched).read_bytes()
    assert (folder / edited).read_text() == "My own notes.\n"
