"""Lay out a learner's own copy of the course in a folder, and keep it up to date."""

import hashlib
import json
import os
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

from ..errors import InputError
from ..support.commands import totlab_command
from ..support.files import write_whole

PACKAGE = Path(__file__).resolve().parent.parent
PACKED = (PACKAGE / "course").is_dir()  # a wheel carries the notebooks inside the package
SOURCE = PACKAGE / "course" if PACKED else PACKAGE.parent

RECORD = ".totlab.json"  # the fingerprint of each file as it was laid out
VERSION = 1
NOTICE = "NOT-UPDATED.txt"

NEWS = {  # what can have happened to a file, and what to say
    "updated": "Updated",
    "removed": "Removed, since the course no longer has them and you had not changed them",
    "left": "These hold your changes, so they were not updated. To get a new one, rename yours, and run {restore}",
    "retired": "These hold your changes, and are no longer part of the course. Rename or delete them when you like",
    "gone": "These were deleted or renamed. {restore} brings them back",
    "in clone": "These were changed in the clone itself, which can stop `git pull`. See docs/setup.md",
}

READING = [  # the source files to which lessons and docs link
    "tree.py", "task.py", "experiment.py", "results.py", "errors.py", "methods/*.py", "parsing/*.py",
    "tasks/game24/rules.py", "tasks/pancakes.py",
    "tasks/word_order/rivals.py", "tasks/word_order/local_search.py", "tasks/poems/methods.py",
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
    record = read_record(folder)
    files = course_files()
    news = defaultdict(list, {"in clone": work_in_clone()})
    for name in sorted(record.keys() - files.keys()):
        news[retire(folder, name, record)].append(name)
    for name, source in files.items():
        if name in record and not restore and not os.path.lexists(folder / name):
            news["gone"].append(name)
        else:
            news[refresh(folder, name, source, record, is_work=name in news["in clone"])].append(name)
    write_whole(folder / RECORD, json.dumps({"version": VERSION, "files": record}, indent=1).encode())

    notice = listing(folder, news, "left", "retired")
    if notice:  # for a student on a hub, who never sees the terminal
        write_whole(folder / NOTICE, f"{notice}\ntotlab rewrites this list each time that it starts.\n".encode())
    else:
        (folder / NOTICE).unlink(missing_ok=True)
    return listing(folder, news, *NEWS)


def refresh(folder: Path, name: str, source: Path, record: dict[str, str], is_work: bool) -> str:
    """Copy a file unless that would lose work, and note it in the record. Returns the news, or ""."""
    target = folder / name
    latest = fingerprint(source)
    news = ""
    if not target.is_file() or fingerprint(target) != latest:
        if is_untouched(target, record.get(name)):
            news = "updated"
        elif os.path.lexists(target):
            return "" if record.get(name) == latest or is_work else "left"
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, source.read_bytes())  # half a copy would pass for the learner's work
    if not is_work:  # a copy of someone's work must never pass for an untouched file
        record[name] = latest
    return news


def retire(folder: Path, name: str, record: dict[str, str]) -> str:
    """Remove our copy of a file that the course no longer has, unless it was changed. Returns the news, or ""."""
    target = folder / name
    if not target.exists() or not target.parent.resolve().is_relative_to(folder.resolve()):
        del record[name]
        return ""
    if not is_untouched(target, record[name]):
        return "retired"
    target.unlink()
    del record[name]
    return "removed"


def is_untouched(file: Path, recorded: str | None) -> bool:
    return file.is_file() and not file.is_symlink() and fingerprint(file) == recorded


def listing(folder: Path, news: dict[str, list[str]], *kinds: str) -> str:
    restore = totlab_command("lab", "--restore", "--copy-only", str(folder))
    text = ""
    for kind in kinds:
        if news[kind]:
            text += f"{NEWS[kind].format(restore=restore)}:\n" + "".join(f"  {name}\n" for name in news[kind])
    return text
