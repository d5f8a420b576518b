"""Lists of puzzles as data sets keep them, and rows that must not be passed over or taken for puzzles."""

import io
import json
import random
import zipfile

import pytest

from totlab import InputError
from totlab.tasks import game24

TWO = [(1, 2, 6, 9), (2, 4, 7, 10)]
A, B = "1 2 6 9", "2 4 7 10"


def read(tmp_path, text, name="p.txt"):
    (tmp_path / name).write_bytes(text.encode())
    return game24.read_puzzles(tmp_path / name)


def jsonl(*values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


ENTRIES = [
    lambda p: list(p),
    lambda p: [str(n) for n in p],
    lambda p: game24.show(p),
    lambda p: {"input": game24.show(p), "target": "24"},
    lambda p: {"id": 7, "numbers": list(p), "target": 24, "scores": [1, 0, 0, 1]},
    lambda p: {"numbers": list(p), "solutions": ["(9-1)×6/2"], "solvable": True, "amt": 4.4, "solved_rate": 0.99},
    lambda p: {"Rank": 1, "Puzzles": game24.show(p), "AMT (s)": 4.4, "Solved rate": "99.20%"},
    lambda p: {"cards": ", ".join(map(str, p)), "prompt": "Make 24.", "target": "(9 - 1) * 6 / 2"},
    lambda p: {"row_idx": 0, "puzzle": 3, "task": game24.show(p), "sorted": sorted(p)},
    lambda p: {"id": 1, **dict(zip("abcd", p))},
    lambda p: dict(zip(["n1", "n2", "n3", "n4"], map(float, p))),
]
FILES = [
    lambda entries: jsonl(*entries),
    lambda entries: json.dumps(entries),
    lambda entries: "\ufeff" + json.dumps(entries, indent=2).replace("\n", "\r\n"),
    lambda entries: json.dumps({"name": "Game of 24", "keywords": ["maths"], "examples": entries}),
]


def test_any_list_survives_any_json_layout(tmp_path):
    rng = random.Random(0)
    for entry in ENTRIES:
        for file in FILES:
            for count in (2, 4):
                puzzles = [rng.choices(range(1, 14), k=4) for _ in range(count)]
                text = file([entry(puzzle) for puzzle in puzzles])
                assert read(tmp_path, text, "p.json") == [tuple(sorted(puzzle)) for puzzle in puzzles], text


@pytest.mark.parametrize(
    "name, text",
    [
        ("p.jsonl", jsonl({"input": A, "target": "24"}, {"input": B, "target": "24"})),
        ("p.json", "[[9, 1, 2, 6], [2, 4, 7, 10]]"),
        ("p.txt", json.dumps([{"puzzle": A}, {"puzzle": B}], indent=1)),
        ("p.txt", f"// week 3\n```json\n{jsonl({'input': A}, {'input': B})}```\n"),
        ("p.txt", "[1, 2, 6, 9]  # easy\n[2, 4, 7, 10]\n"),
        ("p.json", json.dumps({"target": 24, "puzzles": TWO})),
        ("p.jsonl", jsonl(A, B)),
        ("p.txt", "Week 3, 24 puzzles\n==========\na b c d\n1. 1, 2, 6, 9\n- 2 4 7 10\n\x1a"),
        ("p.txt", f"Puzzles, week 3\nExported 2024-03-05 14:30\n{A}\n{B}\n"),
        ("p.csv", "d,c,b,a,id\n9,6,2,1,1\nd,c,b,a,id\n10,7,4,2,2\n"),
        ("p.csv", "name,a,b,c,d,note\nBen,1,2,6,9,week 2\nAnna,2,4,7,10,3\n"),
        ("p.csv", "Ben,1,2,6,9,week 2\nAnna,2,4,7,10,\n"),
        ("p.csv", "Week,Card 1,Card 2,Card 3,Card 4,Seconds\n1,1,2,6,9,30\n1,2,4,7,10,45\n"),
        ("p.csv", "id,first,second,third,fourth,date\n1,1,2,6,9,2024-03-05\n2,2,4,7,10,2024-03-06\n"),
        ("p.csv", "first,second,third,fourth\n1,2,6,9\n2,4,7,10\n"),
        ("p.csv", f"Teacher,Ms Kim\nWeek,3\n\nname,puzzle\nTotal beginner,{A}\nSum,{B}\n"),
        ("p.csv", f"Class 7B,,\nExported 2024-03-05,,\nRang,Rätsel,Zeit\n1,{A},4\n2,{B},5\n"),
        ("p.txt", f"A list for week 3\n24 game, set 1\n10 puzzles for Monday\nPuzzles 1-100\n{A}\n{B}\n"),
    ],
)
def test_lists_that_are_read(tmp_path, name, text):
    assert read(tmp_path, text, name) == TWO


def test_a_row_with_a_note(tmp_path):
    assert read(tmp_path, "name,a,b,c,d,note\nBen,1,1,4,6,week 2\n") == [(1, 1, 4, 6)]


def test_a_puzzle_that_adds_up_those_above_is_a_puzzle(tmp_path):
    assert read(tmp_path, "4,5,6,10\n1,1,4,6\n5,6,10,16\n")[-1] == (5, 6, 10, 16)


@pytest.mark.parametrize(
    "row",
    ["4 5 J Q", "4-5-6-10", "4/5/6/10", "A K Q J", "4 5 six ten", "four five six ten", "4♠ 5♥ 6♦ 10♣", "4 5 ? ?",
     "4 x y z", "4 5 여섯 열", "Anna: 4-5-6-10", "4,5,J,Q", "1. 4 5 J Q", "4 5 6 1O", "4–5–6–10", "4H 5S 6D 10C"],
)  # fmt: skip
def test_a_faulty_first_row_is_no_heading(tmp_path, row):
    with pytest.raises(InputError, match="line 1: "):
        read(tmp_path, f"{row}\n1 1 4 6\n")
    with pytest.raises(InputError, match="line 2: "):
        read(tmp_path, f"My puzzles\n{row}\n1 1 4 6\n")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("name,puzzle,level\nAnna,4 5 6,very easy\nBen,1 1 4 6,hard\n", "line 2: .*has 3"),
        ("name,puzzle,level\nAnna,to do,very easy\nBen,1 1 4 6,hard\n", "line 2: 'to'"),
        ("Name,Aufgabe,Stufe\nAnna,4 5 6,sehr sehr leicht\nBen,1 1 4 6,schwer\n", "line 2: .*has 3"),
        ("Name,Aufgabe,Stufe\nAnna,,leicht\nBen,1 1 4 6,schwer\n", "line 2: .*has 0"),
        ("Name,Aufgabe,Stufe\nAnna,#REF!,leicht\nBen,1 1 4 6,schwer\n", "line 2: '#REF!'"),
        ("Anna,4 5 6,very very easy\nBen,1 1 4 6,hard\n", "line 1: "),
        ("name,a,b,c,d,note\nAnna Lee,4,x,y,z,very easy\nBen,1,1,4,6,hard\n", "line 2: 'x'"),
        ("name,a,b,c,d,week\nAnna,4,5,,10,2\nBen,1,1,4,6,2\n", "line 2: .*has 3"),
        ("a,b,c,d\n4,5,6,10,7\n", "line 2: The heading has 4 columns, but this row has 5"),
        ("a,b,c,d\n4,5,6,,7\n", "line 2: The heading has 4 columns"),
        ("a,b,c,d,e\n4,5,6,10,7\n", "line 1: "),
        ("1,4 5 6 10\n2,1 2 3\n", "line 2: "),
        ("[4, 5, 6, 10, 7, 8]\n", "line 1: .*has 6"),
        ('puzzle,note\n4 5 6 10,"hard\n1 1 4 6,easy\n', "line 2: A quotation mark is never closed"),
        pytest.param('"' + "4 5 6 10\n" * 20_000, "not a CSV file|never closed", id="endless quotation"),
        ("a,b,c,d\n4,5,6,10\n1,1,4,6\nTotal,5,6,10,16\n", "line 4: .*totals"),
        ("name,a,b,c,d\nAnna,4,5,6,10\nSum:,4,5,6,10\nBen,1,1,4,6\n", "line 3: .*totals"),
        ("name,a,b,c,d\nAnna,4,5,6,10\nBen,2,1,4,6\nAverage,3,3,5,8\n", "line 4: .*totals"),
        ("name,a,b,c,d\nAnna,4,5,6,1\nBen,1,1,4,6\nTotal of all rows,5,6,10,7\n", "line 4: .*totals"),
        ("4 5 6 10\nTotal,5,6,10,16\n", "line 2: .*totals"),
        ("puzzle,seconds\n4 5 6 10,3\nTotal,3\n", "line 3: "),
        ('nums,target\n"[1, 2, 6, 9]",24\n"[1, 2, 6, 9]",98\n', "line 3: Its target is 98"),
        (jsonl({"input": A}, {"input": "4 5 J Q"}), "line 2: 'J'"),
        ("\n" + jsonl({"input": "4 5 6"}, {"input": A}), "line 2: .*has 3"),
        (jsonl({"input": A}, {"total": 1}), "line 2: .*has 0"),
        (jsonl({"numbers": [4, 5, 6], "scores": [1, 0, 0, 1]}), "line 1: .*has 3"),
        (jsonl({"nums": [1, 2, 6, 9], "target": 24}, {"nums": [1, 2, 6, 9], "target": 98}), "line 2: Its target is 98"),
        (json.dumps({"nums": TWO, "target": [24, 98]}), "line 1: "),
        (json.dumps({"target": 36, "puzzles": TWO}), "Its target is 36"),
        (jsonl({"question": f"Make 24 from {A}."}), "line 1: .*No column is named 'puzzle'. There are: 'question'"),
        (jsonl({"easy": A, "hard": B}), "line 1: .*several columns or fields"),
        (json.dumps({"train": [A], "test": [B]}), "line 1: .*several columns or fields"),
        (json.dumps({"Rank": {"0": 1, "1": 2}, "Puzzles": {"0": A, "1": B}}), "line 1: "),
        (jsonl({"week": 1, "level": 2, "score": 3, "time": 4}), "It has: 'week', 'level', 'score', 'time'"),
        (json.dumps([[1, 2, 6, 9], None]), "entry 2: 'None'"),
        (json.dumps([[1, 2, 6, 9], [1, 2, True, 4]]), "entry 2: 'True'"),
        (json.dumps([[1, 2, 6, 9], [1, 2, 3.5, 4]]), "entry 2: '3.5'"),
        (json.dumps({"puzzles": []}), "no puzzles"),
        (jsonl({"input": A}) + '{"input": "2 4', "not JSON.*line 2"),
        pytest.param("[" * 5000, "not JSON", id="deep"),
    ],
)
def test_a_row_or_entry_that_is_no_puzzle_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_one_spoilt_row_is_named_wherever_it_is(tmp_path):
    rng = random.Random(1)
    layouts = [
        ([], "{} {} {} {}"),
        (["Week 3", "a;b;c;d"], "{};{};{};{}"),
        (["name,puzzle,note"], "Anna Lee,{} {} {} {},not too hard"),
        (["name,n1,n2,n3,n4,note"], "Anna Lee,{},{},{},{},week 2"),
        ([], '{{"input": "{} {} {} {}"}}'),
    ]
    for _ in range(200):
        hands = [rng.choices(range(1, 14), k=4) for _ in range(3)]
        spoilt = rng.randrange(3)
        for place in rng.sample(range(4), rng.randint(1, 3)):
            hands[spoilt][place] = rng.choice(["J", "Q", "ten", "?", "1.5"])
        head, row = rng.choice(layouts)
        with pytest.raises(InputError, match=f"line {len(head) + spoilt + 1}: "):
            read(tmp_path, "\n".join(head + [row.format(*hand) for hand in hands]))


LISTED = [(4, 5, 6, 10), (1, 2, 3, 4)]


def zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("sheet1.xml"), "<c>4 5 6 10</c>" * 50, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def read_csv(tmp_path, data):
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
    assert read_csv(tmp_path, text.replace("\n", newline).encode(encoding)) == LISTED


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
        read_csv(tmp_path, data)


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
        assert read_csv(tmp_path, "\n".join(lines)) == puzzles


def test_a_korean_spreadsheet_and_a_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "list.csv").write_bytes("번호,문제\r\n1,4 5 6 10\r\n2,1 2 3 4\r\n".encode("cp949"))
    assert game24.read_puzzles("~/list.csv") == LISTED
    with pytest.raises(InputError, match="line 2: '여섯'"):
        read_csv(tmp_path, "1 2 3 4\n4 5 여섯 10\n".encode("cp949"))
