"""Time `totlab grade` on a small class and a large one, and measure its memory: grading_speed.py [30 300]

Each class is a Canvas zip of exercises 05, graded into a gradebook. Every student's code differs, so each is run.
Every third has one wrong answer and a scratch cell, so their notebook is run twice. Run it on an idle Linux machine
that has bubblewrap.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sample_class import course_set, notebook, table, zipped


def submission(student: int) -> bytes:
    first = course_set("05").of("solution")[0]
    if student % 3:
        return notebook("05", **{first.id: f"{first.source}\n    'student-{student}'"})
    return notebook("05", extra="print('scratch')", **{first.id: f"def {first.id}(*_):\n    return {student}"})


def write_class(folder: Path, size: int) -> None:
    files = {f"student{i}_{1000 + i}_{5000 + i}_05_breadth_first.ipynb": submission(i) for i in range(size)}
    (folder / "class.zip").write_bytes(zipped(files))
    rows = ["Student,ID,Sheet 5 (1)", "Points Possible,,10", *(f"student-{i},{1000 + i}," for i in range(size))]
    (folder / "canvas.csv").write_text("\n".join(rows))


def measure(folder: Path, size: int) -> None:
    command = [sys.executable, "-m", "totlab", "grade", "class.zip", "--gradebook", "canvas.csv", "--only", "05"]
    start = time.perf_counter()
    memory = 0
    processor = {}
    grader = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    while grader.poll() is None:  # sampled, since the time of a process in a sandbox is not added to its parent's
        with suppress(psutil.Error):
            processes = [grader, *grader.children(recursive=True)]
            processor |= {process.pid: sum(process.cpu_times()[:2]) for process in processes}
            memory = max(memory, sum(process.memory_info().rss for process in processes))
        time.sleep(0.05)
    seconds = time.perf_counter() - start
    totals = [row["Sheet 5 (1)"] for row in table(folder / "grades-gradebook.csv")[1:]]
    assert totals == ["9" if i % 3 else "7" for i in range(size)], totals
    print(f"{size} submissions: {seconds:.0f} s, {sum(processor.values()):.0f} s of CPU time, {memory / 1e6:.0f} MB")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [30, 300]):
        with TemporaryDirectory() as folder:
            write_class(Path(folder), size)
            measure(Path(folder), size)
