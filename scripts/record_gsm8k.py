"""Remake lesson 16's table and example. It needs `totlab fetch`, the pretrained extra, x86, and 70 core-minutes."""

from typing import Any

import numpy as np

from totlab import Node, load_model
from totlab.experiment import compare
from totlab.models import save_recording
from totlab.models.pretrained import GRANITE
from totlab.support.tables import read_table
from totlab.tasks import gsm8k
from totlab.tasks.gsm8k.answers import read_answer as read
from totlab.tasks.gsm8k.problems import TEST
from totlab.tasks.gsm8k.saved import EXAMPLE, RECORDING, TABLE
from totlab.tasks.gsm8k.verifier import beam, fit, hidden_state
from totlab.thinking import is_cut_off


def features(problem: gsm8k.Problem, reply: str, trace: Any) -> dict[str, Any]:
    middle = (len(trace.tokens) + 1) // 2
    step_ends = [i for i, token in enumerate(trace.tokens) if i and ".\n" in token]
    half = min(step_ends or [middle], key=lambda i: abs(i - middle))
    answer = read(reply, problem.question)
    row = {"answers": answer, "right": answer == problem.key}
    row |= {"tokens": len(trace.tokens) + (not is_cut_off(reply)), "log_probabilities": trace.log_probabilities.mean()}
    return row | {"states": trace.states[-8:].mean(0), "half_states": trace.states[:half][-8:].mean(0)}


def is_right_at_once(problem: gsm8k.Problem, reply: str) -> bool:
    return not is_cut_off(reply) and read(f"Answer: {reply}", problem.question) == problem.key


def sampled(model: Any, problems: list[gsm8k.Problem]) -> list[list[dict[str, Any]]]:
    prompts = [gsm8k.cot_prompt(problem) for problem in problems]
    asked = zip(problems, prompts, model(prompts, n=8, max_tokens=300))
    return [[features(problem, r, model.trace(prompt, r)) for r in replies] for problem, prompt, replies in asked]


def record_example(whole: Any, half: Any) -> Any:
    model = load_model(f"hf:{GRANITE}")  # in float32, as the lesson runs it
    model([gsm8k.cot_prompt(gsm8k.Problem(EXAMPLE))], n=8)
    beam(model, gsm8k.start(EXAMPLE), whole, half)
    RECORDING.unlink(missing_ok=True)
    save_recording(model, RECORDING, "Lesson 16's own word problem.")
    pairs = {
        (r.prompt, reply.text) for replies in model.known_replies.values() for r, reply in replies.items() if reply.text
    }
    return np.array([hidden_state(model, *pair) for pair in sorted(pairs)])


def main() -> None:
    model, problems = load_model(f"hf-int8:{GRANITE}"), gsm8k.held_out_puzzles()
    rows = [row for first in range(0, 300, 20) for row in sampled(model, problems[first : first + 20])]
    table = {name: np.array([[sample[name] for sample in row] for row in rows]) for name in rows[0][0]}
    table["prompt_tokens"] = [model.prompt_tokens(gsm8k.cot_prompt(problem)) for problem in problems]
    table["steps"] = read_table(gsm8k.FILES.locate(TEST), ["answer"], lambda text: text.count("\n"))[160:460]
    both = np.concatenate([table["states"], table["half_states"]]).reshape(4800, -1).astype("f4")
    table["centre"], table["scale"] = centre, scale = both.mean(0), both.std(0) / 20
    for name in ("states", "half_states"):
        table[name] = np.clip((table[name] - centre) / scale, -127, 127).round().astype("i1")

    def verifiers(rows: Any) -> list[Any]:
        return [fit(table[name][rows] * scale + centre, table["right"][rows]) for name in ("states", "half_states")]

    def search(model: Any, root: Node) -> Node | None:
        return beam(model, root, *folds[problems.index(root.state) % 5])

    table["example_states"] = record_example(*verifiers(slice(None)))
    prompts = [gsm8k.io_prompt(problem) for problem in problems]
    asked = list(zip(problems, prompts, model(prompts, n=8, stop="\n", max_tokens=32)))
    table["io_right"] = [[is_right_at_once(p, r) for r in row] for p, _, row in asked]
    table["io_tokens"] = [[model.prompt_tokens(q) + model.count_tokens(r) + 1 for r in row] for _, q, row in asked]
    folds = [verifiers(np.arange(300) % 5 != fold) for fold in range(5)]
    trials = compare({"beam": search}, model, problems[:100], gsm8k, at_once=100)["beam"].trials
    table |= {"beam_right": [t.solved for t in trials], "beam_tokens": [t.tokens for t in trials]}
    np.savez_compressed(TABLE, **table, beam_written=[t.usage.completion_tokens for t in trials])


if __name__ == "__main__":
    main()
