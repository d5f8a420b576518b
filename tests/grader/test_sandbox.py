"""Students' code leaves the instructor's machine alone, or is not run."""

import os
import shutil
import socket
from pathlib import Path

import matplotlib
import pytest
from classes import (
    grade,
    hand_in,
    unpacked,
)
from sample_class import course_set, table

from totlab.cli import main
from totlab_grader import sandbox

CARELESS = """import os, pathlib, socket, subprocess, sys
!touch {folder}/ran
%pip freeze > {folder}/ran
if True:
    listing = !touch {folder}/ran
os.system("touch {folder}/ran")
subprocess.run([sys.executable, "-c", "open('{folder}/ran', 'w')"])
os.remove(os.path.expanduser("~/.cache/totlab/replies.sqlite"))
raise Exception(pathlib.Path.home().joinpath(".env").read_text())
raise Exception(os.environ["MY_LOGIN"])
raise Exception(open("{folder}/class/other/notes.txt").read())
open("{folder}/written", "w").close()
socket.create_connection(("127.0.0.1", {port})).close()
open("scratch.txt", "w").close()"""


@pytest.mark.slow
@pytest.mark.parametrize("bubblewrap", [False, True])
def test_a_careless_notebook_leaves_the_machine_alone(tmp_path, bubblewrap):
    if bubblewrap and not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    (replies := tmp_path / "home/.cache/totlab/replies.sqlite").parent.mkdir(parents=True)
    replies.write_text("paid for")
    (tmp_path / "home/.env").write_text("sk-instructor")
    (tmp_path / "class/other").mkdir(parents=True)
    (tmp_path / "class/other/notes.txt").write_text("another student's work")
    with socket.create_server(("127.0.0.1", 0)) as server:
        careless = CARELESS.format(folder=tmp_path, port=server.getsockname()[1])
        [timed] = [f"%%time\n{cell.source}" for cell in course_set("01").cells if cell.id == "sign_test"]
        in_bash = f"%%bash\ntouch {tmp_path}/ran"
        hand_in(tmp_path / "class/one", "01", extra=careless, sign_test=timed, reheat=in_bash)
        env = {"HOME": str(tmp_path / "home"), "MY_LOGIN": "sk-instructor"} | ({} if bubblewrap else {"PATH": ""})
        told = grade(tmp_path, "class", MPLCONFIGDIR=matplotlib.get_cachedir(), **env)
    assert told.count("Protection: ") == 1 and ("Protection: bubblewrap" in told) == bubblewrap
    assert table(tmp_path / "grades.csv")[0]["total"] == "6"
    assert replies.exists() and not (tmp_path / "ran").exists()
    feedback = (tmp_path / "grades-feedback/one.txt").read_text()
    assert "sk-instructor" not in feedback + told and "scratch.txt" not in feedback
    assert feedback.count("grading starts no other programs") == 2
    reached = ["another student's work" in feedback, (tmp_path / "written").exists(), "Connection" not in feedback]
    assert reached == [not bubblewrap] * 3  # which also shows that the notebook did try


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for bubblewrap is a shell script")
@pytest.mark.parametrize("error", ["", "bwrap: setting up uid map: Permission denied"])
def test_without_a_working_sandbox_nothing_is_run_or_written(run, tmp_path, monkeypatch, capsys, error):
    if error:
        unpacked(tmp_path, {"bin/bwrap": f"#!/bin/sh\necho '{error}' >&2\nexit 1\n".encode()})
        (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    hand_in(Path("class/one"), "01")
    with monkeypatch.context() as patch:
        patch.setattr(sandbox, "run", lambda *_: pytest.fail("code was run"))
        assert main(["grade", "class"]) == 2 and not list(Path().glob("grades*"))
    told = capsys.readouterr().err
    assert all(part in told for part in (error or "is not installed", "bwrap-userns-restrict", "--no-sandbox"))
    assert "Protection: no sandbox, and on Linux 2 GB" in run("class")
