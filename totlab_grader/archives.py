"""The files in a folder or a zip. A zip is read where it is, and is never unpacked onto the disk."""

import io
import os
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from totlab.errors import InputError

from .tables import encoding_of

MB = 1_000_000
MOST_UNPACKED = 2000 * MB  # for any zip
MOST_ENTRIES = 100_000
MOST_READ = 100 * MB  # of one student's notebooks and zips
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError)
ENCRYPTED = 0x1  # this and the next are flags of a zip's entry
NAMED_IN_UTF8 = 0x800
HIDDEN = (".", "__MACOSX")


class File(NamedTuple):
    parts: tuple[str, ...]  # a folder is listed too, with an empty last part, so that an empty one is not missed
    size: int = 0
    read: Callable[[], bytes] = bytes
    upload: int = 0  # Canvas's file id, which grows with time
    late: bool = False

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_zip(self) -> bool:
        return self.path.lower().endswith(".zip")


def work_in(files: list[File]) -> list[File]:
    return [file for file in files if file.is_zip or ".ipynb" in file.parts[-1].lower()]


def folder_files(folder: Path, parts: tuple[str, ...] = ()) -> Iterator[File]:
    for path in sorted(folder.iterdir()):
        here = (*parts, path.name.encode("utf-8", "backslashreplace").decode())
        if path.name.startswith(HIDDEN) or (parts and path.is_symlink()):  # a student's link may lead to another's work
            continue
        if path.is_file():
            yield File(here, path.stat().st_size, path.read_bytes)
        elif path.is_dir():
            yield File((*here, ""))
            if os.access(path, os.R_OK | os.X_OK):
                yield from folder_files(path, here)


def zip_files(source: Path | io.BytesIO, name: str) -> Iterator[File]:
    def read(entry: ZipInfo) -> bytes:
        try:  # the size that a zip declares may be a lie, so no more than that is unpacked
            return archive.open(entry).read(min(entry.file_size, MOST_READ) + 1)
        except ZIP_ERRORS as error:
            raise InputError(f"{name} is damaged, at {entry.filename} ({error}).") from None

    try:
        archive = ZipFile(source)
    except ZIP_ERRORS as error:
        raise InputError(f"{name} is damaged, or is not a zip ({error}).") from None
    entries = archive.infolist()
    if len(entries) > MOST_ENTRIES or sum(entry.file_size for entry in entries) > MOST_UNPACKED:
        raise InputError(f"{name} unpacks to more than {MOST_UNPACKED // MB:,} MB or {MOST_ENTRIES:,} files.")
    # A name that is not in UTF-8 is in the encoding of its author's system, which zipfile takes for CP437.
    raw = {entry: entry.filename.encode("cp437", "replace") for entry in entries if not entry.flag_bits & NAMED_IN_UTF8}
    encoding = encoding_of(b"\n".join(raw.values()).replace(b"/", b"\n"))
    for entry in entries:
        path = raw[entry].decode(encoding, "backslashreplace") if entry in raw else entry.filename
        parts = tuple(part for part in re.split(r"[/\\]", path) if part not in ("", "."))
        if ".." in parts or re.match(r"[/\\].|[A-Za-z]:[/\\]", path):
            raise InputError(f"{name} names a path outside its own folder: {path!r}.")
        if entry.flag_bits & ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{name} has a password or an unusual compression. Unpack it, or make a plain zip of it.")
        if b"PK\x01\x02" in entry.comment + entry.extra:  # the start of an entry that this one has swallowed
            raise InputError(f"{name} is damaged, in its list of files.")
        if isinstance(source, Path):  # damage to the class's own zip must stop the run, and not cost a student marks
            read(entry)
        if parts and not any(part.startswith(HIDDEN) for part in parts):
            is_folder = path.endswith(("/", "\\"))
            yield File((*parts, "") if is_folder else parts, entry.file_size, partial(read, entry))


def unzip(file: File) -> list[File]:
    inside = zip_files(io.BytesIO(file.read()), file.path)
    return [member._replace(upload=file.upload, late=file.late) for member in inside]


def open_download(path: Path) -> list[File]:
    if not path.exists():
        raise InputError(f"There is no folder or zip {path}.")
    if path.suffix.lower() == ".ipynb":
        raise InputError(f"{path.name} is one notebook. Put it in class/student-1/, for example, and grade class.")
    return list(folder_files(path) if path.is_dir() else zip_files(path, path.name))
