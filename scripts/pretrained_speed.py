"""The pretrained engine's speed on Granite. Times are those of the processor, on one thread, except under `cores`.

writing   tokens written in a second, beside `generate`, and beside llama.cpp if --llama names it
kept      a second call that adds one word to each of 16 long texts, as a share of the first call's time
cores     hf-int8: on one thread and on two, by the clock. It needs an idle machine.
"""

import argparse
import os
import random
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from totlab import load_model
from totlab.models import begun
from totlab.models.pretrained import GRANITE
from totlab.models.pretrained.download import folder_of

PROMPT = "Explain to a child, in one paragraph, why ice floats."
SAMPLES = (8, 32)
MOST = 40  # tokens in a reply
WORDS = ["the", "old", "man", "saw", "a", "small", "boat", "near", "green", "hill", "and", "then", "went", "home"]
LONG = 150  # words in a long text


def seconds(job: Callable[[], Any], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    job()
    return clock() - start


def our_rate(model: Any, samples: int, clock: Callable[[], float] = time.process_time) -> float:
    """Nothing is kept from before, so reading the prompt is included."""
    model.memory += 1e6  # a new size empties the memory
    before = model.usage.fresh_tokens
    taken = seconds(partial(model, [PROMPT], n=samples, max_tokens=MOST, seed=time.time_ns()), clock)
    return (model.usage.fresh_tokens - before) / taken


def generate_rates() -> list[float]:
    tokenizer = AutoTokenizer.from_pretrained(folder_of(GRANITE))
    network = AutoModelForCausalLM.from_pretrained(folder_of(GRANITE), dtype="float32")
    chat = [{"role": "user", "content": PROMPT}]
    inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
    generate = partial(network.generate, **inputs, do_sample=True, temperature=0.7)
    generate(max_new_tokens=1)  # to warm up
    rates = []
    for samples in SAMPLES:
        taken = seconds(partial(generate, num_return_sequences=samples, min_new_tokens=MOST, max_new_tokens=MOST))
        rates.append(samples * MOST / taken)
    return rates


def children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def llama_rates(program: str, weights: str, prompt_tokens: int) -> list[float]:
    """With the prompt read once for all the samples. Its time to start is taken off, and it samples nothing."""

    def taken(prompt: int, samples: int, most: int) -> float:
        command = f"-t 1 -tb 1 -c 4096 -fa on -pps -kvu -npp {prompt} -npl {samples} -ntg {most}".split()
        run = partial(subprocess.run, [program, "-m", weights, *command], check=True, capture_output=True)
        return seconds(run, children_time)

    start_up = taken(prompt=1, samples=1, most=1)
    return [samples * MOST / (taken(prompt_tokens, samples, MOST) - start_up) for samples in SAMPLES]


def show(name: str, rates: list[float]) -> None:
    print(f"{name}:", ", ".join(f"{rate:.0f} tokens a second for {n}" for n, rate in zip(SAMPLES, rates)), flush=True)


def second_calls(model: Any) -> None:
    rng = random.Random(0)

    def sample(starts: list[str]) -> None:
        model([begun("Write a story.", start) for start in starts], max_tokens=2)

    for name, call in {"log_probability": model.log_probability, "sampling": sample}.items():
        texts = [" ".join(rng.choices(WORDS, k=LONG)) for _ in range(16)]
        first = seconds(partial(call, texts))
        second = seconds(partial(call, [f"{text} again" for text in texts]))
        print(f"{model.name}, {name}: {first:.2f} s, then {second:.2f} s ({second / first:.0%})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["writing", "kept", "cores"])
    parser.add_argument("--llama", nargs=2, metavar=("LLAMA_BATCHED_BENCH", "GRANITE_Q8_0_GGUF"))
    options = parser.parse_args()
    torch.set_num_threads(1)
    if {"writing", "kept"} & set(options.parts):
        for kind in ("hf-int8", "hf"):
            model: Any = load_model(f"{kind}:{GRANITE}")
            if "writing" in options.parts:
                show(kind, [our_rate(model, samples) for samples in SAMPLES])
            if "kept" in options.parts:
                second_calls(model)
    if "writing" in options.parts:
        show("generate", generate_rates())
        if options.llama:
            program, weights = options.llama
            show("llama.cpp", llama_rates(program, weights, model.prompt_tokens(PROMPT)))
    if "cores" in options.parts:
        for threads in (1, 2):
            torch.set_num_threads(threads)
            model = load_model(f"hf-int8:{GRANITE}")
            show(f"hf-int8, threads={threads}", [our_rate(model, samples, time.perf_counter) for samples in SAMPLES])


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        os.environ["TOTLAB_CACHE_DIR"] = cache
        main()
