"""Gather the website's pages for Sphinx. They are laid out as in the repository, so that their links need no change."""

import re
import shutil
from base64 import b64decode
from collections.abc import Iterator
from html import escape
from io import BytesIO
from itertools import count
from pathlib import Path

import nbformat
from colab import address_of
from nbformat import NotebookNode
from PIL import Image

from totlab.viz.tree.page import page_of_output

ROOT = Path(__file__).resolve().parents[2]
LEFT_OUT = re.compile(r"<!-- not on the site -->.*?<!-- end -->", re.DOTALL)
SOURCE_LINK = re.compile(r"\]\((?:\.\./)?((?:totlab|scripts)/[\w/]+\.py)\)")
FOLDER_LINK = re.compile(r"\]\((?:\.\./)?(totlab/[\w/]*\w)\)")
UNLISTED = "---\norphan: true\n---\n"  # begins a page that is not in the side bar
WIDGET = '<p class="note-on-widget">In JupyterLab, this is a widget with controls. Here you see how it starts.</p>'


def gather(pages: Path, built: Path, repository: str) -> None:
    """Write Sphinx's sources into `pages`. The trees are finished pages, and go straight into `built`."""
    shutil.copytree(ROOT / "docs", pages / "docs")
    for page in pages.glob("docs/*.md"):
        write(page, LEFT_OUT.sub("They are left out of this site. A clone has them here.", page.read_text("utf-8")))
    for part in ("notebooks", "exercises"):
        for path in sorted(ROOT.glob(f"{part}/*.ipynb")):
            write(pages / part / path.name, nbformat.writes(for_reading(path, built, repository)))
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    write(pages / "CHANGELOG.md", changelog.replace("](README.md", "](index.md"))
    readme = (ROOT / "README.md").read_text("utf-8")
    side_bar = {"Lessons": "notebooks/*", "Practice": "exercises", "Docs": "docs/*\nCHANGELOG", "Code": "code"}
    write(pages / "index.md", readme + "".join(contents(pattern, caption) for caption, pattern in side_bar.items()))

    # A link to a file or a folder that is not there goes to the page of that name.
    text = "".join(page.read_text("utf-8") for page in pages.rglob("*") if page.suffix in (".md", ".ipynb"))
    sources = set(SOURCE_LINK.findall(text))
    for folder in set(FOLDER_LINK.findall(text)):
        files = [f"{folder}/{path.name}" for path in sorted(ROOT.glob(f"{folder}/[!_]*.py"))]
        links = "".join(f"- [`{name}`](/{name}.md)\n" for name in files)
        write(pages / f"{folder}.md", f"{UNLISTED}# `{folder}/`\n\n{links}")
        sources.update(files)
    for name in sources:
        write(pages / f"{name}.md", f"# `{name}`\n\n````python\n{(ROOT / name).read_text('utf-8')}````\n")
    write(pages / "code.md", "# Source files\n" + contents("**.py", hidden=False))
    write(pages / "exercises.md", "# Exercises\n" + contents("exercises/*", hidden=False))
    write(
        pages / "solutions.md", f"{UNLISTED}# Solutions\n\nThey are left out of this site. A clone has `solutions/`.\n"
    )
    write(pages / "LICENSE.md", f"{UNLISTED}# Licence\n\n{(ROOT / 'LICENSE').read_text('utf-8')}")


def for_reading(path: Path, built: Path, repository: str) -> NotebookNode:
    """The notebook as a reader with no kernel should see it."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3", "file_extension": ".py"}
    trees = (built / "trees" / f"{path.stem}-{number}.html" for number in count(1))
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = [shown for output in cell.outputs for shown in show(cell, output, trees)]
    if repository:
        name = f"{path.parent.name}/{path.name}"
        address = address_of(repository, name)
        link = f'<p><a href="{escape(address)}">Open in Colab</a></p>'
        if "/blob/colab/" not in address:  # Colab opens files only from GitHub
            link = f'<p><a href="../colab/{name}" download>Open in Colab</a>: download this copy, and upload it.</p>'
        notebook.cells[0].source = notebook.cells[0].source.replace("\n", f"\n\n{link}\n", 1)
    return notebook


def show(cell: NotebookNode, output: NotebookNode, trees: Iterator[Path]) -> Iterator[NotebookNode]:
    """What stands for one saved output. If it is a tree, its page is written to the next path in `trees`."""
    data = output.get("data", {})
    text = data.get("text/plain", "")
    description = text.strip("<>").removeprefix("picture: ")
    if text.startswith("VBox("):  # plain ipywidgets, which have no still picture
        yield html('<p class="note-on-widget">In JupyterLab, the controls appear here.</p>')
        return
    if "image/png" in data:
        cell.metadata.setdefault("mystnb", {"image": {"alt": description}})
    if page := page_of_output(output):
        tree = next(trees)
        write(tree, page)
        picture = Image.open(BytesIO(b64decode(data["image/png"])))
        height = min(max(picture.height, 340), 680)  # a small tree still needs room for a prompt beside it
        attributes = f'src="../trees/{tree.name}" title="{escape(description)}" height="{height}"'
        yield html(f'<iframe class="tree" loading="lazy" {attributes}></iframe>')
    elif data != {"text/plain": ""}:  # which is all that a progress bar leaves
        yield output
    if text.startswith("<widget"):
        yield html(WIDGET)


def html(text: str) -> NotebookNode:
    return nbformat.v4.new_output("display_data", {"text/html": text})


def contents(pattern: str, caption: str = "", hidden: bool = True) -> str:
    """A list of pages, for the side bar and, unless it is hidden, for the page too."""
    options = [":glob:", ":maxdepth: 1"]
    if caption:
        options.append(f":caption: {caption}")
    if hidden:
        options.append(":hidden:")
    return "\n".join(["", "```{toctree}", *options, "", pattern, "```", ""])


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
