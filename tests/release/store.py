"""Store files as a user of a release would, for test_release.py. Run it on that release's package:

PYTHONPATH=<a checkout of the release>:scripts python tests/release/store.py tests/release/<its commit>
"""

import json
import os
import shutil
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from chat_server import ChatServer, completion, perfect, prompt_of

from totlab import load_model, training
from totlab.cli import main
from totlab.methods import cot, io, tot
from totlab.models import ChatModel, save_recording
from totlab.tasks import crosswords, game24, writing

REPLIES = {
    "안녕 🌳": completion("반가워요", "two\nlines"),
    "think": completion("yes", "no", reasoning_content="hm"),
    "go on": completion("cut", "short", finish="length"),
}


def searches(model):
    """The thoughts that some methods end on. Between them they use the main prompts of three tasks."""
    narrow = partial(tot, breadth=1, samples=1)
    methods = [io, cot, narrow, partial(narrow, generator="sample", evaluator="vote")]
    ends = [method(model, game24.start("4 5 6 10")) for method in methods]
    ends += [method(model, writing.start(writing.INPUTS["ferry"])) for method in (io, cot)]
    ends.append(crosswords.io(model, crosswords.start(crosswords.tuning_puzzles()[0])))
    return [end.thought for end in ends]


def replies(model, prompts):
    return {"prompts": prompts, "replies": model(prompts, n=2), "tokens": model.usage.tokens}


def store(folder, scratch):
    os.environ["TOTLAB_CACHE_DIR"] = str(folder)
    with ChatServer(lambda body: REPLIES.get(prompt_of(body)) or perfect(body)) as server:
        model = ChatModel("m", server.url)
        said = replies(model, list(REPLIES)) | {"searches": searches(model), "address": server.url}
        save_recording(model, folder / "recording.json", "A scripted server's replies, for tests")
    run = training.train_new([lambda: ("Say: hello", "hello")], scratch / "new.safetensors", 60, width=8, layers=1)
    tuned = replies(load_model(shutil.copy(run.path, folder / "tuned.safetensors")), ["Say: hello"])
    files = {"replies.sqlite": said, "recording.json": said, "tuned.safetensors": tuned}
    (folder / "said.json").write_text(json.dumps(files, indent=1, ensure_ascii=False) + "\n", "utf-8")

    main(["lab", str(scratch), "--copy-only"])
    (folder / "course/docs").mkdir(parents=True)
    for name in (".totlab.json", "docs/setup.md"):
        shutil.copy(scratch / name, folder / "course" / name)
    (folder / "course/docs/glossary.md").write_text("My own notes.\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        store(Path(sys.argv[1]), Path(scratch))
