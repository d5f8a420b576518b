"""Reading text as people save it, and writing a file whole or not at all."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from ..errors import InputError

FilePath = str | os.PathLike[str]


def cache_folder() -> Path:
    folder = os.environ.get("TOTLAB_CACHE_DIR") or user_cache_path("totlab", appauthor=False)
    return Path(folder).expanduser().resolve()


def read_bytes(path: FilePath) -> bytes:
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: FilePath) -> str:
    """A file's text, whatever its encoding, with one kind of line end."""
    import chardet

    data = read_bytes(path)
    eras = getattr(chardet, "EncodingEra", None)  # Colab's chardet 5 has no options
    options: dict[str, Any] = {"encoding_era": eras.MODERN_WEB, "max_bytes": len(data) + 1} if eras else {}
    detected = chardet.detect(data, **options)
    try:
        text = data.decode(detected["encoding"] or "utf-8")
    except UnicodeError:
        raise InputError(f"{path} is not text that totlab can read. Save it as CSV or plain text, in UTF-8.") from None
    return re.sub(r"\r\n?", "\n", text).rstrip("\x1a")  # Windows' copy command adds that mark


def write_whole(path: Path, data: bytes) -> None:
    """If the writing stops part-way, whatever was at `path` is still there."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        with partial.open("rb+") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        if path.is_file():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        advice = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
        raise InputError(f"Cannot write {path}: {error.strerror}.{advice}") from None
    finally:
        partial.unlink(missing_ok=True)
