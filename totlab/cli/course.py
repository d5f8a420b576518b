"""Lay out a learner's own copy of the course in a folder, and keep it up to date."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

from ..errors import InputError
from ..support.files import write_whole

PACKAGE = Path(__file__).resolve().parent.parent
PACKED = (PACKAGE / "course").is_dir()  # a wheel carries the notebooks inside the package
SOURCE = PACKAGE / "course" if PACKED else PACKAGE.parent

RECORD = ".totlab.json"  # the fingerprint of each file as it was laid out
VERSION = 1
NOTICE = "NOT-UPDATED.txt"

READING = [  # the source files to which lessons and docs link
    "tree.py", "task.py", "experiment.py", "results.py", "errors.py", "methods/*.py", "parsing/__init__.py",
    "tasks/game24/rules.py", "tasks/pancakes.py",
    "models/base.py", "models/pocket/tokenizer.py", "models/pocket/transformer.py",
    "training/network.py", "training/examples.py", "training/trainer.py", "training/optimiser.py", "training/runs.py",
]  # fmt: skip


def course_files() -> dict[str, Path]:
    """Each file's name in a learner's folder, and where it is copied from."""
    sources = [source for pattern in READING for source in sorted(PACKAGE.glob(pattern))]
    files = {f"totlab/{source.relative_to(PACKAGE).as_posix()}": source for source in sources}
    for part in ("notebooks", "exercises", "docs"):
        pages = [file for file in sorted((SOURCE / part).iterdir()) if file.suffix in (".ipynb", ".md", ".png")]
        files |= {f"{part}/{page.name}": page for page in pages}
    return files


def fingerprint(file: Path) -> str:
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:20]  # git on Windows adds the \r


def work_in_clone() -> list[str]:
    """The course's files that someone has changed or added in the clone itself, and has not committed."""
    if not (SOURCE / ".git").exists() or not shutil.which("git"):
        return []
    command = ["git", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]
    entries = subprocess.run(command, cwd=SOURCE, capture_output=True).stdout.split(b"\0")
    changed = {os.fsdecode(entry[3:]) for entry in entries}  # each begins with two letters of status and a space
    return [name for name in course_files() if name in changed]


def read_record(folder: Path) -> dict[str, str]:
    """A record that is missing or damaged vouches for no file, so losing it never costs work."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        newer = record["version"] > VERSION
        files = {} if newer else dict(record["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    if newer:
        raise InputError(f"A newer totlab laid out {folder}. Upgrade totlab, or name another folder.")
    return files


def copy_course(folder: Path, restore: bool = False) -> str:
    """Add the files that the folder never had, and refresh those that nobody has touched. Returns what to say."""
    if (folder / "totlab/__init__.py").exists():  # a clone, which git keeps up to date
        return ""
    record, work = read_record(folder), work_in_clone()
    updated, left, gone = [], [], []
    for name, source in course_files().items():
        target, latest = folder / name, fingerprint(source)
        if name in record and not restore and not os.path.lexists(target):
            gone.append(name)
            continue
        found = fingerprint(target) if target.is_file() else None
        untouched = found and not target.is_symlink() and found == record.get(name)
        if found != latest:
            if os.path.lexists(target) and not untouched:
                if record.get(name) != latest and name not in work:
                    left.append(name)
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, source.read_bytes())  # half a copy would pass for the learner's work
            if found:
                updated.append(name)
        if name not in work:  # a copy of someone's work must never pass for an untouched file
            record[name] = latest
    write_whole(folder / RECORD, json.dumps({"version": VERSION, "files": record}, indent=1).encode())

    advice = "To get a new one, rename yours, and run `totlab lab --restore`"
    notice = listing(f"These hold your changes, so they were not updated. {advice}", left)
    missing = listing("These were deleted or renamed. `totlab lab --restore` brings them back", gone)
    if left:  # for a student on a hub, who never sees the terminal
        write_whole(folder / NOTICE, f"{notice}\ntotlab rewrites this list each time that it starts.\n".encode())
    else:
        (folder / NOTICE).unlink(missing_ok=True)
    warning = listing("These were changed in the clone itself, which can stop `git pull`. See docs/setup.md", work)
    return listing("Updated", updated) + notice + missing + warning


def listing(heading: str, names: list[str]) -> str:
    return f"{heading}:\n" + "".join(f"  {name}\n" for name in names) if names else ""
