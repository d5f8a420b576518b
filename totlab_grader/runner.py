"""The process in which a student's code runs. The key's set-up and tests get a namespace that it does not share.

This stops accidents and easy tricks. Code in the same process can still defeat it, if that is its aim.
"""

import ast
import builtins
import codeop
import faulthandler
import json
import linecache
import os
import random
import re
import sys
from contextlib import suppress
from numbers import Real
from types import ModuleType, SimpleNamespace
from typing import Any
from urllib.parse import quote

import numpy as np

STARTS_A_PROGRAM = ("os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.forkpty", "subprocess.Popen")
# Shell lines and magics call these. What they print is lost, like all of a student's output.
SHELL = SimpleNamespace(system=print, getoutput=print, run_line_magic=print, run_cell_magic=print)
key: dict[str, Any] = {"__name__": "__main__", "get_ipython": lambda: SHELL, "display": lambda *_, **__: None}
student = vars(sys.modules["__main__"])
originals: list[tuple[Any, str, Any]] = []  # the attributes of what the tests rely on, as the set-up left them
passed: set[str] = set()  # tests that need no second try
compile_next = codeop.Compile()  # which remembers an import from __future__


def set_up(memory: int, *sources: str) -> None:
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit, and a lower one may be in force
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))  # RLIMIT_AS would count PyTorch's libraries too
    exec("\n".join(sources), key)
    student.update(key)
    ours = [module for name, module in sys.modules.items() if name.partition(".")[0] == "totlab"]
    used = [thing for names in (key, *map(vars, ours)) for thing in names.values()]
    homes = [sys.modules.get(getattr(thing, "__module__", "")) for thing in key.values()]
    things = {thing for thing in (builtins, *ours, *used, *homes) if isinstance(thing, ModuleType | type)}
    for thing in things - {sys, sys.modules["__main__"]}:
        originals.extend((thing, name, value) for name, value in vars(thing).items())
    sys.addaudithook(refuse_programs)


def refuse_programs(event: str, _: object) -> None:
    if event in STARTS_A_PROGRAM:
        raise PermissionError("grading starts no other programs")


def statement(source: str) -> None:
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)  # so a check can quote it
    exec(compile_next(f"{source}\n", name, "exec"), student)


def test(source: str, answers: list[str], out_of: float, seed: int) -> tuple[float, str]:
    if source in passed:
        return out_of, "Passed."
    for thing, name, value in originals:  # undo anything like `checks.check_x = lambda f: None`
        if vars(thing).get(name) is not value:
            setattr(thing, name, value)
    key.update({name: student[name] for name in answers if name in student})
    os.environ["TOTLAB_CHECK_SEED"] = str(seed)
    random.seed(seed)  # so that an answer which draws random numbers gets the same mark every time
    np.random.seed(seed % 2**32)
    tree = ast.parse(source)
    ends_in_value = isinstance(tree.body[-1], ast.Expr) and not source.rstrip().endswith(";")
    last = ast.unparse(tree.body.pop()) if ends_in_value else "None"
    exec(compile(tree, "<key>", "exec"), key)
    points, reason = award(eval(last, key), out_of)
    if points == out_of:
        passed.add(source)
    return points, reason


def award(value: Any, out_of: float) -> tuple[float, str]:
    """As in nbgrader, a test that ends in a number gives that many points. One that ends in False gives none."""
    if isinstance(value, bool | np.bool_):
        return (out_of, "Passed.") if value else (0, "The test ended in False.")
    if not isinstance(value, Real) or float(value) == out_of:
        return out_of, "Passed."
    if 0 <= float(value) < out_of:
        return float(value), f"The test ended in the number {float(value):g}, which counts as its points."
    return 0, f"The test ended in the number {float(value):g}, which is not from 0 to {out_of:g} points."


def serve() -> None:
    """Make each call that the input lists, and print a line for it. The student's own prints are lost."""
    functions: dict[str, Any] = {"set_up": set_up, "statement": statement, "test": test}
    with open(os.dup(1), "w") as replies, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        for seconds, function, *arguments in json.load(sys.stdin):
            faulthandler.dump_traceback_later(seconds, exit=True, file=replies)  # which stops even a loop in C
            try:
                points, reason = functions[function](*arguments) or (0, "")
            except BaseException as error:
                points = 0
                reason = f"{type(error).__name__}: {error}".removeprefix("CheckFailed: ")
            reason = re.sub(r"line \d+ of your cell: | at 0x[0-9a-fA-F]+(?=>)", "", reason)  # a regrade's would differ
            print(f"{points:.12f}", quote(reason[:2000], errors="replace"), file=replies, flush=True)
    os._exit(0)  # without waiting for a student's threads
