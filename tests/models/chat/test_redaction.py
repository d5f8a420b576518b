"""However a secret is sent, and wherever the server repeats it, it reaches no file and no message."""

import traceback

import openai
import pytest
from chat_server import completion, error, prompt_of

from totlab import InputError
from totlab.models import ChatModel, save_recording

SECRET = "hunter2-0123456789abcdef"


def settings_for(way, url):
    if way == "header":
        return {"base_url": url, "headers": {"X-Gateway": f"Token {SECRET}"}}
    if way == "authorization":
        return {"base_url": url, "headers": {"Authorization": f"Basic {SECRET}"}}
    if way == "cookie":
        return {"base_url": url, "headers": {"Cookie": f"a=b; session={SECRET}"}}
    if way == "field":
        return {"base_url": url, "extra_body": {"provider": {"api_key": SECRET}}}
    options = {
        "client's key": {"api_key": SECRET},
        "client's token": {"api_key": lambda: SECRET},
        "client's header": {"api_key": "none", "default_headers": {"X-Gateway": SECRET}},
        "client's query": {"api_key": "none", "default_query": {"key": SECRET}},
    }
    return {"client": openai.OpenAI(base_url=url, **options[way])}


def gossip(body):
    if prompt_of(body) == "fail":
        return error(402, f"{SECRET} has no credit")
    return 200, completion(f"You sent {SECRET}", reasoning=SECRET)[1] | {"model": SECRET}


@pytest.mark.parametrize(
    "way",
    [
        "header",
        "authorization",
        "cookie",
        "field",
        "client's key",
        "client's token",
        "client's header",
        "client's query",
    ],
)
def test_a_secret_is_never_stored_or_shown(serve, cache, tmp_path, capsys, way):
    model = ChatModel("m", **settings_for(way, serve(gossip).url))
    with pytest.raises(InputError, match=r"\[key\] has no credit") as caught:
        model(["fail"])
    assert model(["a"]) == [["You sent [key]"]]
    save_recording(model, tmp_path / "r.json")
    stored = b"".join(path.read_bytes() for path in [tmp_path / "r.json", *cache.parent.iterdir()])
    shown = "".join([*traceback.format_exception(caught.value), *capsys.readouterr()])
    assert SECRET.encode() not in stored and SECRET not in shown


def test_ordinary_words_in_headers_and_fields_leave_replies_alone(serve):
    reply = "Tree of Thoughts research, as application/json, for user-12345678"
    settings = {
        "headers": {"X-Title": "Tree of Thoughts", "X-Team": "research"},
        "extra_body": {"user": "user-12345678"},
    }
    assert ChatModel("m", serve(lambda _: completion(reply)).url, **settings)(["a"]) == [[reply]]


def test_a_redirect_is_followed(serve):
    target = serve(gossip).url
    url = serve(lambda _: (307, "", {"Location": f"{target}/chat/completions"})).url
    assert ChatModel("m", url, SECRET)(["a"]) == [["You sent [key]"]]
