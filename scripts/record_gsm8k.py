"""Remake lesson 16's table and example: python scripts/record_gsm8k.py [PART ...]

It needs `totlab fetch` and the pretrained extra. Each part replaces its own arrays and keeps the rest, and with no PART
all are remade. `example` and `beam` use verifiers that are fitted on `samples`, so remake them whenever that is remade.

The verifier's layer was chosen on problems 1 to 160, and the prompt on training problems. Its penalty was not tuned.
The verifier and lesson 16's tuned vote are cross-validated in five folds. That vote solves 47%; its settings are cut
down from a wider grid, which solves 46%. A regression on nine features that need no hidden state solves 44%.

The shipped samples come from a coarser rounding of the weights than the greedy chains do. With the finer one, one
sample on each of the first 200 problems scores -1.2 ± 4.8 points against them.
"""

import sys
from collections import defaultdict
from typing import Any

import numpy as np

from totlab import Node, compare, load_model
from totlab.models import RecordedModel, save_recording
from totlab.models.pretrained import GRANITE
from totlab.support.tables import read_table
from totlab.tasks import gsm8k
from totlab.tasks.gsm8k import Problem, cot_prompt, read_answer
from totlab.tasks.gsm8k.problems import TEST
from totlab.tasks.gsm8k.saved import EXAMPLE, RECORDING, TABLE, exchanges_in, load_table
from totlab.tasks.gsm8k.verifier import Array, Verifier, beam, fit, hidden_state
from totlab.thinking import is_cut_off

SAMPLES = 8
MAX_TOKENS = 300
AT_ONCE = 8  # problems. The model still has their tokens when it is asked for their traces.
SEARCHED = 100  # problems
FOLDS = 5

Arrays = dict[str, Any]


def half_way(tokens: list[str]) -> int:
    """The end of the step that is nearest to the middle of a reply."""
    middle = (len(tokens) + 1) // 2
    step_ends = [place for place in range(1, len(tokens)) if ".\n" in tokens[place]]
    return min(step_ends or [middle], key=lambda place: abs(place - middle))


def figures_of(model: Any, problem: Problem, reply: str) -> Arrays:
    trace = model.trace(cot_prompt(problem), reply)
    answer = read_answer(reply, problem.question)
    end_token = 0 if is_cut_off(reply) else 1
    first_half = trace.states[: half_way(trace.tokens)]
    return {
        "answers": answer,
        "right": answer == problem.key,
        "tokens": len(trace.tokens) + end_token,
        "log_probabilities": trace.log_probabilities.mean(),
        "states": trace.states[-8:].mean(axis=0),
        "half_states": first_half[-8:].mean(axis=0),
    }


def as_bytes(states: Array, half_states: Array) -> Arrays:
    """Hidden states in a quarter of the room. `load_table` turns them back."""
    both = np.concatenate([states, half_states]).astype(np.float32)
    centre = both.mean(axis=(0, 1))
    scale = both.std(axis=(0, 1)) / 20
    arrays = {"centre": centre, "scale": scale}
    for name, values in {"states": states, "half_states": half_states}.items():
        scaled = np.clip((values - centre) / scale, -127, 127)
        arrays[name] = scaled.round().astype(np.int8)
    return arrays


def steps_by_question() -> dict[str, int]:
    """The lines in GSM8K's own solution of each test problem."""
    path = gsm8k.FILES.locate(TEST)
    questions = [problem.question for problem in gsm8k.read_puzzles(path)]
    steps = read_table(path, ["answer"], lambda solution: solution.count("\n"))
    return dict(zip(questions, steps, strict=True))


def record_samples(model: Any, problems: list[Problem]) -> Arrays:
    columns = defaultdict(list)
    for first in range(0, len(problems), AT_ONCE):
        batch = problems[first : first + AT_ONCE]
        prompts = [cot_prompt(problem) for problem in batch]
        for problem, replies in zip(batch, model(prompts, n=SAMPLES, max_tokens=MAX_TOKENS)):
            row = [figures_of(model, problem, reply) for reply in replies]
            for name in row[0]:
                columns[name].append([sample[name] for sample in row])
    arrays: Arrays = {name: np.array(column) for name, column in columns.items()}
    arrays |= as_bytes(arrays["states"], arrays["half_states"])
    arrays["prompt_tokens"] = [model.prompt_tokens(cot_prompt(problem)) for problem in problems]
    steps = steps_by_question()
    arrays["steps"] = [steps[problem.question] for problem in problems]
    return arrays


