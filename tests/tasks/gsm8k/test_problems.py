import re

import pytest

from totlab import InputError
from totlab.tasks import gsm8k


@pytest.mark.parametrize("row", ['{"question": "Why?"}', '{"question": "Why?", "answer": "none"}', "7"])
def test_a_bad_problem_is_named_by_its_line(row, tmp_path):
    (path := tmp_path / "some.jsonl").write_text(f'{{"question": "One?", "answer": 1}}\n\n{row}')
    with pytest.raises(InputError, match="line 3"):
        gsm8k.read_puzzles(path)


def test_the_test_problems_are_161_to_460(tmp_path, monkeypatch):
    """The first 160 chose the verifier's layer."""
    path = tmp_path / "grade_school_math/data/test.jsonl"
    path.parent.mkdir(parents=True)
    path.write_text("".join(f'{{"question": "Which line?", "answer": "#### {line}"}}\n' for line in range(1, 501)))
    monkeypatch.setenv("TOTLAB_GSM8K_DIR", str(tmp_path))
    assert [int(problem.key) for problem in gsm8k.held_out_puzzles()] == list(range(161, 461))


@pytest.mark.parametrize(
    "text",
    [
        'question,answer\n"Of $1,500, a tenth goes. What is left?","1500 - 150 = 1350\n#### 1,350"\n',
        "Of $1,500, a tenth goes. What is left?\t1,350\n",
        "Week 2\n\nNo;Answer;Problem\n1;1350.0;Of $1,500, a tenth goes. What is left?\n",
        '{"data": [{"question": "Of $1,500, a tenth goes. What is left?", "answer": 1350}]}',
    ],
)
def test_problems_as_people_keep_them(tmp_path, text):
    (tmp_path / "some.csv").write_text(text)
    assert gsm8k.read_puzzles(tmp_path / "some.csv") == [
        gsm8k.Problem("Of $1,500, a tenth goes. What is left?", "1350")
    ]


@pytest.mark.parametrize("cell", ["#DIV/0!", "(7)", "7-", "2-Jan", "2.750", "4,5", "2024-03-05", "5-6", ""])
def test_a_key_that_a_spreadsheet_has_spoilt_is_refused(tmp_path, cell):
    (tmp_path / "some.csv").write_text(f"question;answer\nOne?;2.4E+01\nTwo?;{cell}\n")
    with pytest.raises(InputError, match=f"line 3: .*{re.escape(cell)}"):
        gsm8k.read_puzzles(tmp_path / "some.csv")
