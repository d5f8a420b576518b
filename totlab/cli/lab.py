"""`totlab lab`: open the course in JupyterLab."""

import os
import subprocess
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..models.recording import PRETRAINED
from .course import PACKED, RECORD, SOURCE, copy_course

PASSED_ON = ["port", "ip", "browser"]  # named here, or the 8890 of `--port 8890` would be taken for DIR


def add_to(commands: Any) -> None:
    epilog = "Other --option=value arguments go to JupyterLab."
    parser = commands.add_parser("lab", epilog=epilog)
    about = "your copy of the course (default: the one that you are in, or totlab-course). Work is never overwritten"
    parser.add_argument("dir", nargs="?", type=Path, help=about)
    parser.add_argument("--copy-only", action="store_true", help="lay out the course, and do not start JupyterLab")
    parser.add_argument("--restore", action="store_true", help="bring back the files that you deleted or renamed")
    for name in PASSED_ON:
        parser.add_argument(f"--{name}", help="passed to JupyterLab")


def make_paths_absolute() -> None:
    """A kernel starts in its notebook's folder, where a relative path would mean another file."""
    for variable in ("TOTLAB_RECORD", "TOTLAB_CACHE_DIR", "TOTLAB_PAPER_DIR", "TOTLAB_GSM8K_DIR"):
        if value := os.environ.get(variable):
            os.environ[variable] = str(Path(value).expanduser().resolve())
    model = os.environ.get("TOTLAB_MODEL", "")
    prefix = next(filter(model.startswith, PRETRAINED), "")
    if prefix or model.endswith((".json", ".safetensors")):
        path = Path(model.removeprefix(prefix)).expanduser().resolve()
        if not prefix or path.is_dir():  # otherwise it is an id on Hugging Face
            os.environ["TOTLAB_MODEL"] = f"{prefix}{path}"


def default_folder() -> Path:
    """The course folder that we are in, or else totlab-course: in the clone, or with none, here."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / RECORD).is_file():
            return folder
    return (Path.cwd() if PACKED else SOURCE) / "totlab-course"


def run(options: Namespace, extra: list[str]) -> int:
    folder = (options.dir or default_folder()).expanduser().resolve()
    print(f"{copy_course(folder, options.restore)}The course is in {folder}", flush=True)
    if options.copy_only:
        return 0
    make_paths_absolute()
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    if (folder / "notebooks/00_start_here.ipynb").exists():
        command.append("--LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    command += [f"--{name}={getattr(options, name)}" for name in PASSED_ON if getattr(options, name)]
    if os.name == "posix":  # become the server, so that Ctrl-C and signals reach it
        os.execv(sys.executable, command + extra)
    return subprocess.call(command + extra)
