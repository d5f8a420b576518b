"""Commands for messages, written so that they work where they are printed."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig

from .notebook import notebook_shell


def totlab_command(*arguments: str) -> str:
    """A `totlab` command, in backticks. `make` installs the program in .venv, which is not on the user's path."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    if notebook_shell():
        return f"`%run -m totlab {join(arguments)}`"
    installed = shutil.which("totlab", path=sysconfig.get_path("scripts"))
    if not installed:
        program = [sys.executable, "-m", "totlab"]
    elif installed == shutil.which("totlab"):
        program = ["totlab"]
    else:
        program = [installed]
    return f"`{join([*program, *arguments])}`"


def how_to_set(name: str, value: object) -> str:
    """How to change a setting of a chat model. A variable that is set in a terminal does not reach a running kernel."""
    variable = f"TOTLAB_{name.upper()}={value}"
    attribute = f"`model.{name} = {json.dumps(value)}`"
    if notebook_shell():
        return f"run {attribute} in a cell (or `%env {variable}`, and then load the model again)"
    return f"set the variable {variable} (in code, {attribute})"
