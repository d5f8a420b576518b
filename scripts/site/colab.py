"""Copies of the notebooks for Colab, which opens one file from GitHub, alone in an empty folder."""

import posixpath
import re
import sys
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import nbformat

ROOT = Path(__file__).resolve().parents[2]
INSTALL = """# Run this first. It installs totlab, and leaves Colab's own Jupyter packages as they are.
from importlib.util import find_spec

if not find_spec("totlab"):
    %pip install --quiet --no-deps "git+{repository}"
    %pip install --quiet --no-warn-conflicts {needs}"""


def address_of(repository: str, name: str) -> str:
    """Where a file of the repository can be read. On GitHub, a notebook opens in Colab, from the branch `colab`."""
    base = repository.rstrip("/").removesuffix(".git")
    parts = urlsplit(base)
    if parts.scheme not in ("https", "file") or "@" in parts.netloc:
        sys.exit("Give the repository's public address, with no user or password: REPOSITORY=https://host/owner/name")
    if parts.netloc == "github.com" and name.endswith(".ipynb"):
        return f"https://colab.research.google.com/github{parts.path}/blob/colab/{name}"
    return f"{base}/{name}" if parts.scheme == "file" else f"{base}/blob/HEAD/{name}"


def write_copies(repository: str, folder: Path) -> None:
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    quoted = " ".join(f'"{need}"' for need in needs if "jupyterlab" not in need)
    install = INSTALL.format(repository=repository, needs=quoted)
    for path in [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("exercises/*.ipynb")]:
        notebook = nbformat.read(path, as_version=4)
        part = path.parent.name
        for cell in [cell for cell in notebook.cells if cell.cell_type == "markdown"]:
            for link in set(re.findall(r"\]\(([\w./-]+)[#)]", cell.source)):
                address = address_of(repository, posixpath.normpath(f"{part}/{link}"))
                cell.source = cell.source.replace(f"]({link}", f"]({address}")
        notebook.cells.insert(0, nbformat.v4.new_code_cell(install, id="install"))
        (folder / part).mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / part / path.name)
