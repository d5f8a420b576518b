"""Any totlab model behind an OpenAI-style chat API, on this machine only. It is for one learner, and checks no key."""

import json
import secrets
import socket
import threading
import time
from contextlib import nullcontext, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from ..errors import InputError, is_list_of
from ..thinking import is_cut_off
from .base import Model
from .function import as_model
from .loading import load_model
from .usage import Usage, metered

LARGEST_REQUEST = 1_000_000  # bytes
NUMBERS: dict[str, tuple[list[type], int, int]] = {  # what a request may set: the types, the least and the most
    "n": ([int], 1, 128),
    "max_tokens": ([int], 1, 1_000_000),
    "max_completion_tokens": ([int], 1, 1_000_000),
    "temperature": ([int, float], 0, 2),
    "seed": ([int], -(2**63), 2**63),
}


def serve(model: Model | str | None = None, port: int = 0) -> tuple[str, str, str]:
    """Serve a model until this process ends. Returns what a client needs: the address, a key and the model's id."""
    server = ModelServer(model, port)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.address, "unused", server.model.name


class ModelServer(ThreadingHTTPServer):
    """The port 0 means any that is free."""

    request_queue_size = 256

    def __init__(self, model: Model | str | None, port: int) -> None:
        self.model: Model = as_model(model) if callable(model) else load_model(model)
        self.turn = nullcontext() if self.model.paid else threading.Lock()  # only a chat model gains by overlapping
        try:
            super().__init__(("127.0.0.1", port), Handler)
        except (OSError, OverflowError) as error:
            raise InputError(f"Cannot listen on port {port}: {error}. Name another port, or 0 for any.") from None
        self.address = f"http://127.0.0.1:{self.server_port}/v1"

    def completion(self, request: dict[str, Any]) -> dict[str, Any]:
        prompt = prompt_in(request.get("messages"))
        with self.turn, metered() as calls:
            [replies] = self.model([prompt], **settings_in(request))
        usage = sum(calls, Usage())
        choices = []
        for index, reply in enumerate(replies):
            message = {"role": "assistant", "content": reply}
            finish = "length" if is_cut_off(reply) else "stop"
            choices.append({"index": index, "message": message, "finish_reason": finish})
        return {
            "id": f"chatcmpl-{secrets.token_hex(12)}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": self.model.name,
            "choices": choices,
            "usage": {
                "prompt_tokens": usage.prompt_tokens,
                "completion_tokens": usage.completion_tokens,
                "total_tokens": usage.tokens,
            },
        }


def prompt_in(messages: Any) -> str:
    """A totlab model takes one text, so the messages are joined, with a blank line between them."""
    texts = []
    with suppress(TypeError, KeyError):
        for message in messages:
            content = message["content"]
            texts.append(content if isinstance(content, str) else "".join(part["text"] for part in content))
        if texts:
            return "\n\n".join(texts)
    raise InputError('messages must be a list of texts, such as [{"role": "user", "content": "Hello"}].')


def settings_in(request: dict[str, Any]) -> dict[str, Any]:
    """The keywords for the model's call. A request with no seed gets a new one."""
    if request.get("stream"):
        raise InputError("This server does not stream. Leave out stream.")
    stop = request.get("stop") or []
    if not isinstance(stop, str) and not is_list_of(str, stop):
        raise InputError("stop must be a string or a list of strings.")
    settings = {"stop": stop, "seed": secrets.randbits(63)}
    for name, (types, least, most) in NUMBERS.items():
        number: Any = request.get(name)
        if number is None:
            continue
        if type(number) not in types or not least <= number <= most:
            kind = "number" if float in types else "whole number"
            raise InputError(f"{name} must be a {kind} from {least} to {most}.")
        settings[name.replace("max_completion_tokens", "max_tokens")] = number
    return settings


class Handler(BaseHTTPRequestHandler):
    server: ModelServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60  # seconds that a silent connection stays open

    def handle(self) -> None:
        with suppress(OSError):  # the client has gone
            super().handle()

    def do_GET(self) -> None:
        if self.path.partition("?")[0] != "/v1/models":
            return self.send_error(404)
        model = {"id": self.server.model.name, "object": "model", "created": 0, "owned_by": "totlab"}
        self.send_json(200, {"object": "list", "data": [model]})

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path.partition("?")[0] != "/v1/chat/completions":
            self.send_error(404)
        elif "Origin" in self.headers:  # or any site that the user visits could spend their tokens
            self.send_error(403, "This server does not answer web pages.")
        elif not length.isdecimal():
            self.send_error(411, "A request needs a Content-Length.")
        elif float(length) > LARGEST_REQUEST:
            self.send_error(413, f"A request may have at most {LARGEST_REQUEST:,} bytes.")
        else:
            self.answer(self.rfile.read(int(length)))

    def answer(self, body: bytes) -> None:
        try:
            request = json.loads(body)
            name = request["model"]
        except (ValueError, RecursionError, TypeError, KeyError):
            return self.send_error(400, "A request must be a JSON object with a model and messages.")
        if name != self.server.model.name:
            return self.send_error(404, f"Unknown model. This server has only {self.server.model.name!r}.")
        try:
            completion = self.server.completion(request)
        except InputError as error:
            return self.send_error(400, str(error))
        except Exception as error:
            return self.send_error(500, f"The model failed with {type(error).__name__}: {error}")
        self.send_json(200, completion)

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """Answer in OpenAI's form, and end the connection."""
        message = message or "This server has only POST /v1/chat/completions and GET /v1/models."
        kind = "invalid_request_error" if code < 500 else "server_error"
        self.send_json(code, {"error": {"message": message, "type": kind, "param": None, "code": None}})
        self.connection.shutdown(socket.SHUT_WR)
        while self.rfile.read(65_536):  # a client that is still sending would see a reset, and not the error
            pass

    def send_json(self, status: int, payload: dict[str, Any]) -> None:
        body = json.dumps(payload).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "keep-alive" if status == 200 and not self.close_connection else "close")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        """A search makes hundreds of requests, so none is printed."""
