import json
import os

import numpy as np
import pytest

from totlab.tasks import gsm8k
from totlab.tasks.gsm8k.saved import load_table


@pytest.mark.skipif(not os.environ.get("TOTLAB_GSM8K_DIR"), reason="needs GSM8K: set TOTLAB_GSM8K_DIR")
def test_the_table_is_marked_by_the_real_keys():
    path = gsm8k.FILES.fetch() / "grade_school_math/data/test.jsonl"
    keys = [json.loads(line)["answer"].split("#### ")[1].replace(",", "") for line in path.read_text().splitlines()]
    assert [problem.key for problem in gsm8k.read_puzzles(path)] == keys
    table = load_table()
    assert np.array_equal(table.right, table.answers == np.array(keys[160:460])[:, None])
