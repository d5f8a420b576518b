"""A scripted chat server on a loopback port, and scripts for it. For tests and benchmarks only."""

import json
import random
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from totlab.models.usage import rough_tokens
from totlab.tasks import game24
from totlab.tasks.crosswords.puzzles import HERE, read_clues
from totlab.tasks.game24.rules import expression, moves, tidy

CLUES = read_clues(HERE / "clues.txt")
Body = dict[str, Any]  # a request's JSON
Response = tuple[Any, ...]  # a status, a payload and perhaps headers. The payload None hangs up; an iterator trickles.
Script = Callable[[Body], Response]


def completion(*texts: Any, finish: str = "stop", **message: Any) -> Response:
    choices = [
        {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish} for text in texts
    ]
    return 200, {"choices": choices, "usage": {"prompt_tokens": 10, "completion_tokens": 5 * len(texts)}}


def error(status: int, message: str, headers: dict[str, str] | None = None, **details: Any) -> Response:
    return status, {"error": {"message": message, **details}}, headers or {}


def prompt_of(body: Body) -> str:
    return body["messages"][-1]["content"]


def echo(body: Body) -> Response:
    """Honours n and seed, and like some real servers gives every choice of a seeded request the same text."""
    noise = [body.get("seed", random.random()) for _ in range(body.get("n", 1))]
    return completion(*(f"{prompt_of(body)} {x}" for x in noise))


def without_n(script: Script) -> Script:
    return lambda body: script({name: value for name, value in body.items() if name != "n"})


def counted(script: Script) -> Script:
    """The same replies, with usage that goes by their length and the prompt's."""

    def counting(body: Body) -> Response:
        status, payload = script(body)
        written = sum(1 + rough_tokens(choice["message"]["content"] or "") for choice in payload["choices"])
        usage = {"prompt_tokens": rough_tokens(prompt_of(body)), "completion_tokens": written}
        return status, payload | {"usage": usage}

    return counting


def state_of(text: str) -> Any:
    return tuple(sorted(tidy(Fraction(word)) for word in text.split()))


def steps_from(state: Any) -> list[Any]:
    """Up to eight different legal steps, the first of them winning if any can."""
    steps = list(moves(state))
    random.Random(str(state)).shuffle(steps)
    winning = [step for step in steps if game24.solvable(step.left)]
    return list(dict.fromkeys(winning[:1] + steps))[:8]


def storyteller(prompt: str) -> str:
    if "best choice" in prompt or "coherence score" in prompt:
        return "The best choice is 2. The coherence score is 7."
    if ending := re.search('word for word: "(.*)"', prompt):
        return f"{'And so on. ' * 6}{ending[1]}"
    return "\n\n".join(f"And so on. {ending}" for ending in re.findall('ends with: "(.*)"', prompt))


def perfect(body: Body) -> Response:
    """The exact solver, talking like a chat model."""
    *rows, question = prompt_of(body).rpartition("\n\n")[2].splitlines()
    if question == "Word:":
        shown = set(rows[0].split()[1:])  # some of the clue's words may be hidden
        fitting = {word: clue for word, clue in CLUES.items() if shown <= set(clue.split())}
        word = min(fitting, key=lambda word: len(fitting[word]))
        return completion(*[f"The word is **{word.lower()}**."] * body.get("n", 1))
    if not rows:
        return completion(*[storyteller(prompt_of(body))] * body.get("n", 1))
    states = [state_of(row.partition(":")[2]) for row in rows]
    path = []
    state = states[0]
    while len(state) > 1:
        path.append(steps_from(state)[0])
        state = path[-1].left
    answer = f"**Answer:** {expression(states[0], path)} = 24"
    best = max(range(len(states)), key=lambda i: game24.solvable(states[i]))
    reply = {
        "Answer:": answer,
        "Steps:": "\n".join(["Here goes.", *map(str, path), answer]),
        "Next step:": "\n".join(["Here goes.", *map(str, path)]),
        "Possible next steps:": "\n".join(f"{i}. {step}" for i, step in enumerate(steps_from(states[0]), 1)),
        "Can they make 24?": "Let me see.\n" + ("**Sure**" if game24.solvable(states[0]) else "Impossible."),
        "Which choice is best?": f"The best choice is {best + 1}.",
    }[question]
    return completion(*[reply] * body.get("n", 1))


def hopeless(body: Body) -> Response:
    rng = random.Random(prompt_of(body))
    replies = [None, "", "I cannot help with that.", "모르겠어요 <b>$x^{$", "1 + 1 = 3", "(((", "<think>hm"]
    return completion(*rng.choices(replies, k=body.get("n", 1)))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(body)
            server.headers.append(str(self.headers))
            server.busy += 1
            server.peak = max(server.peak, server.busy)
        start = time.monotonic()
        response = server.script(body)
        time.sleep(max(0, start + server.latency - time.monotonic()))
        with server.lock:
            server.busy -= 1
        self.respond(*response)

    def respond(self, status: int, payload: Any, headers: dict[str, str] | None = None) -> None:
        if isinstance(payload, dict | list):
            payload = json.dumps(payload)
        is_whole = isinstance(payload, str)
        self.close_connection = not is_whole
        if payload is None:
            return
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | (headers or {})).items():
            self.send_header(name, value)
        self.send_header("Content-Length", len(payload.encode()) if is_whole else 10_000)
        with suppress(OSError):
            self.end_headers()
            for piece in [payload] if is_whole else payload:
                self.wfile.write(piece.encode())

    def log_message(self, *_: object) -> None:
        pass


class ChatServer(ThreadingHTTPServer):
    """Answers each request with script(body), and keeps what it was sent."""

    request_queue_size = 256
    block_on_close = False

    def __init__(self, script: Script = echo, latency: float = 0) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        self.latency = latency
        self.lock = threading.Lock()
        self.requests: list[Body] = []
        self.headers: list[str] = []
        self.busy = 0  # requests in flight
        self.peak = 0
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not self.closing.is_set():
            super().handle_error(request, client_address)

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()
