import itertools

from helpers import Scripted

from totlab.models.replies import cut_at_stop
from totlab.tasks import code

PROGRAM = "import math\n\n# doubles\ndef f(x):\n\n    return 2 * x"


def test_the_program_is_found_however_a_model_wraps_it():
    befores = ["", "```python\n", "Here it is:\n\n```\n", "<think>def f(x): no</think>\n## Solution\n```py\n"]
    afters = ["", "\n```", "\n```\n\nUse it so:\n```python\nf(1)\n```", "\n\nprint(f(1))\n```", "\n```\nDone."]
    for before, after in itertools.product(befores, afters):
        assert code.program_in(cut_at_stop(before + PROGRAM + after, tuple(code.STOPS))) == PROGRAM


def test_no_method_shows_a_hidden_test_or_depends_on_one():
    for method in code.METHODS.values():
        asked = []
        for hidden in ("f(12345) == 24690", "f(12345) == 12345"):
            model = Scripted(lambda prompt, _: f"def f(x):\n    return {len(prompt) % 2 + 1} * x")
            best = method(model, code.start(code.problem("p", "f(0) == 0\nf(1) == 3", hidden)))
            asked.append((best.thought, [request.prompt for [request] in model.batches]))
        assert asked[0] == asked[1] and "12345" not in str(asked)


def test_a_repair_is_shown_the_program_and_the_first_test_that_it_fails():
    wrong = code.start(code.problem("p", "f(2) == 4\nf(3) == 9")).grow("def f(x):\n    return x + x")
    prompt = code.step_prompt(wrong.state)
    assert wrong.thought in prompt and "f(3) returns 6, but should return 9" in prompt
