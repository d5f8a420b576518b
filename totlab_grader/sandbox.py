"""Start the process for a student's code, where it can do as little harm as this machine allows."""

import json
import os
import shutil
import signal
import site
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

import matplotlib.font_manager

from totlab.cli.course import PACKAGE
from totlab.errors import InputError

SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/passwd"]
PASSED_ON = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "SYSTEMROOT")
SCRATCH = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "MPLCONFIGDIR", "PIP_TARGET")
VARIABLES = {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
PYTHON = [sys.executable, "-B", "-c"]
REMEDY = """Nothing was run, since students' code could have reached your files and the network.
On Linux, install bubblewrap: sudo apt install bubblewrap. Ubuntu 24.04 also needs its AppArmor profile:
  sudo apt install apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
Elsewhere, grade in a container or virtual machine that holds nothing private, and give --no-sandbox."""


class Settings(NamedTuple):
    wrapper: list[str]  # from `bubblewrap`, or empty for no sandbox
    timeout: int  # seconds for one step
    memory: int  # bytes for one run
    seed: int  # of the checks' inputs


def bubblewrap(private: list[Path]) -> list[str]:
    """The start of a command that sees only the system and Python, read-only. It is tried, and must work."""
    if not shutil.which("bwrap"):
        raise InputError(f"There is no sandbox: bubblewrap (bwrap) is not installed.\n{REMEDY}")
    command = [
        *("bwrap", "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"),
        *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
    ]
    python = [Path(path).resolve() for path in sys.path if not Path(path, "pyproject.toml").exists()]
    libraries = [path for path in python if not any(place.is_relative_to(path) for place in private)]
    needed: list[str | Path] = [*SYSTEM, *libraries, sys.base_prefix, sys.prefix, PACKAGE, Path(__file__).parent]
    mounts = [(Path(path), ["--ro-bind-try", str(path), str(path)]) for path in needed]
    for place in private:  # which may lie inside something that is needed, as in /usr/src/app
        if any(path in place.parents for path, _ in mounts):
            mounts.append((place, ["--tmpfs", str(place)]))
    command += [word for _, words in sorted(mounts) for word in words]
    trial = subprocess.run([*command, "--chdir", "/tmp", *PYTHON, "import totlab_grader"], capture_output=True)
    if trial.returncode:
        raise InputError(f"The sandbox does not work: {trial.stderr.decode(errors='replace').strip()}\n{REMEDY}")
    return command


def run(calls: list[list[Any]], wrapper: list[str], seconds: float) -> str:
    """What runner.py prints for some calls, in a new process with a throwaway home."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, TemporaryFile() as output:
        for font_list in Path(matplotlib.get_cachedir()).glob("fontlist*.json"):  # a new one takes seconds to make
            shutil.copy(font_list, home)
        env = {name: value for name, value in os.environ.items() if name in PASSED_ON}
        env |= dict.fromkeys(SCRATCH, home) | VARIABLES | {"PYTHONUSERBASE": site.getuserbase()}
        confined = [*wrapper, "--bind", home, home, "--remount-ro", "/"] if wrapper else []
        command = [*confined, *PYTHON, "from totlab_grader.runner import serve; serve()"]
        streams: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": output, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=home, env=env, start_new_session=True, **streams) as process:
            with suppress(subprocess.TimeoutExpired):  # the runner stops a step that hangs. This limits them all
                process.communicate(json.dumps(calls).encode(), timeout=seconds)
            with suppress(OSError, AttributeError):  # Windows has no groups of processes
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
        output.seek(0)
        return output.read(100_000_000).decode(errors="replace")
