"""Whether the optional libraries are installed, and new enough. Nothing here imports them."""

from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec

from packaging.version import Version

OLDEST = {"torch": "2.5", "transformers": "5.27", "onnx": "1.17", "onnxruntime": "1.20"}  # as in pyproject.toml


def lacking(libraries: list[str]) -> str:
    """Those that are absent or too old, such as "torch 2.5 or later (this is 2.2.2)"; "" if there are none."""
    needs = []
    for library in libraries:
        need = f"{library} {OLDEST[library]} or later"
        if not find_spec(library):
            needs.append(need)
        elif is_too_old(library):
            needs.append(f"{need} (this is {version(library)})")
    return ", ".join(needs)


def is_too_old(library: str) -> bool:
    try:
        return Version(version(library)).release < Version(OLDEST[library]).release
    except PackageNotFoundError:  # it is installed under another name, such as onnxruntime-gpu
        return False
