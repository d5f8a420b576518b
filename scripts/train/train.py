"""Remake a shipped pocket model. `make train` runs this, and docs/pocket-model.md describes it.

Each corpus module has the model's NAME, its STEPS, and `make(path, steps, options)`, which trains it.
"""

import argparse
import sys
from pathlib import Path

import crossword_corpus
import game24_corpus
import search_corpus

from totlab.errors import InputError, require_count

CORPORA = {"game24": game24_corpus, "crosswords": crossword_corpus, "stream": search_corpus}
BAD_INPUT = 2
INTERRUPTED = 130


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Train a pocket model.")
    parser.add_argument("task", nargs="?", choices=list(CORPORA), default="game24", help="default: game24")
    parser.add_argument("--out", type=Path, default=Path("checkpoints"), help="default: checkpoints")
    parser.add_argument("--steps", type=int, help="default: as many as the shipped model had")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet's database (default: Debian's place)"
    )
    return parser.parse_args()


def train(options: argparse.Namespace) -> None:
    corpus = CORPORA[options.task]
    steps = corpus.STEPS if options.steps is None else options.steps
    require_count("--steps", steps)
    path = options.out / f"{corpus.NAME}.safetensors"
    if path.exists() or path.with_stem(f"{path.stem}-early").exists():
        raise InputError(f"{options.out} already holds checkpoints. Name another folder with --out.")
    options.out.mkdir(parents=True, exist_ok=True)
    run = corpus.make(path, steps, options)
    print(f"{run.path}: the last loss was {run.losses[-1]:.3f}")


if __name__ == "__main__":
    try:
        train(read_options())
    except (InputError, OSError) as error:
        print(f"totlab: {error}", file=sys.stderr)
        was_interrupted = isinstance(error.__cause__, KeyboardInterrupt)
        sys.exit(INTERRUPTED if was_interrupted else BAD_INPUT)
    except KeyboardInterrupt:
        print("totlab: interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
