import json
from functools import partial

import pytest
from alphabet_grid import PUZZLE, ROWS, WORDS
from chat_server import completion, hopeless, perfect, prompt_of

from totlab import InputError, load_model
from totlab.cli import main
from totlab.experiment import attempt, estimate
from totlab.tasks import crosswords


@pytest.mark.parametrize("script, accuracy", [(perfect, 1), (hopeless, 0)])
def test_bench_on_a_chat_model(serve, monkeypatch, capsys, script, accuracy):
    monkeypatch.setenv("OPENAI_BASE_URL", serve(script).url)
    assert main(["bench", "crosswords", "--rows", "1-2", "--json", "--model", "openai:scripted"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert list(results) == ["io", "cot", "tot", "no_prune", "no_backtrack"]
    assert {(r["accuracy"], r["games"], r["n"]) for r in results.values()} == {(accuracy, accuracy, 2)}


def test_bench_and_estimate_find_the_crossword_model(capsys):
    assert main(["bench", "crosswords", "--rows", "1-1"]) == 0
    assert capsys.readouterr().out.split()[:6] == [
        "Model:",
        "pocket-crosswords",
        "method",
        "letters",
        "words",
        "solved",
    ]
    assert estimate(crosswords.io, [PUZZLE], crosswords).prompt_tokens > 5 * 50


def test_the_ablations_take_away_what_they_say(serve, monkeypatch, capsys, tmp_path):
    """The first word is wrong and puts two slots in doubt. Only pruning takes it out in time."""
    (tmp_path / "own.json").write_text(json.dumps({"clues": list(WORDS), "rows": ROWS}))
    words = WORDS | {"h1": "ZZCDE"}
    script = lambda body: completion(*[words[prompt_of(body).rpartition("Clue: ")[2][:2]]] * body.get("n", 1))  # noqa: E731
    monkeypatch.setenv("OPENAI_BASE_URL", serve(script).url)
    monkeypatch.setenv("TOTLAB_CAP_TOKENS", "inf")
    assert main(["bench", "crosswords", "--puzzles", str(tmp_path / "own.json"), "--json", "--model", "openai:m"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert [results[name]["games"] for name in ("tot", "no_prune", "no_backtrack")] == [1, 0, 0]
    for name, knobs in [("tot", {}), ("no_prune", {"threshold": 0}), ("no_backtrack", {"threshold": 0, "most": 1})]:
        trial = attempt(partial(crosswords.tot, **knobs), load_model("openai:m"), crosswords.start(PUZZLE))
        assert results[name]["puzzles"][0]["answer"] == trial.answer
        assert results[name]["clashes"] == sum(map(bool, map(crosswords.fault, trial.root.walk())))
        assert (results[name]["tokens"] < trial.tokens) == bool(knobs), "an ablation pays for no evaluator"


@pytest.mark.parametrize("share", [-0.1, 40, float("nan"), float("inf"), "40%", "0,4", "", None])
def test_a_bad_share_is_refused(capsys, share):
    with pytest.raises(InputError, match="from 0 to 1, such as 0.4"):
        crosswords.hide_words(PUZZLE, share)
    assert main(["bench", "crosswords", f"--hide={share}"]) == 2
    assert "--hide: it takes a share from 0 to 1, such as 0.4" in capsys.readouterr().err


def test_only_a_crossword_has_words_to_hide(capsys):
    with pytest.raises(InputError, match="one crosswords.Puzzle, not a list"):
        crosswords.hide_words([PUZZLE], 0.4)
    assert main(["bench", "game24", "--hide", "0.4"]) == 2
    assert "for crosswords, not for game24" in capsys.readouterr().err


def test_bench_gives_every_method_the_same_shortened_clues_and_says_so(model, capsys):
    def bench(*options):
        assert main(["bench", "crosswords", "--rows", "2-2", "--seed", "1", *options]) == 0
        return capsys.readouterr().out

    methods = {"io": crosswords.io, "overwrite": crosswords.overwrite, "tot_b1": crosswords.breadth_one}
    results = json.loads(bench("--hide", "0.4", "--json", "--methods", ",".join(methods)))
    puzzle = crosswords.hide_words(crosswords.held_out_puzzles()[1], 0.4, seed=1)
    for name, method in methods.items():
        trial, result = attempt(partial(method, seed=1), model, crosswords.start(puzzle)), results[name]
        assert (result["hide"], result["tokens"], result["puzzles"][0]["answer"]) == (0.4, trial.tokens, trial.answer)
    assert "pocket-crosswords, with 40% of each clue's words hidden\n" in bench("--hide", "0.4", "--methods", "io")
    assert "hid" not in bench("--methods", "io") + bench("--methods", "io", "--json")
    assert bench("--methods", "io", "--json", "--hide", "0") == bench("--methods", "io", "--json")
