"""Make one of the recordings that the lessons replay. It saves as it goes, and a rerun resumes.

Usage: python scripts/record_replies.py RECORDING FILE BASE_URL

Granite's recordings have scripts of their own. These ran under llama.cpp:

    SmolLM2-1.7B-Instruct, an 8-bit GGUF:  llama-server -np 5 -c 15360
    SmolLM3-3B, a 4-bit GGUF:              llama-server -np 20 -c 20480 --kv-unified --jinja
                                               --chat-template-kwargs '{"enable_thinking":false}'

smollm2-word-problems came from running lesson 11 with TOTLAB_RECORD. Token counts of replies that were sampled together
are estimates, which that recording and smollm2-writing understate.
"""

import sys
from functools import partial
from pathlib import Path

import nbformat

from totlab.methods import bfs, cot, draft, io, tot, vote
from totlab.models import ChatModel, Model
from totlab.models.recording import record
from totlab.tasks import game24, writing

ROOT = Path(__file__).parents[1]


def puzzles(model: Model) -> None:
    hands = game24.held_out_puzzles()[:12]
    brief = partial(model, max_tokens=120)
    parts = [game24.io_prompt(hand).split("\n\n") for hand in hands]
    brief([f"{instruction}\n\n{query}" for instruction, *_, query in parts])  # without the examples
    brief([prompt(hand) for prompt in (game24.io_prompt, game24.cot_prompt) for hand in hands])
    model([game24.experts_prompt(hand) for hand in [(4, 9, 10, 13), *hands[:4]]], max_tokens=300)
    tot(brief, game24.start("4 9 10 13"), breadth=1, samples=1)


def stories(model: Model) -> None:
    brief = partial(model, max_tokens=24)
    for endings in writing.INPUTS.values():
        root = writing.start(endings)
        best = bfs(root, partial(draft, model), partial(vote, brief, n=5), writing.DEPTH, breadth=1)
        chosen = [io(model, writing.start(endings)), cot(model, writing.start(endings)), best]
        brief([writing.judge_prompt(text) for text in [*map(writing.answer, chosen), "\n\n".join(endings)]], n=5)
        plans = [child.state for child in root.children]  # the ballot again, with each plan in each place
        brief([writing.vote_prompt(plans[k:] + plans[:k]) for k in range(len(plans))], n=5)


def lessons(recording: str, model: Model) -> None:
    """Run the lessons and solutions with the real model in its recording's place. `make test` will test the claims."""
    for path in [*sorted(ROOT.glob("notebooks/*.ipynb")), *sorted(ROOT.glob("solutions/*.ipynb"))]:
        code = "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
        if recording not in code:
            continue
        exec(code.replace(f'load_model("{recording}")', "real_model"), {"real_model": model})


SMOLLM2 = "HuggingFaceTB/SmolLM2-1.7B-Instruct as an 8-bit GGUF, under llama.cpp with its default samplers"
SMOLLM3 = "HuggingFaceTB/SmolLM3-3B as a 4-bit GGUF (Q4_K), under llama.cpp with its default samplers and thinking off"
RECORDINGS = {  # what to ask, the model's id, a note, and the number of requests in flight
    "smollm2-recording": (puzzles, "SmolLM2-1.7B-Instruct", SMOLLM2, 4),
    "smollm2-writing": (stories, "SmolLM2-1.7B-Instruct", SMOLLM2, 5),
    "smollm3-recording": (partial(lessons, "smollm3-recording"), "SmolLM3-3B", SMOLLM3, 16),
}

if __name__ == "__main__":
    recording, file, base_url = sys.argv[1:]
    ask, model_id, note, concurrency = RECORDINGS[recording]
    real = ChatModel(model_id, base_url, concurrency=concurrency, timeout=7200)
    record(real, file, note)
    ask(real)
