"""The authors' files."""

import json
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..support.downloads import GitHubFiles

COMMIT = "ab400345c5ea39d28ea6d7d3be0e417b11113c87"
CHECKSUMS = dict(line.split() for line in Path(__file__).with_name("checksums.txt").read_text("utf-8").splitlines())
FILES = GitHubFiles("paper", "princeton-nlp/tree-of-thought-llm", COMMIT, CHECKSUMS)
available = FILES.available
fetch = FILES.fetch


def load(name: str) -> Any:
    try:
        return json.loads(FILES.locate(name).read_bytes())
    except (json.JSONDecodeError, UnicodeError, OSError) as error:
        raise InputError(f"Cannot read {FILES.folder() / name} ({error}). {FILES.remedy}") from None
