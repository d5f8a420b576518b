"""The task gsm8k, its command, and lesson 16's table."""

import json
import os
import random
from types import SimpleNamespace

import numpy as np
import pytest
from chat_server import completion, prompt_of

from totlab import InputError
from totlab.cli import main
from totlab.experiment import attempt
from totlab.methods import cot_sc
from totlab.models.prompts import MARK
from totlab.tasks import gsm8k
from totlab.tasks.gsm8k.saved import load_table
from totlab.tasks.gsm8k.verifier import beam, fit, vote
from totlab.thinking import said


@pytest.mark.parametrize(
    "reply, answer",
    [
        ("The answer is $1,200.00.", "1200"),
        ("$1,200.00", "1200"),
        ("So we get \\[ \\boxed{18} \\]\nThat took 3 steps.", "18"),
        ("\\boxed{\\$1{,}200}", "1200"),
        ("18 eggs", "18"),
        ("The answer is 18 eggs in 2 days.", "18"),
        ("**Final answer:**\n\n**18**", "18"),
        ("The answer is 9 * 2 = 18 eggs. That is 3 more.", "18"),
        ("The answer is 5. No, wait. The answer is 6.", "6"),
        ("In 3 days she sells 6 * 3 = 18 eggs to 2 shops.", "18"),
        ("6 * 3 = 18.\nAfter 3 days she has 18 eggs.", "18"),
        ("80 km/h * 2 hours = 160 km.\n\nThe train goes 160 km in 2 hours.", "160"),
        ("32 + 14 = 46 cards.\nThe chance is 32 / 46 * 100% ≈ 69.57%.", "69.57"),
        ("6 * 3 = $18.00\n**Answer:** After 3 days she has $18.", "18"),
        ("First, 2 + 2 = 4.\nAfter 3 days she has 18 eggs.", ""),
        ("#### 1. Add\n2 + 2 = 4", "4"),
        ("She has 3 - 13 = <<3-13=-10>>-10\n#### -10", "-10"),
        ("The answer is −$2.50", "-2.5"),
        ("The answer is .5", "0.5"),
        ("The answer is 100%.", "100"),
        ("정답은 18개입니다.", "18"),
        ("<think>The answer is 5.</think>7", "7"),
        ("2 + 2 = 4\nThe answer is N.", ""),
        ("2 + 2 = 4\nI cannot go on.", ""),
        ("The answer is 3/4.", "0.75"),
        ("\\boxed{\\frac{36}{2}}", "18"),
        ("The answer is 1/0.", ""),
        (said("The answer is 1", cut_off=True), ""),
        ("", ""),
    ],
)
def test_answers_are_read(reply, answer):
    assert gsm8k.read_answer(reply) == answer


def test_any_number_in_any_wording_is_read_and_no_text_crashes():
    rng = random.Random(0)
    for _ in range(500):
        number = rng.randint(-5, 10 ** rng.randint(1, 9))
        written = rng.choice(["{}", "{:,}", "${:,.2f}", "**{}**", "\\boxed{{{}}}", "{:,} eggs"]).format(number)
        wordings = ["{}", "The answer is {}.", "3 + 4 = 7\nAnswer: {}", "So 3 * 4 = {}."]
        wording = rng.choice([*wordings, "3 * 4 = {0}.\nAll 3 boxes hold {0} after 2 days."])
        assert gsm8k.read_answer(wording.format(written)) == str(number)
        noise = "".join(rng.choices(["answer is", "\\boxed{", *"0129 .,-=/$#\n٣e"], k=12))
        float(gsm8k.read_answer(noise) or 0)


def test_replies_that_were_cut_off_have_no_vote():
    replies = [said("2 * 9 = 18\nThe answer is 1", cut_off=True)] * 2 + ["The answer is 18."]
    trial = attempt(cot_sc, lambda prompts, **_: [replies], gsm8k.start(gsm8k.Problem("Eggs?", "18")))
    assert trial.solved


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


@pytest.mark.parametrize("row", ['{"question": "Why?"}', '{"question": "Why?", "answer": "none"}', "7"])
def test_a_bad_problem_is_named_by_its_line(row, tmp_path):
    (path := tmp_path / "some.jsonl").write_text(f'{{"question": "One?", "answer": 1}}\n\n{row}')
    with pytest.raises(InputError, match="line 3"):
        gsm8k.read_puzzles(path)


def test_the_vote():
    assert vote(["", "", "7", "5", "5"], [1] * 5) == 3
    assert vote(["7", "5", "5"], [0.9, 0.4, 0.4]) == 0
    assert vote(["", "7", "5", "5", "7"], [1] * 5) == 1


def test_a_verifier_finds_a_direction_that_carries_over():
    states = np.random.default_rng(0).normal(size=(100, 8, 20)) * np.arange(1, 21) + 5
    right = states[..., 0] > 5
    assert ((fit(states[:80], right[:80], 1)(states[80:]) > 0.5) == right[80:]).mean() > 0.9


def test_the_beam_goes_on_from_its_best_steps_and_votes_among_those_that_ended():
    class Scripted:
        def __call__(self, prompts, n, **_):
            steps = [prompt.partition(MARK)[2] for prompt in prompts]
            first = ["step 1", "step 3", "step 2", "Perhaps 1.", "step 3", ""]
            return [[f"The answer is {step[5]}"] * n if step else first for step in steps]

        def trace(self, prompt, reply):
            return SimpleNamespace(states=np.array([int(gsm8k.read_answer(reply)) / 10]))

    root = gsm8k.start("Which?")
    assert gsm8k.answer(beam(Scripted(), root, float, float, k=5)) == "3"
    assert [(child.thought, len(child.children)) for child in root.children if child.children] == [
        ("step 2.", 2),
        ("step 3.", 2),
    ]


@pytest.mark.skipif(not os.environ.get("TOTLAB_GSM8K_DIR"), reason="needs GSM8K: set TOTLAB_GSM8K_DIR")
def test_the_table_is_marked_by_the_real_keys():
    path = gsm8k.FILES.fetch() / "grade_school_math/data/test.jsonl"
    keys = [json.loads(line)["answer"].split("#### ")[1].replace(",", "") for line in path.read_text().splitlines()]
    assert [problem.key for problem in gsm8k.read_puzzles(path)] == keys
    table = load_table()
    assert np.array_equal(table.right, table.answers == np.array(keys[160:460])[:, None])
