"""The disk cache: nothing is paid for twice, no model speaks for another, and what a release stored still opens."""

import json
import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from pathlib import Path

import pytest
from chat_server import completion, echo, error, prompt_of

from totlab import InputError, load_model, models
from totlab.models import ChatModel, connect
from totlab.models.disk_cache import Store
from totlab.models.replies import Reply, Request, Settings
from totlab.thinking import thinking_of

STORED = Path(__file__).parent.with_name("release") / "stored"


def spawn(url, prompts):
    code = f"from totlab.models import ChatModel; ChatModel('m', '{url}', concurrency=4)({prompts!r})"
    return subprocess.Popen([sys.executable, "-c", code])


def test_a_reply_is_reused_exactly_when_nothing_that_matters_differs(serve):
    one = serve()
    two = serve()
    first = ChatModel("m", one.url)(["안녕 🌳"], n=2)
    assert ChatModel("m", one.url + "/")(["안녕 🌳"], n=2, stop="\n") == first and len(one.requests) == 1
    for name, server, settings in [
        ("other", one, {}),
        ("m", two, {}),
        ("m", one, {"seed": 1}),
        ("m", one, {"temperature": 1}),
        ("m", one, {"max_tokens": 9}),
    ]:
        assert ChatModel(name, server.url)(["안녕 🌳"], n=2, **settings) != first


def test_a_killed_run_resumes_without_repeating_a_finished_request(serve):
    prompts = [str(i) for i in range(20)]
    stuck = threading.Semaphore(0)

    def stall_from_ten(body):
        if int(prompt_of(body)) >= 10:
            stuck.release()
            server.closing.wait(120)
        return echo(body)

    server = serve(stall_from_ten)
    with spawn(server.url, prompts) as process:
        full = all(stuck.acquire(timeout=60) for _ in range(4))  # then the first ten have all been answered
        process.kill()
    assert full
    server.script, server.requests = echo, []
    assert [row[0].split()[0] for row in ChatModel("m", server.url)(prompts)] == prompts
    assert sorted(map(prompt_of, server.requests)) == prompts[10:]


def test_many_users_may_start_and_share_one_cache():
    def write(user):
        store = Store(print)
        for i in range(10):
            store.put({f"{user} {i}": Reply("x", 1, 1), "shared": Reply(user, 1, 1)})
        return store.get(["shared"])["shared"].text

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(write, "abcd"))) == 1
    assert len(Store(print).get(f"{user} {i}" for user in "abcd" for i in range(10))) == 40


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:4096] + b"\xff" * len(data[4096:])])
def test_a_damaged_cache_is_set_aside(serve, cache, capsys, damage):
    server = serve()
    model = ChatModel("m", server.url)
    model(["a"])
    cache.write_bytes(broken := damage(cache.read_bytes()))
    assert ChatModel("m", server.url)(["a"]) == ChatModel("m", server.url)(["a"]) and len(server.requests) == 2
    [aside] = cache.parent.glob("*damaged*.sqlite")
    assert aside.read_bytes() == broken and aside.name in capsys.readouterr().err


def test_a_newer_or_unusable_cache_is_refused_and_left_alone(serve, cache, monkeypatch):
    cache.parent.mkdir()
    with closing(sqlite3.connect(cache)) as database:
        database.execute("PRAGMA user_version = 99")
    before = cache.read_bytes()
    with pytest.raises(InputError, match="newer totlab"):
        ChatModel("m", serve().url)
    assert cache.read_bytes() == before
    monkeypatch.setenv("TOTLAB_CACHE_DIR", str(cache / "below-a-file"))
    with pytest.raises(InputError, match="TOTLAB_CACHE_DIR"):
        ChatModel("m", serve().url)


def test_cache_format_1_still_opens(serve, cache):
    key = "1eef0f41fa7fd8a5cef110f063539ed2352aa4f1d33c978d534be52c5c7c6f21"
    cache.parent.mkdir()
    with closing(sqlite3.connect(cache)) as database:
        database.executescript(
            "CREATE TABLE replies (key TEXT PRIMARY KEY, text TEXT, prompt_tokens, completion_tokens, flaw TEXT);"
            f"INSERT INTO replies VALUES ('{key}', 'stored', 3, 4, ''); PRAGMA user_version = 1;"
        )
    model = ChatModel("m", serve().url)
    model.server.address = "http://localhost:11434/v1"  # only the key changes: requests still go to our server
    assert model._key(Request("안녕", 0), Settings(0.7, 512, (), 0)) == key
    assert model(["안녕"]) == [["stored"]] and model.usage.tokens == 7


@pytest.fixture
def no_wal(monkeypatch):
    """SQLite's own back end for network drives, which has no shared memory and so no WAL."""
    if sys.platform == "win32":
        pytest.skip("the back end is Unix's")
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **k: connect(f"file:{path}?vfs=unix-dotfile", uri=True, **k))


