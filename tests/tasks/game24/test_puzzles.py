import io
import random
import re
import zipfile

import pytest

from totlab import InputError
from totlab.tasks import game24
from totlab.tasks.game24 import prompts

TWO = [(4, 5, 6, 10), (1, 2, 3, 4)]


@pytest.mark.parametrize(
    "text", ["4, 9, 10, 13", "[13, 10, 9, 4]", "  4\t9  10 13 ", "４ ９ １０ １３", "4.0;9;10;13", [13, 4, 9, 10]]
)
def test_typed_puzzles(text):
    assert game24.parse_puzzle(text) == (4, 9, 10, 13)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("4 9 10", "needs four numbers"),
        ("", "has 0"),
        ("1 2 3 4 5", "has 5"),
        ("4 9 ten 13", "'ten'"),
        ("4 9 -10 13", "'-10'"),
        ("4 9 1.5 13", "'1.5'"),
        pytest.param("4 9 10 " + "9" * 5000, "not a small whole number", id="huge"),
    ],
)
def test_bad_puzzles_name_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        game24.parse_puzzle(text)


def zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("sheet1.xml"), "<c>4 5 6 10</c>" * 50, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def read(tmp_path, data):
    path = tmp_path / "list.csv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return game24.read_puzzles(path)


@pytest.mark.parametrize(
    "text",
    [
        "4 5 6 10\n1 2 3 4",
        "Week 3: 24 puzzles\n\n# easy\n4 5 6 10  # famous\n\n1, 2, 3, 4\n",
        "24 game puzzles\n1. 4 5 6 10\n2. 1 2 3 4\n",
        "a,b,c,d\n4,5,6,10\n1,2,3,4\n,,,\n",
        "```\n4 5 6 10\n1 2 3 4\n```\n",
        "id,a,b,c,d\n1,4,5,6,10\n2,1,2,3,4\n",
        ",0,1,2,3\n0,4,5,6,10\n1,1,2,3,4\n",
        "name,a,b,c,d\nfirst,4,5,6,10\nsecond,1,2,3,4\n",
        "Rank,Puzzles,Time,Rate\n1,4 5 6 10,4.4,99%\n2,1 2 3 4,5,98%\n",
        "sep=;\nRang;Rätsel;Zeit\n1;4 5 6 10;4,4\n2;1 2 3 4;5,0\n",
        'puzzle,note\n"4, 5, 6, 10","two\nlines"\n"[1, 2, 3, 4]",\n',
        "puzzle;note\n4,5,6,10;a\n1,2,3,4;b\n",
        "puzzle\tsorted\n10 4 5 6\t4 5 6 10\n1 2 3 4\t1 2 3 4\n",
    ],
)
@pytest.mark.parametrize(
    "encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_lists_as_people_save_them(tmp_path, text, encoding, newline):
    assert read(tmp_path, text.replace("\n", newline).encode(encoding)) == TWO


@pytest.mark.parametrize(
    "data, cause",
    [
        ("", "no puzzles"),
        ("just words\n", "no puzzles"),
        ("4 5 6\n1 2 3 4\n", "line 1: .*four numbers"),
        ("4,5,six,10\n1,2,3,4\n", "line 1: 'six'"),
        ("four 5 6 10\n1 2 3 4\n", "line 1: 'four'"),
        ("1 2 3 4\n\n4 9 ten 13\n", "line 3: 'ten'"),
        ("Rank,Puzzles,a,b,c\n1,,4,5,6\n2,1 2 3 4,4,5,6\n", "line 2"),
        ("Rank,Puzzles,a,b,c\n1,1 2 3 4,4,5,6\n2,,4,5,6\n", "line 3"),
        ("1,4,5,6,10\n2,1,2,3,4\n", "line 1: .*has 5"),
        ("a,b,c,d\n#REF!,5,6,10\n1,2,3,4\n", "line 2: '#REF!'"),
        ("1 2 3 4,4 5 6 10\n", "several columns"),
        (zipped(), "Save it as CSV"),
    ],
)
def test_no_line_is_dropped_or_guessed_at(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, data)


def test_any_list_survives_any_layout(tmp_path):
    rng, hands = random.Random(0), game24.all_puzzles()
    for _ in range(200):
        puzzles, gap = rng.sample(hands, rng.randint(1, 5)), rng.choice(",;\t|")
        head, row = rng.choice(
            [
                ([], ["{1}", "{2}", "{3}", "{4}"]),
                (["id", "a", "b", "c", "d"], ["{0}", "{1}", "{2}", "{3}", "{4}"]),
                (["n", "puzzle", "x", "y"], ["{0}", "{4} {2} {3} {1}", "7", "8"]),
                (["puzzle", "n"], ['"{1}, {2}, {3}, {4}"', "{0}"]),
            ]
        )
        lines = [gap.join(head)] + [gap.join(row).format(i, *puzzle) for i, puzzle in enumerate(puzzles)]
        assert read(tmp_path, "\n".join(lines)) == puzzles


def test_the_splits_do_not_meet():
    test, tuning, training = game24.held_out_puzzles(), game24.tuning_puzzles(), game24.training_puzzles()
    assert len(test) == len(tuning) == 100 and all(map(game24.solvable, test + tuning))
    assert len({*test, *tuning, *training}) == 200 + len(training)
    assert not {(4, 5, 6, 10), (4, 9, 10, 13)} & set(training)


def test_the_training_list_is_all_but_the_held_out_puzzles(paper):
    theirs = game24.read_puzzles(paper / "src/tot/data/24/24.csv")
    assert set(theirs) == set(filter(game24.solvable, game24.all_puzzles()))
    held_out = {*theirs[900:1000], *game24.held_out_puzzles(), *game24.tuning_puzzles()}
    assert set(game24.training_puzzles()) == set(game24.all_puzzles()) - held_out


@pytest.mark.parametrize("name", ["IO", "COT", "STEP", "PROPOSE", "VALUE"])
def test_the_prompts_examples_are_true_and_leak_no_test_puzzle(name):
    examples = getattr(prompts, name).strip().split("\n\n")[1:]
    assert examples
    for example in examples:
        first, *rest = example.splitlines()
        state = tuple(map(int, first.split()[1:]))
        assert len(state) < 4 or state in game24.training_puzzles()
        if "Answer:" in example:
            assert game24.check(state, example)
        if name == "VALUE":
            assert game24.solvable(state) == (rest[-1] != "impossible")
        for step in re.findall(r"\d.*\(left.*", example):
            assert game24.check_step(state, step)
            state = game24.advance(state, step) if name == "COT" else state


def test_a_korean_spreadsheet_and_a_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "list.csv").write_bytes("번호,문제\r\n1,4 5 6 10\r\n2,1 2 3 4\r\n".encode("cp949"))
    assert game24.read_puzzles("~/list.csv") == TWO
    with pytest.raises(InputError, match="line 2: '여섯'"):
        read(tmp_path, "1 2 3 4\n4 5 여섯 10\n".encode("cp949"))
