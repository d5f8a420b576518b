"""Run notebooks in fresh kernels on the pocket model, and save them clean. One that fails is left as it was."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from totlab.support.files import write_whole


def rerun(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, timeout=600, record_timing=False, store_widget_state=False, coalesce_streams=True)
    client.execute(cwd=path.parent)
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        # A widget dies with its kernel. Its still picture stays, so the spare copy of that is not needed.
        cell.outputs = [output for output in cell.outputs if not output.get("metadata", {}).get("spare")]
        for output in cell.outputs:
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    write_whole(path, f"{nbformat.writes(notebook)}\n".encode())


if __name__ == "__main__":
    os.environ["TOTLAB_MODEL"] = "pocket"
    os.environ.pop("TOTLAB_RECORD", None)
    os.environ.pop("TOTLAB_PAPER_DIR", None)  # no saved output may show the paper's logs
    os.environ["TOTLAB_LIVE_TRAINING"] = "0"  # lessons are saved with their saved runs
    os.environ["TOTLAB_LIVE_PRETRAINED"] = "0"  # and their recordings
    with TemporaryDirectory() as empty:
        os.environ["TOTLAB_CACHE_DIR"] = empty  # nor a fetched copy of them
        for name in sys.argv[1:]:
            print(name, flush=True)
            rerun(Path(name))
