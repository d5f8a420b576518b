"""`totlab solve`: one method on one puzzle."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..errors import InputError, require_count
from ..experiment import Trial, attempt
from ..methods import EVALUATORS, GENERATORS
from ..models import Model, load_model
from ..models.usage import spending
from ..tasks import game24
from .options import add_shared_options, models_for, with_settings

KEYS = {"cot-sc": "cot_sc", "bfs": "tot_b5"}  # where this command's name for a method is not the task's


def add_to(commands: Any) -> None:
    parser = commands.add_parser("solve")
    add_shared_options(parser)
    add = parser.add_argument
    add("puzzle", nargs="+", help='four numbers, such as "4 5 6 10"')
    add("--method", choices=["io", "cot", "cot-sc", "bfs", "dfs", "stream"], default="bfs", help="default: bfs")
    add("--breadth", type=int, default=5, help="states that bfs keeps at each level (default: 5)")
    add("--threshold", type=float, default=0.5, help="dfs prunes below this value (default: 0.5)")
    add("--budget", type=int, default=100, help="states that dfs may visit (default: 100)")
    add("--generator", choices=GENERATORS, default="propose", help="for a search (default: propose)")
    add("--evaluator", choices=EVALUATORS, default="value", help="for a search (default: value)")
    add("--plot", type=Path, metavar="FILE", help="draw the tree: .png, .svg, .pdf, or .html to click through")
    add("--overlay", action="store_true", help="add what the exact solver knows to the picture")


def run(options: Namespace) -> None:
    require_count("breadth", options.breadth)
    require_count("budget", options.budget)
    if not 0 <= options.threshold <= 1:
        raise InputError(f"threshold must be from 0 to 1, not {options.threshold}.")
    if options.plot and options.plot.suffix.lower() not in (".png", ".svg", ".pdf", ".html"):
        raise InputError(f"Cannot draw {options.plot}: the name must end in .png, .svg, .pdf or .html.")
    if options.plot and not options.plot.parent.is_dir():
        raise InputError(f"Cannot draw {options.plot}: there is no folder {options.plot.parent}.")
    root = game24.start(" ".join(options.puzzle))
    key = KEYS.get(options.method, options.method)
    model = models_for(game24, [key], load_model(options.model))[key]
    trial = attempt(with_settings(game24.METHODS[key], vars(options)), model, root)
    if options.json:
        print(json.dumps(facts(trial, model)))
    else:
        tell(trial, model)
        if options.method in ("bfs", "dfs") and options.evaluator in ("random", "oracle"):
            print(f"The {options.evaluator} evaluator is plain code, not a model.")
    if options.plot:
        from ..viz import draw, save_page  # matplotlib takes a while to import

        if options.plot.suffix.lower() == ".html":
            save_page(options.plot, root, trial.best, overlay=options.overlay)
        else:
            draw(root, trial.best, overlay=options.overlay).savefig(options.plot)


def facts(trial: Trial, model: Model) -> dict[str, Any]:
    return {
        "puzzle": game24.show(trial.root.state),
        "answer": trial.answer,
        "solved": trial.solved,
        "reason": trial.reason,
        "tokens": trial.tokens,
        "steps": [node.thought for node in (trial.best or trial.root).path[1:]],
        "unreadable": trial.root.unreadable,
        "model": model.name,
        "dollars": trial.usage.dollars,
        "flaws": trial.usage.flaws,
        "thinking_tokens": trial.usage.thinking_tokens,
        "cached_replies": trial.usage.cached_replies,
    }


def tell(trial: Trial, model: Model) -> None:
    for node in (trial.best or trial.root).path[1:]:
        fault = game24.fault(node) if node.is_step else ""
        print(f"{node.thought}   <- {fault}" if fault else node.thought)
    print(trial)
    if not game24.solvable(trial.root.state):
        print("The exact solver says that this puzzle has no solution.")
    unreadable = f"; {trial.root.unreadable} unreadable" if trial.root.unreadable else ""
    print(spending(trial.usage, model.name) + unreadable)
