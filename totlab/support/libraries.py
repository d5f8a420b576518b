"""Whether optional libraries are installed, and new enough. Nothing here imports them."""

from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec

from packaging.version import Version

# The oldest version of each library that will do, as in the extras of pyproject.toml.
FOR_TRAINING = {"torch": "2.5"}
FOR_FLOAT32 = {"torch": "2.6", "transformers": "5.0"}
FOR_INT8 = FOR_FLOAT32 | {"onnx": "1.17", "onnxruntime": "1.20"}


def lacking(libraries: dict[str, str]) -> str:
    """Those that are absent or too old, such as "torch 2.5 or later (this is 2.2.2)"; "" if there are none."""
    needs = []
    for library, oldest in libraries.items():
        need = f"{library} {oldest} or later"
        if not find_spec(library):
            needs.append(need)
        elif is_older(library, oldest):
            needs.append(f"{need} (this is {version(library)})")
    return ", ".join(needs)


def is_older(library: str, oldest: str) -> bool:
    try:
        return Version(version(library)).release < Version(oldest).release
    except PackageNotFoundError:  # it is installed under another name, such as onnxruntime-gpu
        return False
