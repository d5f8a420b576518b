import json
import random

from totlab.support.files import read_text
from totlab.support.rows import json_values

PARTS = ["4 5 6 10", ",", ";", "|", "\t", "\n", " ", '"', "×", "÷", "é", "✓", "🌳", "한글", "“", "…", "中文", "чё", "a"]


def test_json_values_come_back_with_their_lines(tmp_path):
    rng = random.Random(0)
    for _ in range(50):
        text, values = "", []
        for _ in range(rng.randrange(4)):
            text += rng.choice(["", "\n", "// a note\n", "```json\n"])
            value = {"text": "".join(rng.choices([*PARTS, "# ", "\u2028"], k=5))}
            values.append((f"line {text.count(chr(10)) + 1}", value))
            text += json.dumps(value, ensure_ascii=False, indent=rng.choice([None, 1])) + "\n"
        (tmp_path / "values").write_text(text, "utf-8", newline=rng.choice(["\n", "\r\n", "\r"]))
        assert json_values(read_text(tmp_path / "values"), "values") == dict(values)
