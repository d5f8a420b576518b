import json
import random
from functools import partial
from itertools import combinations

import pytest
from chat_server import completion, hopeless, perfect, prompt_of
from helpers import ROOT, Scripted, label_boxes, move_to_both_ends, overlapping

from totlab import InputError, load_model
from totlab.cli import main
from totlab.experiment import attempt, estimate
from totlab.tasks import crosswords
from totlab.tasks.crosswords.puzzles import read_clues
from totlab.viz import draw, draw_crossword, explore_crosswords
from totlab.viz.tree.scene import scene_of

ROWS = ["ABCDE", "FGHIJ", "KLMNO", "PQRST", "UVWXY"]
WORDS = dict(zip(crosswords.SLOTS, ROWS + ["".join(column) for column in zip(*ROWS)]))
PUZZLE = crosswords.Puzzle(list(WORDS), ROWS)  # each clue is the name of its slot


def speller(**replies):
    """Knows every word but those given."""
    return Scripted(lambda prompt, _: (WORDS | replies)[prompt.rpartition("Clue: ")[2][:2]])


@pytest.fixture(scope="module")
def model():
    return load_model("pocket-crosswords")


def test_the_grids_are_distinct_and_no_clue_gives_its_word_away():
    tests, tuning = crosswords.held_out_puzzles(), crosswords.tuning_puzzles()
    words = [{*p.rows, *map("".join, zip(*p.rows))} for p in tests + tuning]
    assert len(tests) == 40 and {len(grid) for grid in words} == {10}
    assert max(len(a & b) for a, b in combinations(words, 2)) <= 2
    for p in tests + tuning:
        answers = [*p.rows, *map("".join, zip(*p.rows))]
        assert not [word for word, clue in zip(answers, p.clues, strict=True) if word in clue.upper()]
    trained = read_clues(ROOT / "totlab/training/corpora/dictionary.txt")
    assert not {clue.lower() for p in tests + tuning for clue in p.clues} & set(map(str.lower, trained.values()))


@pytest.mark.parametrize(
    "reply, word",
    [
        ("M O T O R", "MOTOR"),
        ("motor.", "MOTOR"),
        ("Word: M-O-T-O-R", "MOTOR"),
        ("Sure!\nThe word is **motor**.", "MOTOR"),
        ("Sure!\nMOTOR", "MOTOR"),
        ("The answer that fits is: “Motor” (an engine)", "MOTOR"),
        ("<think>rotor</think>MOTOR", "MOTOR"),
        ("M O T O R\n\nClue: Another\nWord: O T H E R", "MOTOR"),
        ("engine", "ENGINE"),
        ("M O _ O R", ""),
        ("I cannot help with that.", ""),
        ("", ""),
    ],
)
def test_read_word(reply, word):
    assert crosswords.read_word(reply) == word


def test_no_reply_breaks_the_parsers_or_the_board():
    rng, root = random.Random(0), crosswords.start(PUZZLE)
    pieces = [
        "h1. ",
        "v5.",
        "h9. ",
        "Word:",
        " is ",
        "ß",
        "ABCDE",
        "abc",
        " ",
        "\n",
        "(",
        ")",
        "*",
        "_",
        "말",
        "é",
        "7",
    ]
    for _ in range(3000):
        reply = "".join(rng.choices(pieces, k=rng.randrange(8)))
        assert crosswords.read_word(reply).isalpha() or crosswords.read_word(reply) == ""
        node = root.grow(reply)
        assert len(node.state.letters) == 25 and 0 <= crosswords.marks(node)["letters"] <= 1
    assert crosswords.read_word("word " * 200_000) == ""


def test_marks_count_rows_and_columns():
    node = crosswords.start(PUZZLE).grow("h1. abcde\nh2. FGHIJ\nh3. KLMNO\nh4. PQRST\nh5. UVWXZ")
    assert crosswords.marks(node) == {"letters": 24 / 25, "words": 0.8}
    assert crosswords.solved(node).reason == "8 of 10 words are right" and not crosswords.alive(node)