@pytest.mark.parametrize("wal", [True, False])
def test_the_releases_cache_is_upgraded_whole_even_where_wal_fails(cache, request, wal):
    said = json.loads((STORED / "said.json").read_bytes())[cache.name]
    cache.parent.mkdir()
    shutil.copy(STORED / cache.name, cache)
    assert cache.read_bytes()[18] == 2  # the header's mark of WAL
    if not wal:
        request.getfixturevalue("no_wal")
    for _ in range(2):
        model = ChatModel("m", said["address"], cap_tokens=0)  # with this cap, nothing can be sent
        assert model(said["prompts"], n=2) == said["replies"] and model.bill.requests == 0
    assert thinking_of(model(["think"])[0][0]) == "hm" and "change the seed" in model.notices[-1]
    assert cache.read_bytes()[18] == 1 and list(cache.parent.iterdir()) == [cache]


def test_a_new_cache_never_uses_wal(serve, cache):
    ChatModel("m", serve().url)(["a"])
    assert cache.read_bytes()[18] == 1


@pytest.mark.parametrize(
    "response",
    [
        completion(""),
        completion(None, refusal="No."),
        completion("I'm sorry, but I can't help with that."),
        completion("<think>hm</think>"),
        completion("", finish="length"),
        error(400, "Filtered", code="content_filter"),
    ],
    ids=range(6),
)
def test_a_new_run_asks_again_for_what_was_empty_or_refused_and_mends_its_recording(
    serve, monkeypatch, tmp_path, response
):
    server = serve(lambda body: response if prompt_of(body) == "b" else echo(body))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("TOTLAB_RECORD", str(path := tmp_path / "class.json"))
    sick = load_model("openai:m")
    assert sick(["a", "b"]) == sick(["a", "b"]) == load_model(path)(["a", "b"]) and len(server.requests) == 2
    server.script = echo
    replies = load_model("openai:m")(["a", "b"])
    assert replies[1][0].startswith("b ") and len(server.requests) == 3
    assert load_model(path)(["a", "b"]) == replies


def loaded(name):
    """Takes any model id, and names the loaded model in each reply, as llama.cpp does."""
    return lambda body: (200, completion(*[name] * body.get("n", 1))[1] | {"model": name})


def test_each_model_behind_one_address_and_id_has_its_own_replies(serve, monkeypatch):
    monkeypatch.setattr(models.loading, "CONNECTIONS", [])
    server = serve()
    for name, requests in [("one", 2), ("two", 4), ("one", 5), ("two", 6)]:  # the greeting is always a request
        server.script = loaded(name)
        assert connect("m", server.url)(["a"]) == ChatModel("m", server.url, cap_tokens=0)(["a"]) == [[name]]
        assert len(server.requests) == requests


def test_a_new_reply_that_shows_another_model_keeps_the_old_ones_out_of_its_call(serve):
    server = serve(loaded("one"))
    ChatModel("m", server.url)(["a"])
    server.script = loaded("two")
    model = ChatModel("m", server.url)
    assert model(["a", "b"]) == [["two"]] * 2 and model.usage.cached_replies == 0
    assert f"two now answers for m at {server.url}, in place of one" in model.notices[0]


def test_a_router_that_names_another_model_each_time_is_asked_once_for_each_sample(serve):
    names = cycle("xyz")
    server = serve(lambda body: loaded(next(names))(body))
    assert len(ChatModel("m", server.url)(list("abcdefg"))) == len(server.requests) == 7


def test_replies_from_the_disk_are_counted(serve):
    url = serve().url
    first = ChatModel("m", url)
    second = ChatModel("m", url)
    first(["a"], n=2)
    first(["b"], n=2, temperature=0)
    second(["a"], n=3)
    assert (first.usage.cached_replies, second.usage.cached_replies, second.usage.fresh_tokens) == (0, 2, 5)


@pytest.mark.parametrize(
    "finish, flaws, stored",
    [
        ("aborted", {"cut off": 1}, False),
        ("abort", {"cut off": 1}, False),
        ("insufficient_system_resource", {"cut off": 1}, False),
        ("error", {"cut off": 1}, False),
        ("length", {"cut off": 1}, True),
        ("MAX_TOKENS", {"cut off": 1}, True),
        ("stop", {}, True),
        ("eos", {}, True),
        ("end_turn", {}, True),
        (None, {}, True),
    ],
)
def test_a_reply_that_the_server_ended_is_cut_off_and_asked_for_again(serve, finish, flaws, stored):
    server = serve(lambda _: completion("It is\nlikely th", finish=finish))
    for _ in range(2):
        model = ChatModel("m", server.url)
        assert model(["a"]) == [["It is\nlikely th"]] and model.usage.flaws == flaws
    assert len(server.requests) == (1 if stored else 2)
    assert model(["a"], stop="\n") == [["It is"]] and model.usage.flaws == flaws  # the stop came first


def test_format_2_replays_and_belongs_to_the_first_model_that_names_itself(serve, cache):
    server = serve(lambda _: completion("stored", reasoning="hm"))
    ChatModel("m", server.url)(["a"])
    with closing(sqlite3.connect(cache)) as database:
        database.executescript("DROP TABLE authors; PRAGMA user_version = 2")
    for name, reply in [("one", "stored"), ("two", "two"), ("one", "stored")]:
        server.script = loaded(name)
        assert ChatModel("m", server.url)(["a", f"{name} {len(server.requests)}"])[0] == [reply]
