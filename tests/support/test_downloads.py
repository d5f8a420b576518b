"""Downloads, from a loopback server."""

import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from totlab import InputError
from totlab import paper as evidence
from totlab.cli import main
from totlab.paper import files
from totlab.tasks import gsm8k

FILES = {"logs/one.json": b"[1]", "logs/deep/two.json": b"[2, 2, 2]"}


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(name := self.path[self.path.index("/logs") :])
        data, fault = FILES[name[1:]], self.server.fault if "two" in self.path else ""
        if fault != "hang up":
            self.send_response(404 if fault == "missing" else 200)
            self.send_header("Content-Length", len(data))
            self.end_headers()
            self.wfile.write({"partial": data[:3], "corrupt": data[::-1]}.get(fault, data))

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.fault = [], ""
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.delenv("TOTLAB_PAPER_DIR", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("TOTLAB_GSM8K_DIR", raising=False)
        checksums = {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}
        for pinned in (files.FILES, gsm8k.FILES):
            monkeypatch.setattr(pinned, "server", f"http://127.0.0.1:{server.server_port}")
            monkeypatch.setattr(pinned, "checksums", checksums)
        yield server
        server.shutdown()


def stored():
    return {
        str(p.relative_to(files.FILES.folder())): p.read_bytes() for p in files.FILES.folder().rglob("*") if p.is_file()
    }


def test_nothing_is_downloaded_until_asked_and_then_only_once(mirror):
    assert not evidence.available() and evidence.figures()
    with pytest.raises(InputError, match="totlab fetch"):
        evidence.game24_trees()
    assert mirror.asked == []
    assert main(["fetch", "paper"]) == main(["fetch", "paper"]) == 0
    assert stored() == FILES and len(mirror.asked) == 2 and evidence.available()
    (files.FILES.folder() / "logs/one.json").write_text("[")
    with pytest.raises(InputError, match="Cannot read .* Run `.*totlab fetch`"):
        files.load("logs/one.json")
    assert main(["fetch", "paper"]) == 0 and stored() == FILES and len(mirror.asked) == 3


def test_gsm8k_comes_too_unless_a_mirror_of_the_paper_is_named(mirror):
    with pytest.raises(InputError, match="totlab fetch.*TOTLAB_GSM8K_DIR"):
        gsm8k.held_out_puzzles()
    assert main(["fetch", "--mirror", files.FILES.server]) == 0 and evidence.available()
    assert not gsm8k.FILES.available()
    assert main(["fetch"]) == 0 and gsm8k.FILES.available()


@pytest.mark.parametrize("fault", ["missing", "partial", "corrupt", "hang up"])
def test_a_bad_download_leaves_nothing_half_written_and_resumes(mirror, capsys, fault):
    mirror.fault = fault
    assert main(["fetch", "paper"]) == 2
    assert re.search("Could not download logs/deep/two.json.*Run `.*totlab fetch`", capsys.readouterr().err)
    assert list(stored()) == ["logs/one.json"] and not evidence.available()
    mirror.fault = ""
    assert main(["fetch", "paper"]) == 0 and stored() == FILES and mirror.asked.count("/logs/one.json") == 1


def test_a_named_copy_is_checked_and_never_written(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("TOTLAB_PAPER_DIR", str(tmp_path))
    for action in (evidence.fetch, evidence.available):
        with pytest.raises(InputError, match="logs/one.json"):
            action()
    assert mirror.asked == [] and stored() == {}
