import os

import pytest
from classes import pretend_to_run
from sample_class import cached_sets

from totlab.cli import main
from totlab_grader import grading, reports, sandbox


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """`totlab grade` in this process, in the test's folder, with no code run. It returns all that was printed."""

    def run(*options, status=0):
        code = main(["grade", *options, "--no-sandbox"])
        printed = "".join(capsys.readouterr())
        assert code == status, printed
        return printed

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(sandbox, "run", pretend_to_run)
    monkeypatch.setattr(reports, "page", lambda *_: b"")
    monkeypatch.setattr(grading, "read_sets", cached_sets)
    return run
