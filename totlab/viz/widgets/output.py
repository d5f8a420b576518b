"""What a panel's function prints, shows on the way, returns or raises, made fit for the panel."""

import sysconfig
import threading
import traceback
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import mistune

from ...errors import InputError, wrong_shape
from ...support.notebook import notebook_shell

LIBRARIES = (str(Path(__file__).parents[2]), *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))


class Tap:
    """A stream whose text from this thread goes to `hear`. A cell may be running in another thread."""

    def __init__(self, stream: Any, hear: Callable[[str], object]) -> None:
        self.stream = stream
        self.hear = hear
        self.thread = threading.get_ident()

    def write(self, text: str) -> int:
        write = self.hear if threading.get_ident() == self.thread else self.stream.write
        write(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def progress_to(show: Callable[[str], None]) -> Iterator[None]:
    """Give `show` the HTML of a progress bar. When a control starts a job, there is no cell in which to show it."""

    def divert(message: dict[str, Any]) -> dict[str, Any] | None:
        content = message["content"]
        if "display_id" not in content.get("transient", {}):  # it is not one that is updated as the job goes on
            return message
        show(content["data"].get("text/html", ""))
        return None

    if not (shell := notebook_shell()):
        yield
        return
    shell.display_pub.register_hook(divert)
    try:
        yield
    finally:
        shell.display_pub.unregister_hook(divert)


def explain(error: BaseException) -> str:
    """An error in one line. One from a learner's own code also says where it happened."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted."
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(LIBRARIES)]
    place = f" (in {own[-1].name}, line {own[-1].lineno}: {own[-1].line})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def as_html(result: Any) -> str:
    if isinstance(result, str):
        return f"<pre>{escape(result)}</pre>" if result else ""
    if hasattr(result, "_repr_html_"):
        return str(result._repr_html_())
    if hasattr(result, "_repr_markdown_"):
        return str(mistune.html(result._repr_markdown_()))
    raise wrong_shape("The function given to live", result, "a figure, HTML, Markdown or a string")


def image_tag(picture: bytes) -> str:
    return f'<img alt="A still picture" src="data:image/png;base64,{b64encode(picture).decode()}">'
