import json
import os
import shutil

import numpy as np
import pytest
import record_gsm8k
from helpers import Scripted

from totlab import InputError
from totlab.tasks import gsm8k
from totlab.tasks.gsm8k.saved import EXAMPLE, RecordedExample, load_table


@pytest.mark.skipif(not os.environ.get("TOTLAB_GSM8K_DIR"), reason="needs GSM8K: set TOTLAB_GSM8K_DIR")
def test_the_table_is_marked_by_the_real_keys():
    path = gsm8k.FILES.fetch() / "grade_school_math/data/test.jsonl"
    keys = [json.loads(line)["answer"].split("#### ")[1].replace(",", "") for line in path.read_text().splitlines()]
    assert [problem.key for problem in gsm8k.read_puzzles(path)] == keys
    table = load_table()
    assert np.array_equal(table.right, table.answers == np.array(keys[160:460])[:, None])
    assert all(key.isdigit() for key in keys[160:460])
    steps = record_gsm8k.steps_by_question()
    assert table.steps.tolist() == [steps[problem.question] for problem in gsm8k.held_out_puzzles()]


def test_the_example_replays_with_a_state_for_each_reply_and_refuses_others():
    model = RecordedExample()
    prompt = gsm8k.cot_prompt(gsm8k.Problem(EXAMPLE))
    [replies] = model([prompt], n=8)
    states = {model.trace(prompt, reply).states.tobytes() for reply in replies}
    assert len(states) == len(set(replies)) > 1
    with pytest.raises(InputError, match="only for its own replies. Load hf:"):
        model.trace(prompt, "The answer is 1.")
    with pytest.raises(InputError, match="load hf:.* in its place"):
        model([gsm8k.cot_prompt(gsm8k.Problem("What is 2 + 2?"))])


def test_the_script_adds_greedy_figures_and_keeps_the_rest(tmp_path, monkeypatch):
    copy = shutil.copy(record_gsm8k.TABLE, tmp_path)
    monkeypatch.setattr(record_gsm8k, "TABLE", copy)
    model = Scripted(lambda prompt, i: "2 + 2 = 4\nThe answer is 4.")
    problems = [gsm8k.Problem("What is 2 + 2?", key="4"), gsm8k.Problem("What is 2 + 3?", key="5")]
    record_gsm8k.update_table(record_gsm8k.record_greedy(model, problems))
    assert model.temperatures == {0}
    with np.load(copy) as arrays:
        assert arrays["greedy_right"].tolist() == [True, False]
        assert arrays["greedy_tokens"].tolist() == [11, 11]
        assert np.array_equal(arrays["right"], load_table().right)
