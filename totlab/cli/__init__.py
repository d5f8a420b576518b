"""The `totlab` command. Each of its commands is a module with `add_to(commands)` and `run(options)`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from ..errors import InputError
from ..support.commands import totlab_command

__all__ = ["main"]

COMMANDS = {
    "lab": "open the course in JupyterLab",
    "solve": "solve one puzzle",
    "bench": "compare the methods on many puzzles",
    "serve": "put a model behind an OpenAI-style chat API, on this machine",
    "fetch": "download the paper's logs (12 MB) and GSM8K's test problems (1 MB)",
    "grade": "grade a class's exercises; this runs the students' code",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _, *command = self.prog.split()
        raise InputError(f"{message}. See {totlab_command(*command, '--help')}.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The exit status is 0 when it ran, solved or not, and 2 for bad input."""
    if isinstance(sys.stdout, TextIOWrapper):  # a reply may be in a script that the terminal cannot encode
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = Parser(prog="totlab", description="A course on Tree of Thoughts.")
    commands = parser.add_subparsers(required=True)
    words = list(sys.argv[1:] if argv is None else argv)
    for name, about in COMMANDS.items():
        if words[:1] == [name]:  # only the command that runs is imported
            command = import_module(f".{name}", __name__)
            command.add_to(commands)
        else:
            commands.add_parser(name, help=about)
    try:
        if words[:1] == ["lab"]:  # which passes on what it does not know
            return command.run(*parser.parse_known_args(words))
        options = parser.parse_args(words)
        command.run(options)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        print(f"totlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("totlab: interrupted", file=sys.stderr)
        return 130
    return 0