def test_a_wrong_word_goes_in_fails_a_crossing_and_comes_out():
    root = crosswords.start(PUZZLE)
    assert crosswords.solved(crosswords.tot(speller(h1="ZZCDE"), root))
    assert [frame.title for frame in scene_of(root).frames()[1:3]] == [
        "Step 1: try h1. ZZCDE",
        "Step 2: try h2. FGHIJ in place of h1. ZZCDE",
    ]
    shown = [text.get_text() for text in draw_crossword(root, step=1).axes[0].texts]
    assert root.children[0].value == 0.8 and "?v1 Z____ v1 (AFKPU)" in shown
    assert not crosswords.solved(crosswords.tot(speller(h1="ZZCDE"), crosswords.start(PUZZLE), threshold=0, most=1))


def test_bad_guesses_are_counted_and_the_search_goes_on():
    trial = attempt(crosswords.tot, speller(h1="TOOLONG", v1="no idea at all", h3="ZLMNO"), crosswords.start(PUZZLE))
    assert trial.root.exchanges[0].unreadable == 8 and trial.root.unreadable > 16 and trial.answer.count("_") == 1
    placed = crosswords.start(PUZZLE).grow("h1. ABCDE")
    assert len(crosswords.fill(speller(v1="ZFKPU"), [placed])) == 3
    [clash] = [child for child in placed.children if child.dropped == "clash"]
    assert crosswords.fault(clash) == "it clashes with A____"


def test_a_ragged_grid_keeps_its_good_rows():
    trial = attempt(crosswords.io, speller(h2="FGH", h4="PQRSTU"), crosswords.start(PUZZLE))
    assert (trial.answer, trial.root.unreadable) == ("ABCDE/_____/KLMNO/_____/UVWXY", 2)


def test_no_method_reads_the_answer_key(model):
    puzzle = crosswords.tuning_puzzles()[0]
    for method in (crosswords.io, crosswords.cot, crosswords.tot, crosswords.breadth_one, crosswords.overwrite):
        ends = [method(model, crosswords.start(p)) for p in (puzzle, crosswords.Puzzle(puzzle.clues, ROWS))]
        assert ends[0].state.letters == ends[1].state.letters


@pytest.mark.parametrize(
    "entry, cause",
    [
        ({"clues": list(WORDS)[:9], "rows": ROWS}, "10 clues .* not 9"),
        ({"clues": list(WORDS), "rows": ROWS[:4]}, "5 rows, not 4"),
        ({"clues": list(WORDS), "rows": [*ROWS[:4], "UVWX"]}, "row 5 is 'UVWX'"),
        ({"clues": list(WORDS), "rows": ["AB#DE", *ROWS[1:]]}, "row 1"),
        ({"clues": [" ", *list(WORDS)[1:]], "rows": ROWS}, "number 1 is empty"),
        ({"clues": 7, "rows": ROWS}, "not 1"),
        ([list(WORDS), list("ABC")], "25 letters, not 3"),
        ({"rows": ROWS}, '"clues" and "rows"'),
    ],
)
def test_a_crossword_of_the_wrong_shape_is_refused_with_the_cause(tmp_path, entry, cause):
    (tmp_path / "own.json").write_text(json.dumps([{"clues": list(WORDS), "rows": ROWS}, entry]))
    with pytest.raises(InputError, match=f"Crossword 2 of .*{cause}"):
        crosswords.read_puzzles(tmp_path / "own.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp949"])
def test_a_learners_file_is_read_as_editors_save_it(tmp_path, encoding):
    clue = "줄무늬가 있는 말" if encoding == "cp949" else "Café"
    entry = {"clues": [clue, *list(WORDS)[1:]], "rows": [" ".join(row).lower() for row in ROWS]}
    (tmp_path / "own.json").write_text(json.dumps(entry, ensure_ascii=False), encoding)
    assert crosswords.read_puzzles(tmp_path / "own.json") == [crosswords.Puzzle(entry["clues"], ROWS)]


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


