"""How the notebooks are tested: each runs once under nbval, with its claims, its widgets and its twins.

That run is on the pocket model, with nothing live, as the notebook was saved. A lesson that asks whether something is
`available()` is also run live, as a slow test. Solutions count as slow unless the command names them, since
tests/checks/ already checks their answers. The user's own keys, servers, caps and recordings are kept out.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

KEPT = ("TOTLAB_PAPER_DIR", "TOTLAB_GSM8K_DIR", "TOTLAB_SCREENSHOTS", "TOTLAB_TRANSFORMERS", "TOTLAB_GRADER")
KEPT += ("TOTLAB_COLAB",)
for name in [name for name in os.environ if name.startswith(("OPENAI_", "TOTLAB_")) and name not in KEPT]:
    del os.environ[name]
CACHE = TemporaryDirectory()
os.environ["TOTLAB_CACHE_DIR"] = CACHE.name

SWITCHES = ("TOTLAB_LIVE_TRAINING", "TOTLAB_LIVE_PRETRAINED")  # each is "0", except in a lesson's live run
os.environ.update(dict.fromkeys(SWITCHES, "0"))

TESTS = Path(__file__).with_name("tests")
sys.path.append(str(TESTS))
sys.path.append(str(TESTS.with_name("scripts")))  # for what the benchmarks and the tests share
from claiming import claims_of  # noqa: E402

IN_KERNEL = "__import__('sys').path.append({tests!r}); __import__({module!r}).{call};"


class Notebook(IPyNbFile):
    live = False

    def collect(self) -> Iterator[IPyNbCell]:
        cells = list(super().collect())
        claims = claims_of(self.path)
        for number, item in enumerate(cells):
            yield item
            if number in claims:
                yield self.extra(f"Claims {number}", number, "claiming", f"check({claims[number]!r}, globals())")
        shown = [output.get("data", {}).get("text/plain", "") for item in cells for output in item.cell.outputs]
        if count := sum(text.startswith("<widget") for text in shown):
            yield self.extra("Widgets", len(cells), "helpers", f"move_every_widget({count})")
        twins = TESTS / f"twins/lesson{self.path.name[:2]}.py"
        if self.path.parent.name == "notebooks" and twins.exists():
            yield self.extra("Twins", len(cells), "twinning", f"check({str(twins)!r}, globals())")

    def extra(self, name: str, number: int, module: str, call: str) -> IPyNbCell:
        """A cell that the learner never sees, which calls a function from tests/."""
        cell = nbformat.v4.new_code_cell(IN_KERNEL.format(tests=str(TESTS), module=module, call=call))
        return IPyNbCell.from_parent(self, name=name, cell_num=number, cell=cell, options=defaultdict(bool))

    def setup(self) -> None:
        """Start the kernel. A claim that fails is an error in it, even in a cell whose output is not compared."""
        with pytest.MonkeyPatch.context() as patch:
            if self.live:
                for switch in SWITCHES:
                    patch.delenv(switch)
            else:
                patch.delenv("TOTLAB_PAPER_DIR", raising=False)
            super().setup()


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> object:
    """Collect a notebook as ours, in place of nbval's own collector."""
    collectors = yield
    if not any(isinstance(collector, IPyNbFile) for collector in collectors):
        return collectors
    saved = Notebook.from_parent(parent, path=file_path)
    if file_path.parent.name == "solutions" and parent.config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        saved.add_marker("slow")
    source = file_path.read_text("utf-8")
    if "available()" not in source and "live_or(" not in source:
        return [saved]
    live = Notebook.from_parent(parent, path=file_path, nodeid=f"{saved.nodeid}[live]")
    live.live = True
    live.add_marker("slow")
    return [saved, live]
