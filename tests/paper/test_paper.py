"""The download, against a loopback server; and, given the paper's data, the recount."""

import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import mean

import nbformat
import pytest
from helpers import ROOT
from pytest import approx

from totlab import InputError
from totlab import paper as evidence
from totlab.cli import main
from totlab.methods import dfs
from totlab.paper import files
from totlab.tasks import crosswords, game24, gsm8k
from totlab.viz import draw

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
    return {str(p.relative_to(files.folder())): p.read_bytes() for p in files.folder().rglob("*") if p.is_file()}


def test_nothing_is_downloaded_until_asked_and_then_only_once(mirror):
    assert not evidence.available() and evidence.figures()
    with pytest.raises(InputError, match="totlab fetch"):
        evidence.game24_trees()
    assert mirror.asked == []
    assert main(["fetch", "paper"]) == main(["fetch", "paper"]) == 0
    assert stored() == FILES and len(mirror.asked) == 2 and evidence.available()
    (files.folder() / "logs/one.json").write_text("[")
    with pytest.raises(InputError, match="Cannot read .* Run `totlab fetch`"):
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
    assert re.search("Could not download logs/deep/two.json.*Run `totlab fetch`", capsys.readouterr().err)
    assert list(stored()) == ["logs/one.json"] and not evidence.available()
    mirror.fault = ""
    assert main(["fetch", "paper"]) == 0 and stored() == FILES and mirror.asked.count("/logs/one.json") == 1


def test_a_named_copy_is_checked_and_never_written(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("TOTLAB_PAPER_DIR", str(tmp_path))
    for action in (evidence.fetch, evidence.available):
        with pytest.raises(InputError, match="logs/one.json"):
            action()
    assert mirror.asked == [] and stored() == {}


def test_the_shipped_figures_are_those_of_the_paper_and_its_logs():
    figures = evidence.figures()
    counts, writing = figures["game24"], figures["writing"]
    assert [sum(counts[f"{method}_right"]) for method in ("io", "cot", "cot_sc")] == [734, 402, 9]
    assert [sum(map(bool, counts[f"{method}_right"])) for method in ("io", "cot")] == [33, 49]
    assert (sum(map(any, counts["beam_right"])), sum(beam[0] for beam in counts["beam_right"])) == (69, 62)
    assert counts["cot_dead_after_step_1"] == approx(0.630, abs=5e-4)
    assert counts["dollars"] == approx({"io": 0.138, "cot": 0.4705, "tot": 0.745}, abs=5e-4)
    assert counts["tot_tokens"] == approx({"prompt": 13879, "completion": 5479}, abs=0.5)
    assert (counts["sure_precision"], counts["sure_recall"]) == approx((0.97, 0.51), abs=0.01)
    assert writing["coherence"] == approx({"io": 6.193, "cot": 6.927}, abs=5e-4)
    assert writing["all_endings_kept"] == approx({"io": 0.73, "cot": 0.58, "tot": 0.56}, abs=0.01)
    votes = {name: [round(100 * share) for share in shares] for name, shares in writing["votes_by_position"].items()}
    assert votes == {"plans": [9, 21, 17, 21, 31], "passages": [15, 39, 21, 13, 11]}
    assert {name: [round(100 * x, 2) for x in m.values()] for name, m in figures["crosswords"]["marks"].items()} == {
        "io": [38.72, 14, 0],
        "cot": [40.9, 15.85, 1],
        "tot": [78, 60, 20],
        "best_state": [82.4, 67.5, 35],
        "last_state": [69, 44, 0],
        "no_prune": [65.4, 41.5, 5],
    }
    assert figures["crosswords"]["right_boards_pruned"] == approx(0.295, abs=5e-4)


def test_the_shipped_beams_say_where_each_search_was_lost():
    counts = evidence.figures()["game24"]
    searches = [[*alive, right] for alive, right in zip(counts["beam_alive"], counts["beam_right"], strict=True)]
    assert {tuple(map(len, beams)) for beams in searches} == {(5, 5, 5, 5)}
    assert [sum(any(beams[step]) for beams in searches) for step in range(4)] == [84, 76, 74, 69]
    not_on_top = [number for number, beams in enumerate(searches, 1) if any(beams[-1]) and not beams[-1][0]]
    assert not_on_top == [12, 27, 38, 55, 59, 71, 74]


def test_the_logs_give_the_shipped_figures(paper):
    assert evidence.fetch() == paper.resolve()
    assert evidence.recount() == {part: figures for part, figures in evidence.figures().items() if part != "pocket"}


def test_logged_searches_are_trees_like_ours(paper):
    trees = evidence.game24_trees()
    assert mean(bool(game24.solved(beam[0])) for _, beam in trees) == 0.62
    assert draw(trees[0][0], trees[0][1][0], overlay=True).get_label().startswith("4 5 6 10: solved")
    assert {(len(root.children), best.depth) for root, best in evidence.writing_trees()} == {(5, 2)}


def test_our_dfs_retraces_the_papers_in_all_20_games(paper):
    generate, evaluate = evidence.crossword_thoughts()
    for puzzle, (_, logged) in zip(evidence.crossword_puzzles(), evidence.crossword_trees(), strict=True):
        end = dfs(crosswords.start(puzzle), generate, evaluate, 10, threshold=1)
        assert [node.thought for event, node in end.history if event == "score"] == [node.thought for node in logged]
    with pytest.raises(InputError, match="never judged"):
        evaluate([crosswords.start(evidence.crossword_puzzles()[0]).grow("h1. ZZZZZ")])


def test_lesson_09_is_saved_without_the_logs():
    cells = nbformat.read(ROOT / "notebooks/09_reading_the_paper.ipynb", as_version=4).cells
    assert any(output.get("text", "").startswith("No logs") for cell in cells for output in cell.get("outputs", []))
