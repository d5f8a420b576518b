"""`totlab serve`: a model behind an OpenAI-style chat API."""

from argparse import Namespace
from typing import Any

from ..models.serving import ModelServer


def add_to(commands: Any) -> None:
    parser = commands.add_parser("serve", description="Serve a model to this machine only. Any API key will do.")
    parser.add_argument("--model", help="any name that load_model takes (default: $TOTLAB_MODEL, else pocket)")
    parser.add_argument("--port", type=int, default=8024, help="0 means any that is free (default: 8024)")


def run(options: Namespace) -> None:
    with ModelServer(options.model, options.port) as server:
        print(f"Serving {server.model.name} at {server.address} with any API key. Ctrl-C stops it.", flush=True)
        server.serve_forever()
