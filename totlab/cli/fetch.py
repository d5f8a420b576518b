"""`totlab fetch`: download the paper's data and logs, and GSM8K."""

from argparse import Namespace
from typing import Any

from .. import paper
from ..tasks import gsm8k

SOURCES = {"paper": (paper.fetch, "The paper's data and logs are"), "gsm8k": (gsm8k.FILES.fetch, "GSM8K is")}


def add_to(commands: Any) -> None:
    parser = commands.add_parser("fetch")
    parser.add_argument("only", nargs="?", choices=list(SOURCES), help="default: both")
    parser.add_argument("--mirror", metavar="URL", help="another server with the files of one (default: the paper's)")


def run(options: Namespace) -> None:
    default = ["paper"] if options.mirror else list(SOURCES)
    names = [options.only] if options.only else default
    for name in names:
        fetch, what = SOURCES[name]
        print(f"{what} in {fetch(options.mirror)}")
