"""`totlab bench`: some methods on a list of puzzles, as a table or as JSON. task.py says what it asks of a task."""

import json
import re
from argparse import SUPPRESS, Namespace
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..experiment import Result, Results, compare
from ..models import load_model
from .options import add_shared_options, models_for, with_settings

NAMES = ["game24", "crosswords", "word_order", "poems", "gsm8k", "code"]
TASKS: dict[str, Any] = {name: import_module(f"..tasks.{name}", __package__) for name in NAMES}
FACTS = ["accuracy", "interval", "n", "tokens", "dollars", "unreadable", "flaws", "thinking_tokens", "cached_replies"]


def add_to(commands: Any) -> None:
    parser = commands.add_parser("bench")
    add_shared_options(parser)
    add = parser.add_argument
    add("task", choices=list(TASKS))
    keys = "; ".join(f"for {name}: {', '.join(task.METHODS)}" for name, task in TASKS.items())
    add("--methods", metavar="A,B", help=f"only these, by their keys in the JSON ({keys})")
    add("--puzzles", type=Path, metavar="FILE", help="text, CSV, TSV, JSON or JSON Lines (default: the test puzzles)")
    add("--rows", metavar="A-B", help="only puzzles A to B of the list, counting from 1")
    for option, owners in own_options().items():
        keywords = TASKS[owners[0]].OPTIONS[option]
        about = f"for {' and '.join(owners)}: {keywords['help']}"
        add(f"--{option}", **keywords | {"help": about, "default": SUPPRESS})


def own_options() -> dict[str, list[str]]:
    """Each option that only some tasks have, and those tasks."""
    owners = defaultdict(list)
    for name, task in TASKS.items():
        for option in getattr(task, "OPTIONS", {}):
            owners[option].append(name)
    return owners


def run(options: Namespace) -> None:
    task = TASKS[options.task]
    names = chosen_methods(task, options)
    puzzles = chosen_puzzles(task, options)
    settings = chosen_settings(options)
    models = models_for(task, names, load_model(options.model))
    distinct = list(dict.fromkeys(models.values()))
    if hasattr(task, "prepare"):
        puzzles = task.prepare(puzzles, distinct[0], settings)

    done: dict[str, Result] = {}
    for model in distinct:
        methods = {name: with_settings(task.METHODS[name], settings) for name in names if models[name] is model}
        done |= compare(methods, model, puzzles, task, at_once=1000)
    source = " and ".join(model.name for model in distinct)
    results = Results({name: done[name] for name in names}, source)

    details: dict[str, Any] = {}
    remarks = []
    if hasattr(task, "report"):
        details, remarks = task.report(results, distinct[0], settings)
    if options.json:
        print(json.dumps({name: facts(task, results[name]) | details.get(name, {}) for name in names}))
    else:
        print(results, *remarks, sep="\n")


def chosen_methods(task: Any, options: Namespace) -> list[str]:
    if options.methods is None:
        return [name for name in task.METHODS if name not in getattr(task, "ON_REQUEST", [])]
    names = options.methods.replace(",", " ").replace("-", "_").split()
    if not names or not set(names) <= set(task.METHODS):
        raise InputError(f"--methods takes some of {','.join(task.METHODS)}, not {options.methods!r}.")
    return names


def chosen_puzzles(task: Any, options: Namespace) -> list[Any]:
    if not options.puzzles and not hasattr(task, "held_out_puzzles"):
        raise InputError(f"{options.task} has no puzzles of its own. Add --puzzles FILE.")
    puzzles = task.read_puzzles(options.puzzles) if options.puzzles else task.held_out_puzzles()
    if options.rows is None:
        return puzzles
    span = re.fullmatch(r"(\d{1,9})-(\d{1,9})", options.rows)
    if not span or not 1 <= int(span[1]) <= int(span[2]) <= len(puzzles):
        raise InputError(f"--rows takes a range within 1-{len(puzzles)}, not {options.rows!r}.")
    return puzzles[int(span[1]) - 1 : int(span[2])]


def chosen_settings(options: Namespace) -> dict[str, Any]:
    """The seed, and those of the task's own options that were given."""
    settings = {"seed": options.seed}
    for option, owners in own_options().items():
        if option not in options:
            continue
        if options.task not in owners:
            raise InputError(f"--{option} is for {' and '.join(owners)}, not for {options.task}.")
        settings[option] = getattr(options, option)
    return settings


def facts(task: Any, result: Result) -> dict[str, Any]:
    """What the JSON of every task has for a method."""
    show = getattr(task, "show", str)
    rows = []
    for trial in result.trials:
        rows.append({"puzzle": show(trial.root.state), "answer": trial.answer, "solved": trial.solved})
    return {name: getattr(result, name) for name in FACTS} | {"puzzles": rows}
