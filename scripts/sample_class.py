"""Made-up submissions, for the benchmark of grading and for its tests."""

import csv
import io
import json
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from totlab_grader.exercises import ExerciseSet, read_sets, sets_named

ROOT = Path(__file__).parents[1]
cached_sets = cache(read_sets)


def course_set(name: str) -> ExerciseSet:
    [found] = sets_named(name, cached_sets(ROOT / "solutions"))
    return found


def notebook(name: str, source: str = "solutions", extra: str = "", **changes: str | None) -> bytes:
    """A student's copy of a set of exercises, with the answers from `source` and an `extra` cell of code.

    `changes` gives new text for cells, by nbgrader id. None deletes one.
    """
    file = f"{course_set(name).name}.ipynb"
    copy = json.loads((ROOT / "exercises" / file).read_bytes())
    answers = json.loads((ROOT / source / file).read_bytes())
    for cell, answer in zip(copy["cells"], answers["cells"]):
        marks = cell["metadata"].get("nbgrader", {})
        if marks.get("solution"):
            cell["source"] = answer["source"]
        cell["source"] = changes.get(marks.get("grade_id"), cell["source"])
    copy["cells"] = [cell for cell in copy["cells"] if cell["source"] is not None]
    if extra:
        empty = {"cell_type": "code", "id": "extra", "metadata": {}, "outputs": [], "execution_count": None}
        copy["cells"].append(empty | {"source": extra})
    return json.dumps(copy, ensure_ascii=False).encode()


def zipped(files: dict[str, bytes | str]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def table(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    csv.field_size_limit(10**7)
    text = path.read_bytes().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter))
