import csv
import json
import random
from itertools import combinations

import pytest
from alphabet_grid import ROWS, WORDS
from helpers import ROOT

from totlab import InputError
from totlab.tasks import crosswords
from totlab.tasks.crosswords.puzzles import read_clues


def test_the_grids_are_distinct_and_no_clue_gives_its_word_away():
    tests, tuning = crosswords.held_out_puzzles(), crosswords.tuning_puzzles()
    words = [{*p.rows, *map("".join, zip(*p.rows))} for p in tests + tuning]
    assert len(tests) == 40 and {len(grid) for grid in words} == {10}
    assert max(len(a & b) for a, b in combinations(words, 2)) <= 2
    for p in tests + tuning:
        answers = [*p.rows, *map("".join, zip(*p.rows))]
        assert not [word for word, clue in zip(answers, p.clues, strict=True) if word in clue.upper()]
    trained = read_clues(ROOT / "scripts/train/dictionary.txt")
    assert not {clue.lower() for p in tests + tuning for clue in p.clues} & set(map(str.lower, trained.values()))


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
    with pytest.raises(InputError, match=f"entry 2: .*{cause}"):
        crosswords.read_puzzles(tmp_path / "own.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp949"])
def test_a_learners_file_is_read_as_editors_save_it(tmp_path, encoding):
    clue = "줄무늬가 있는 말" if encoding == "cp949" else "Café"
    entry = {"clues": [clue, *list(WORDS)[1:]], "rows": [" ".join(row).lower() for row in ROWS]}
    (tmp_path / "own.json").write_text(json.dumps(entry, ensure_ascii=False), encoding)
    assert crosswords.read_puzzles(tmp_path / "own.json") == [crosswords.Puzzle(entry["clues"], ROWS)]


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


def jsonl(*values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


FILES = [
    lambda entries: jsonl(*entries),
    lambda entries: json.dumps(entries),
    lambda entries: "\ufeff" + json.dumps(entries, indent=2).replace("\n", "\r\n"),
    lambda entries: json.dumps({"name": "Game of 24", "keywords": ["maths"], "examples": entries}),
]


def test_crosswords_in_json_lines_and_under_a_key(tmp_path):
    puzzles = crosswords.held_out_puzzles()[:2]
    ours = [{"clues": p.clues, "rows": p.rows} for p in puzzles]
    papers = [[p.clues, list("".join(p.rows))] for p in puzzles]
    for text in [jsonl(*ours), jsonl(*papers), json.dumps(papers), json.dumps({"puzzles": ours})]:
        (tmp_path / "own.json").write_text(text, "utf-8")
        assert crosswords.read_puzzles(tmp_path / "own.json") == puzzles
    (tmp_path / "own.json").write_text(jsonl(papers[0]), "utf-8")
    assert crosswords.read_puzzles(tmp_path / "own.json") == puzzles[:1]
    (tmp_path / "own.json").write_text(jsonl(ours[0]) + "\n" + jsonl({"rows": []}), "utf-8")
    with pytest.raises(InputError, match="own.json, line 3: "):
        crosswords.read_puzzles(tmp_path / "own.json")


def test_any_crosswords_survive_any_json_layout(tmp_path):
    rng = random.Random(2)
    for file in FILES[:3] * 5:
        clues = [["".join(rng.choices('ab é말"#/,', k=9)) + "?" for _ in range(10)] for _ in range(rng.randint(1, 3))]
        puzzles = [crosswords.Puzzle(ten, ["".join(rng.choices("ABÉ", k=5)) for _ in range(5)]) for ten in clues]
        (tmp_path / "own.json").write_bytes(file([{"clues": p.clues, "rows": p.rows} for p in puzzles]).encode())
        assert crosswords.read_puzzles(tmp_path / "own.json") == puzzles


def test_an_accent_stored_apart_is_one_letter():
    apart, whole = (crosswords.Puzzle([f"Caf{e}"] * 10, [f"CAF{e}S"] * 5) for e in ("e\u0301", "\u00e9"))
    assert apart == whole and apart.rows[0] == "CAF\u00c9S"


@pytest.mark.parametrize("as_cell", ["\n".join, list, json.dumps])
def test_crosswords_in_a_spreadsheet(tmp_path, as_cell):
    with open(tmp_path / "own.csv", "w", newline="") as file:
        csv.writer(file).writerows([["Rows", "Clues"], [as_cell(ROWS), as_cell(list(WORDS))]])
    assert crosswords.read_puzzles(tmp_path / "own.csv") == [crosswords.Puzzle(list(WORDS), ROWS)]
