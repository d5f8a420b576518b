"""Make a virtual environment for the Makefile, or make it again if it was moved or an install was interrupted.

python scripts/environment.py FOLDER
"""

import os
import subprocess
import sys
import venv
from pathlib import Path


def fault(folder: Path) -> str:
    """Why the environment cannot be used, or "" if it can."""
    pip = folder / "bin/pip"
    python = folder / "bin/python"
    # pip takes a package for installed as soon as it has begun to unpack it, but writes INSTALLER at the end.
    packages = folder.glob("lib/*/site-packages/*.dist-info")
    if not pip.exists() or not all((package / "INSTALLER").exists() for package in packages):
        return "an install was interrupted"
    if os.fsencode(python) not in pip.read_bytes():  # each script names its Python by the full path
        return "its folder was moved"
    if not python.exists() or subprocess.run([python, "-c", "import pip"], capture_output=True).returncode:
        return "its Python is gone"
    return ""


def prepare(folder: Path) -> None:
    reason = fault(folder)
    if not reason:
        return
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("totlab needs Python 3.11 or later. Name one: make lab PYTHON=python3.12")
    if folder.is_symlink():  # what it leads to may be in use elsewhere
        sys.exit(f"{folder.name} is a link to another environment. Remove the link, and run make again.")
    if folder.exists():
        print(f"Making {folder.name} again, because {reason}.", flush=True)
    (folder / "bin/pip").unlink(missing_ok=True)  # so that the next run notices if this one is interrupted too
    venv.create(folder, clear=True, symlinks=True, with_pip=True)


if __name__ == "__main__":
    prepare(Path.cwd() / sys.argv[1])
