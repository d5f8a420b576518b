"""Recordings: what a model said is replayed with no server."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from chat_server import perfect

from totlab import InputError, load_model
from totlab.experiment import attempt
from totlab.methods import io, tot
from totlab.models import ChatModel, Model, save_recording
from totlab.tasks import game24
from totlab.thinking import thinking_of


class Own(Model):
    def write(self, prompts, seeds, *_):
        return [f"<think>안녕\n{seed}</think>{prompt}" for prompt, seed in zip(prompts, seeds)]


def own_function():
    return lambda prompts, **_: [["1 * 2 * 3 * 4"] for _ in prompts]


@pytest.fixture
def tape(monkeypatch, tmp_path):
    monkeypatch.setenv("TOTLAB_RECORD", str(tmp_path / "tape.json"))
    return tmp_path / "tape.json"


def test_a_recording_is_whole_after_each_call(tape, tmp_path):
    model = load_model(f"{__name__}:Own")
    for i in range(20):
        [replies] = model([f"p{i:02}"], n=2)
        [replayed] = load_model(tape)([f"p{i:02}"], n=2)
        assert replayed == replies and thinking_of(replayed[1]) == thinking_of(replies[1]) != ""
    save_recording(model, tmp_path / "at once.json")
    assert tape.read_bytes() == (tmp_path / "at once.json").read_bytes()


def test_a_recording_keeps_its_replies_when_thinking_changes_and_says_so(serve, tape, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", serve().url)
    model = load_model("openai:m")
    first = model(["a"])
    assert model.notices == []
    model.thinking = "off"
    assert model(["a"]) != first == load_model(tape)(["a"]) and "delete the file" in model.notices[0]


def test_two_models_may_take_turns_at_one_recording(tape):
    models = [load_model(f"{__name__}:Own"), load_model(f"{__name__}:Own")]
    for prompt, model in zip("abcdef", models * 3):
        model([prompt])
    assert load_model(tape)(list("abcdef")) == [[prompt] for prompt in "abcdef"]


def test_kernels_that_record_at_once_lose_nothing(tape):
    code = """
import sys, totlab
model = totlab.load_model()
print(flush=True), input()
for seed in range(30):
    model([sys.argv[1]], seed=seed, max_tokens=1)
"""
    prompts = [game24.io_prompt((1, 2, 3, last)) for last in (4, 5)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as stack:
        kernels = [stack.enter_context(subprocess.Popen([sys.executable, "-c", code, p], **pipes)) for p in prompts]
        for kernel in kernels:
            kernel.stdout.readline()
        for kernel in kernels:  # both are ready, so they start together
            kernel.stdin.write(b"\n"), kernel.stdin.flush()
    assert len(json.loads(tape.read_bytes())["calls"]) == 60


def test_a_full_disk_leaves_the_recording_whole(tape):
    resource = pytest.importorskip("resource")
    model = load_model(f"{__name__}:Own")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    model(["a"])
    before = tape.read_bytes()
    with pytest.raises(InputError, match="Cannot write"):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 20, limits[1]))
            model(["b"])
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert tape.read_bytes() == before
    model(["c"])
    assert load_model(tape)(["a", "b", "c"]) == [["a"], ["b"], ["c"]]


def test_a_model_that_is_not_recorded_says_so(tape, serve, capsys):
    chat = ChatModel("m", serve().url)
    for model in [load_model("pocket"), load_model(f"{__name__}:own_function"), chat, Own()]:
        attempt(io, model, game24.start("1 2 3 4"))
        attempt(io, model, game24.start("1 2 3 5"))
        assert capsys.readouterr().err.count(f"TOTLAB_RECORD will not record {model.name}") == 1
    with pytest.raises(InputError, match="is a function"):
        save_recording(load_model(f"{__name__}:own_function"), tape)
    assert not tape.exists()


@pytest.fixture
def recording(tmp_path):
    call = {"prompt": ["안녕", "there"], "temperature": 0.7, "max_tokens": 512, "stop": [], "seed": 0}
    call["replies"] = [{"sample": 0, "text": ["two", "lines"], "prompt_tokens": 3, "completion_tokens": 4, "flaw": ""}]
    head = {"format": "totlab recording", "version": 1, "model": "openai:m", "remote": True, "date": "2026-01-02"}
    (tmp_path / "class.json").write_text(json.dumps({**head, "note": "", "calls": [call]}), "utf-8-sig")
    return tmp_path / "class.json"


def test_recording_format_1_still_opens(recording):
    model = load_model(recording)
    assert (model(["안녕\nthere"]), model.name, model.usage.tokens) == ([["two\nlines"]], "m (recorded 2026-01-02)", 7)


@pytest.mark.parametrize(
    "prompt, settings, missing",
    [
        ("new", {}, "ends 'new'"),
        ("안녕\nthere", {"n": 2}, "sample 2"),
        ("안녕\nthere", {"seed": 3}, r"seed=3 \(it has 0\)"),
    ],
)
def test_a_miss_says_what_is_missing_and_how_to_go_live(recording, prompt, settings, missing):
    with pytest.raises(InputError, match=f"{missing}.*TOTLAB_MODEL to openai:m"):
        load_model(recording)([prompt], **settings)


def test_an_instructor_records_once_and_a_class_replays(serve, monkeypatch, recording):
    server = serve(perfect)
    with monkeypatch.context() as instructor:
        for name, value in dict(OPENAI_BASE_URL=server.url, TOTLAB_MODEL="openai:m", TOTLAB_RECORD=recording).items():
            instructor.setenv(name, str(value))
        live = load_model()
        best = tot(live, game24.start("4 5 6 10"))
    requests = len(server.requests)
    replayed = load_model(recording)
    assert game24.answer(tot(replayed, game24.start("4 5 6 10"))) == game24.answer(best)
    assert (replayed.usage.tokens, len(server.requests)) == (live.usage.tokens, requests)
    assert replayed(["안녕\nthere"]) == [["two\nlines"]] and "안녕" in recording.read_text("utf-8")


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ('"calls"', '"calls', "not a whole totlab recording"),
        ('"calls"', '"other"', "not a whole totlab recording"),
        ('"openai:m"', "null", "not a whole totlab recording"),
        ("0.7", "null", "not a whole totlab recording"),
        ('"calls"', '"scores": [[0, 1]], "calls"', "not a whole totlab recording"),
        ('"version": 1', '"version": 3', "recording format 3"),
        ("", "", "a recording of openai:m, not of pocket"),
    ],
)
def test_a_file_that_is_not_our_recording_is_never_overwritten(recording, old, new, cause):
    text = recording.read_text("utf-8-sig").replace(old, new)
    recording.write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        save_recording(load_model(), recording)
    assert recording.read_text("utf-8") == text
