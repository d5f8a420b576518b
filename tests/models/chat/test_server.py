"""Addresses and keys: where they go, and where they must not."""

import socket

import openai
import pytest
from chat_server import completion, error

from totlab import InputError, load_model
from totlab.cli import main
from totlab.models import ChatModel, save_recording

KEY = "hunter2-0123456789abcdef"


def test_no_key(serve, capsys):
    assert main(["solve", "4 5 6 10", "--model", "openai:m"]) == 2
    assert "No API key. Set OPENAI_API_KEY" in capsys.readouterr().err
    with pytest.raises(InputError, match="No API key, and this server wants one"):
        ChatModel("m", serve(lambda _: error(401, "no")).url)(["a"])


def test_a_wrong_address_is_named_as_it_was_given(serve, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        silent = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        missing = serve(lambda _: (404, "Not found")).url
        for url, cause in [(silent, "Is the server running"), (missing, "No chat API"), ("nonsense", "must look like")]:
            monkeypatch.setenv("OPENAI_BASE_URL", url)
            with pytest.raises(InputError, match=f"{cause}.*OPENAI_BASE_URL"):
                ChatModel("m")(["a"])
            with pytest.raises(InputError, match=f"{cause}.*the address") as caught:
                ChatModel("m", url)(["a"])
            assert "OPENAI_BASE_URL" not in str(caught.value)


def test_the_environments_credentials_go_only_to_the_environments_server(serve, monkeypatch):
    ours = serve()
    theirs = serve()
    secrets = {"API_KEY": KEY, "ORG_ID": "org-x1", "PROJECT_ID": "proj-x2", "ADMIN_KEY": "admin-x3"}
    custom = "X-Secret: custom-x4\nauthorization: custom-x4"
    for name, value in (secrets | {"BASE_URL": ours.url, "CUSTOM_HEADERS": custom}).items():
        monkeypatch.setenv(f"OPENAI_{name}", value)
    load_model("openai:m")(["a"])
    ChatModel("m", theirs.url)(["a"])
    ChatModel("m", theirs.url, "their-own-key")(["b"])
    monkeypatch.delenv("OPENAI_CUSTOM_HEADERS")
    load_model("openai:m")(["b"])
    assert KEY in ours.headers[1] and "org-x1" in ours.headers[0] and "their-own-key" in theirs.headers[1]
    assert [secret for secret in [*secrets.values(), "custom-x4"] if secret in "".join(theirs.headers)] == []


@pytest.mark.parametrize("key", ["anything", "not-needed", "Whatever", "EMPTY", "12345678", "x"])
def test_a_placeholder_key_leaves_replies_alone(serve, key):
    assert ChatModel("m", serve(lambda _: completion(f"She said {key}.")).url, key)(["a"]) == [[f"She said {key}."]]


def test_the_key_is_never_stored_even_if_the_server_repeats_it(serve, cache, tmp_path):
    model = ChatModel("m", serve(lambda _: completion(f"Your key is {KEY}")).url, KEY)
    assert model(["a"]) == [["Your key is [key]"]]
    save_recording(model, tmp_path / "r.json")
    stored = b"".join(path.read_bytes() for path in [tmp_path / "r.json", *cache.parent.iterdir()])
    assert b"Your key is" in stored and KEY.encode() not in stored


def test_the_users_headers_are_sent_and_replace_ours(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-of-the-environment")
    server = serve()
    ChatModel("m", server.url, headers={"authorization": "Basic abc\n", "OpenAI-Organization": "mine"})(["a"])
    sent = server.headers[0].lower()
    assert "authorization: basic abc" in sent and "organization: mine" in sent
    assert "bearer" not in sent and "environment" not in sent


@pytest.mark.parametrize("azure", [False, True])
def test_the_users_client_is_used_but_never_retries_past_the_cap(serve, azure):
    server = serve(lambda _: error(500, "Oops", {"Retry-After": "0"}))
    settings = {"api_key": KEY, "default_headers": {"X-Team": "search"}, "max_retries": 5}
    if azure:
        client = openai.AzureOpenAI(azure_endpoint=server.url, api_version="1", **settings)
    else:
        client = openai.OpenAI(base_url=server.url, **settings)
    model = ChatModel("m", client=client)
    with pytest.raises(InputError, match="failed 5 times"):
        model(["a"])
    assert len(server.requests) == model.bill.requests == 5 and client.max_retries == 5
    assert KEY in server.headers[0] and "x-team: search" in server.headers[0].lower()


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"headers": [KEY]}, "dict of strings"),
        ({"headers": {"X-Number": 1}}, "dict of strings"),
        ({"headers": {"X-Key": f"{KEY}\nHost: other"}}, "Copy it again"),
        ({"headers": {f"X-Key: {KEY}": ""}}, "Copy it again"),
        ({"client": KEY}, "must be an openai.OpenAI"),
    ],
    ids=range(5),
)
def test_bad_headers_and_clients_are_refused_without_being_shown(serve, settings, cause):
    with pytest.raises(InputError, match=cause) as caught:
        ChatModel("m", serve().url, **settings)
    assert KEY not in str(caught.value)


def test_a_client_comes_with_no_other_address_and_is_not_async(serve):
    url = serve().url
    for address, kind in [(url, openai.OpenAI), (None, openai.AsyncOpenAI)]:
        with pytest.raises(InputError, match="must be an openai.OpenAI.*its own address"):
            ChatModel("m", address, client=kind(base_url=url, api_key=KEY))
