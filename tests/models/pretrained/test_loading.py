"""A model loads whole or not at all, and a lesson runs either way."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from tiny_models import PROMPTS, needs_pretrained, random_model

from totlab import InputError, load_model
from totlab.models import pretrained

COMMIT = "c" * 40


class Hub(BaseHTTPRequestHandler):
    """Serves the files of `server.folder` as any model, unless `server.refusal` is set."""

    def do_GET(self):
        self.server.requests.append(self.path)
        path = self.path.partition("?")[0]
        files = sorted(self.server.folder.iterdir())
        if self.server.refusal:
            self.send(401, b"", {"X-Error-Code": self.server.refusal})
        elif "/tree/" in path:
            entries = [{"type": "file", "path": f.name, "size": f.stat().st_size, "oid": tag_of(f)} for f in files]
            self.send(200, json.dumps(entries).encode(), {})
        elif path.startswith("/api/"):
            siblings = [{"rfilename": file.name} for file in files]
            self.send(200, json.dumps({"id": "lab/tiny", "sha": COMMIT, "siblings": siblings}).encode(), {})
        else:
            file = self.server.folder / path.rpartition("/")[2]
            self.send(200, file.read_bytes(), {"X-Repo-Commit": COMMIT, "ETag": tag_of(file)})

    do_HEAD = do_GET

    def send(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def tag_of(file):
    return hashlib.sha1(file.read_bytes()).hexdigest()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    from huggingface_hub import constants

    random_model(tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder = tmp_path / "served"
        server.refusal = ""
        server.requests = []
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("TOTLAB_LIVE_PRETRAINED", raising=False)
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        template = f"{constants.ENDPOINT}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@needs_pretrained
@pytest.mark.parametrize("lost", ["tokenizer.json", "model.safetensors"])
def test_an_interrupted_download_is_finished_and_a_whole_one_needs_no_network(hub, tmp_path, lost):
    expected = load_model("hf:lab/tiny")(PROMPTS, max_tokens=5)
    [file] = tmp_path.glob(f"hub/*/snapshots/*/{lost}")
    file.unlink()
    shutil.rmtree(tmp_path / "cache")
    assert load_model("hf:lab/tiny")(PROMPTS, max_tokens=5) == expected
    hub.requests.clear()
    load_model("hf:lab/tiny")
    assert hub.requests == []


@needs_pretrained
def test_a_gated_model_says_how_to_get_access(hub):
    hub.refusal = "GatedRepo"
    with pytest.raises(InputError, match="need access.*hf auth login"):
        load_model("hf:lab/tiny")


@needs_pretrained
def test_with_no_weights_and_no_network_a_lesson_says_so_and_replays(hub, capsys):
    hub.shutdown()
    hub.server_close()
    recording = load_model("smollm2-recording")
    assert pretrained.live_or(recording) is recording
    [line] = capsys.readouterr().out.splitlines()
    assert "Replaying" in line and "your connection" in line
    assert not pretrained.available()


@needs_pretrained
def test_a_lesson_runs_the_model_if_it_can(hub):
    assert pretrained.live_or("smollm2-recording", "hf-int8:lab/tiny").name == "hf-int8:lab/tiny"


@pytest.mark.parametrize("switch, reason", [("0", "TOTLAB_LIVE_PRETRAINED is 0"), ("1", "needs torch")])
def test_a_lesson_says_why_it_replays(monkeypatch, capsys, switch, reason):
    monkeypatch.setenv("TOTLAB_LIVE_PRETRAINED", switch)
    monkeypatch.setattr("totlab.support.libraries.find_spec", lambda name: None)
    assert "recorded" in pretrained.live_or("smollm2-recording").name
    assert reason in capsys.readouterr().out


@needs_pretrained
def test_a_folder_that_is_not_a_whole_chat_model_is_named_for_what_it_is(tmp_path):
    with pytest.raises(InputError, match="no chat template"):
        load_model(random_model(tmp_path / "base", template=None))
    folder = tmp_path / "model"
    name = random_model(folder)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 5}))
    with pytest.raises(InputError, match="lack model.layers.4"):
        load_model(name)
    (folder / "tokenizer.json").unlink()
    with pytest.raises(InputError, match="lacks tokenizer.json"):
        load_model(name)
    (folder / "model.safetensors").rename(folder / "adapter_model.safetensors")
    (folder / "adapter_config.json").write_text("{}")
    with pytest.raises(InputError, match="holds adapters"):
        load_model(name)


@needs_pretrained
def test_a_models_own_code_is_never_run(tmp_path):
    name = random_model(tmp_path / "custom")
    (tmp_path / "custom/own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (tmp_path / "custom/config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(InputError, match="no code of its own"):
        load_model(name)
    assert not (tmp_path / "ran").exists()


@needs_pretrained
def test_the_user_chooses_the_device(tmp_path, monkeypatch):
    name = random_model(tmp_path)
    monkeypatch.setenv("TOTLAB_DEVICE", "abacus")
    with pytest.raises(InputError, match="Cannot use the device 'abacus'"):
        load_model(name)
    assert pretrained.load(name, device="cpu").device.type == "cpu"
    with pytest.raises(InputError, match="only on the CPU"):
        pretrained.load(name.replace("hf:", "hf-int8:"), device="mps")