@pytest.mark.parametrize("picture", [draw, draw_crossword])
def test_a_long_search_stays_legible(picture):
    root, rng = crosswords.start(PUZZLE), random.Random(0)
    guesser = Scripted(lambda prompt, _: "".join(c if c != "_" else rng.choice("AB") for c in prompt[-15:-6:2]))
    best = crosswords.tot(guesser, root, threshold=0)
    figure = picture(root, best, overlay=True)
    assert not overlapping(label_boxes(figure))
    assert figure.bbox.width < 1100


def test_the_widget_works_at_both_ends_and_explains_a_broken_search(model):
    changed, _ = move_to_both_ends(explore_crosswords(crosswords.tot, model, crosswords.tuning_puzzles()[:2]))
    assert changed >= {"grid", "budget", "overlay"}
    assert "threshold" in explore_crosswords(crosswords.io, model).error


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


def is_part_of(short, long):
    words = iter(long.split())
    return all(word in words for word in short.split())


def test_hiding_takes_that_share_of_each_clue_and_a_larger_share_takes_more():
    for seed, puzzle in enumerate(crosswords.tuning_puzzles()):
        assert crosswords.hide_words(puzzle, 0, seed) == puzzle
        before = puzzle
        for share in (0.1, 0.4, 0.5, 0.9, 1):
            after = crosswords.hide_words(puzzle, share, seed)
            assert after.rows == puzzle.rows and all(map(is_part_of, after.clues, before.clues))
            for short, whole in zip(after.clues, puzzle.clues):
                assert abs(len(short.split()) - max(1, (1 - share) * len(whole.split()))) < 1
            before = after


def test_hiding_is_unbiased_and_depends_only_on_the_clue_and_the_seed():
    puzzle = crosswords.Puzzle(["a b c", "말", *list(WORDS)[2:]], ROWS)
    hidden = [crosswords.hide_words(puzzle, 0.4, seed).clues for seed in range(1000)]
    assert all(550 < sum(word in clues[0] for clues in hidden) < 650 for word in "abc")
    assert {clues[1] for clues in hidden} == {"말"}
    moved = crosswords.Puzzle(puzzle.clues[::-1], ROWS[::-1])
    assert [crosswords.hide_words(moved, 0.4, seed).clues[::-1] for seed in range(20)] == hidden[:20]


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


def test_overwriting_corrects_a_word_that_no_backtracking_must_keep():
    def reply(prompt, _):  # h1 is wrong until a crossing word has changed it
        slot, pattern = prompt.rpartition("Clue: ")[2][:2], prompt[-15:-6:2]
        return "ZBCDE" if (slot, pattern) == ("h1", "_____") else WORDS[slot]

    end = crosswords.overwrite(Scripted(reply), crosswords.start(PUZZLE))
    assert crosswords.solved(end) and end.path[1].thought == "h1. ZBCDE" and crosswords.fault(end)
    assert not crosswords.solved(crosswords.tot(Scripted(reply), crosswords.start(PUZZLE), threshold=0, most=1))


def test_overwriting_repeats_no_board_and_stops_after_twenty_steps():
    end = crosswords.overwrite(speller(h1="ZBCDE"), crosswords.start(PUZZLE))
    assert len({node.state for node in end.path}) == len(end.path) < 20
    restless = Scripted(lambda prompt, _: "".join(random.Random(prompt).choices("ABCDEFGH", k=5)))
    assert crosswords.overwrite(restless, crosswords.start(PUZZLE)).depth == 20
    assert crosswords.overwrite(restless, crosswords.start(PUZZLE), steps=3).depth == 3


def test_breadth_one_avoids_a_doubted_word_without_going_back():
    root = crosswords.start(PUZZLE)
    end = crosswords.breadth_one(speller(h1="ZZCDE"), root)
    assert crosswords.solved(end) and (root.children[0].thought, root.children[0].value) == ("h1. ZZCDE", 0.8)
    assert [node for node in root.walk() if node.children] == end.path[:-1]
