"""One reader of tables: a file gives its rows, or a message that names the cause."""

import csv
import io
import json
import random

import pytest

from totlab import InputError
from totlab.support.tables import read_table

TOPICS = ["the sea", 'salt, pepper; and "tea"']


@pytest.fixture
def read(tmp_path):
    def read(name, text, columns=("topic",), make=lambda *cells: list(cells), optional=()):
        (tmp_path / name).write_bytes(text.encode())
        return read_table(tmp_path / name, columns, make, optional)

    return read


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.txt", 'the sea\nsalt, pepper; and "tea"'),
        ("a.txt", '#mine\n\n1. the sea\n- salt, pepper; and "tea"\n'),
        ("a.txt", 'Topics:\nthe sea\nsalt, pepper; and "tea"\n'),
        ("a.txt", 'id,topic\n1,the sea\n2,"salt, pepper; and ""tea"""\n'),
        ("a.csv", 'the sea\n"salt, pepper; and ""tea"""\n'),
        ("a.csv", 'the sea;;\n"salt, pepper; and ""tea""";;\n'),
        ("a.csv", 'Week 2\n\nTopic;By\nthe sea;7B\nTopic;By\n"salt, pepper; and ""tea""";\n'),
        ("a.csv", 'topic\nthe sea\nsalt, pepper; and "tea"\n'),
        ("a.tsv", 'id\ttopic\n1\tthe sea\n2\tsalt, pepper; and "tea"\n'),
        ("a.md", '| id | topic |\n|---|---|\n| 1 | the sea |\n| 2 | salt, pepper; and "tea" |\n'),
        ("a.txt", json.dumps(TOPICS, indent=1)),
        ("a.json", json.dumps({"name": "mine", "topics": TOPICS})),
        ("a.json", json.dumps([{"id": 1, "topic": topic} for topic in TOPICS])),
        ("a.jsonl", "\n".join(map(json.dumps, TOPICS))),
    ],
)
def test_one_column(read, name, text):
    assert read(name, text) == [[topic] for topic in TOPICS]


def test_a_sentence_on_each_line_stays_as_it_is(read):
    sentences = ['"Stop," she said, and left.', "Well, that sentence, too, had 1,000 words; none was long.", "So, no."]
    assert read("a.txt", "\n".join(sentences), ["sentence"]) == [[sentence] for sentence in sentences]
    assert read("a.txt", "Yes, sentence, them.\nNo.", ["sentence"]) == [["Yes, sentence, them."], ["No."]]


def test_a_typed_list_may_be_called_csv_and_store_its_accents_apart(read):
    assert read("a.csv", "cafe\u0301\nsalt, pepper\ntea") == [["caf\u00e9"], ["salt, pepper"], ["tea"]]


def test_nested_lists_arrive_whole_and_an_optional_column_may_be_missing(read):
    first = {"prompt": "Double it.", "tests": [["f(2)", "4"]], "hidden": [["f(0)", "0"]]}
    second = {"tests": [], "prompt": "# Halve it."}
    text = f"{json.dumps(first)}\n{json.dumps(second)}"
    rows = read("a.jsonl", text, ["prompt", "tests"], optional=["hidden"])
    assert rows == [list(first.values()), ["# Halve it.", [], ""]]


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("a.csv", "id,theme\n1,the sea\n", "needs the column \"topic\". It has: 'id', 'theme'"),
        ("a.csv", "Theme\nthe sea\n", "It has: 'Theme'"),
        ("a.csv", "Nr;Thema\n1;das Meer\n", "line 1: .*No heading names .* This row has: 'Nr', 'Thema'"),
        ("a.txt", "id,theme\n1,the sea\n", "'id', 'theme'"),
        ("a.json", '[{"id": 1, "theme": "the sea"}]', "needs the column \"topic\". It has: 'id', 'theme'"),
        ("a.txt", '[\n"the sea",\n', "not JSON"),
        ("a.txt", "['the sea', 'tea']", "not JSON"),
        ("a.csv", "id,topic\n1,salt, pepper\n", "line 2: The heading has 2 columns, but this row has 3"),
        ("a.csv", 'id,topic\n1,"the sea\n2,tea\n', "line 2: A quotation mark is never closed"),
        ("a.csv", "id,topic\n1,the sea\nTotal,1\n", "line 3: .*totals"),
        ("a.csv", "id,topic\n", "no puzzles"),
        ("a.json", "[]", "no puzzles"),
        ("a.csv", "", "no puzzles"),
    ],
)
def test_a_file_that_does_not_fit_says_why(read, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(name, text)


def test_any_table_survives_any_format(read):
    rng = random.Random(0)
    pieces = ["a", "b c", ",", ", ", ";", "|", "\t", '"', "\n", "'", "말", "1,200", "[", "#"]
    for _ in range(300):
        names = rng.sample(["question", "answer", "id", "note"], 4)
        records = [{name: "x" + "".join(rng.choices(pieces, k=4)) + "x" for name in names} for _ in range(3)]
        sheet = io.StringIO()
        writer = csv.DictWriter(sheet, names, delimiter=rng.choice(",;\t|"))
        writer.writeheader()
        writer.writerows(records)
        text = rng.choice([sheet.getvalue(), json.dumps(records), "\n".join(map(json.dumps, records))])
        wanted = [[record["question"], record["answer"]] for record in records]
        assert read(rng.choice(["a.csv", "a.txt"]), text, ["question", "answer"]) == wanted, text


def test_no_text_crashes_the_reader(read):
    rng = random.Random(1)
    pieces = [*'[]{}":,;\t\n# 1', '"topic"', "topic", '"data"', "null"]
    outcomes = set()
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=rng.randrange(9)))
        try:
            outcomes.add(bool(read(rng.choice(["a.csv", "a.txt", "a.json"]), text)))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
