"""The task gsm8k, through its command."""

import json

from chat_server import completion, prompt_of

from totlab.cli import main
from totlab.models.prompts import MARK


def test_bench(serve, tmp_path, monkeypatch, capsys):
    server = serve(lambda body: completion(*[" 4." if MARK in prompt_of(body) else "2 + 3 = 5"] * body.get("n", 1)))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    rows = [{"question": f"몇 개? {key}", "answer": f"Add 1 and 2.\n#### {key}"} for key in (4, 5, "1,005")]
    (path := tmp_path / "some.jsonl").write_text("\r\n".join(map(json.dumps, rows)), "utf-8-sig")
    command = ["bench", "gsm8k", "--puzzles", str(path), "--rows", "1-2", "--json"]
    assert main([*command, "--model", "openai:scripted"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert results["cot_sc"]["puzzles"][1] == {"puzzle": "몇 개? 5", "answer": "5", "solved": True}
    assert [row["solved"] for row in results["io"]["puzzles"]] == [True, False]
    assert not any("Add 1" in prompt_of(body) for body in server.requests)
    assert main(command) == 2 and "--model hf:" in capsys.readouterr().err