def record_greedy(model: Any, problems: list[Problem]) -> Arrays:
    def greedy(model: Any, root: Node) -> Node:
        prompt = cot_prompt(root.state)
        [[reply]] = model([prompt], temperature=0, max_tokens=MAX_TOKENS)
        return root.grow(reply, prompt, reply)

    trials = compare({"greedy": greedy}, model, problems, gsm8k, at_once=100)["greedy"].trials
    right = [trial.solved for trial in trials]
    tokens = [trial.tokens for trial in trials]
    return {"greedy_right": right, "greedy_tokens": tokens}


def is_right_at_once(problem: Problem, reply: str) -> bool:
    return not is_cut_off(reply) and read_answer(f"Answer: {reply}", problem.question) == problem.key


def record_io(model: Any, problems: list[Problem]) -> Arrays:
    prompts = [gsm8k.io_prompt(problem) for problem in problems]
    samples = model(prompts, n=SAMPLES, stop="\n", max_tokens=32)
    right = []
    tokens = []
    for problem, prompt, replies in zip(problems, prompts, samples):
        right.append([is_right_at_once(problem, reply) for reply in replies])
        read = model.prompt_tokens(prompt)
        tokens.append([read + model.count_tokens(reply) + 1 for reply in replies])
    return {"io_right": right, "io_tokens": tokens}


def verifiers(table: Any, rows: Any) -> tuple[Verifier, Verifier]:
    """For whole solutions and for halves, fitted on some rows of the table."""
    whole = fit(table.states[rows], table.right[rows])
    half = fit(table.half_states[rows], table.right[rows])
    return whole, half


def record_beam(model: Any, problems: list[Problem]) -> Arrays:
    table = load_table()
    folds = np.arange(len(problems)) % FOLDS
    fitted_without = [verifiers(table, folds != fold) for fold in range(FOLDS)]

    def search(model: Any, root: Node) -> Node | None:
        fold = folds[problems.index(root.state)]
        whole, half = fitted_without[fold]
        return beam(model, root, whole, half)

    trials = compare({"beam": search}, model, problems[:SEARCHED], gsm8k, at_once=SEARCHED)["beam"].trials
    right = [trial.solved for trial in trials]
    tokens = [trial.tokens for trial in trials]
    written = [trial.usage.completion_tokens for trial in trials]
    return {"beam_right": right, "beam_tokens": tokens, "beam_written": written}


def record_example(model: Any, problems: list[Problem]) -> Arrays:
    """It loads a model of its own, in float32, so that the recording holds no text of GSM8K."""
    model = load_model(f"hf:{GRANITE}")
    model([cot_prompt(Problem(EXAMPLE))], n=SAMPLES)
    whole, half = verifiers(load_table(), slice(None))
    beam(model, gsm8k.start(EXAMPLE), whole, half)
    RECORDING.unlink(missing_ok=True)
    save_recording(model, RECORDING, "Lesson 16's own word problem.")
    exchanges = exchanges_in(RecordedModel(RECORDING))
    return {"example_states": [hidden_state(model, prompt, reply) for prompt, reply in exchanges]}


PARTS = {
    "samples": record_samples,
    "greedy": record_greedy,
    "io": record_io,
    "beam": record_beam,
    "example": record_example,
}


def update_table(new: Arrays) -> None:
    with np.load(TABLE) as old:
        arrays = dict(old) | new
    np.savez_compressed(TABLE, **arrays)


def main(names: list[str]) -> None:
    if not set(names) <= set(PARTS):
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    problems = gsm8k.held_out_puzzles()
    model = load_model(f"hf-int8:{GRANITE}")
    for name, record in PARTS.items():
        if name in names or not names:
            update_table(record(model, problems))


if __name__ == "__main__":
    main(sys.argv[1:])
