"""Build the website from the saved notebooks and the docs. A warning or a broken link fails the build.

python scripts/site/build.py FOLDER [REPOSITORY]
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from colab import write_copies
from links import faults
from pages import gather
from sphinx.cmd.build import build_main

HERE = Path(__file__).resolve().parent


def build(site: Path, repository: str = "") -> None:
    if site.exists() and any(site.iterdir()) and not (site / "searchindex.js").exists():
        sys.exit(f"{site} holds something other than a built site, and would be replaced. Name another folder.")
    with TemporaryDirectory() as scratch:
        pages = Path(scratch, "pages")
        built = Path(scratch, "html")
        if repository:
            write_copies(repository, built / "colab")
        gather(pages, built, repository)
        options = ["--fail-on-warning", "--quiet", "--conf-dir", str(HERE), "--doctree-dir", f"{scratch}/doctrees"]
        if build_main([*options, str(pages), str(built)]):
            sys.exit("Sphinx did not build the site cleanly.")
        if found := faults(built):
            sys.exit("\n".join(found))
        if site.exists():
            shutil.rmtree(site)
        shutil.copytree(built, site)
    print(f"Open {site / 'index.html'}")


if __name__ == "__main__":
    build(Path(sys.argv[1]), *sys.argv[2:])
