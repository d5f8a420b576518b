"""Recordings: a model's real replies in a readable JSON file, which replays with no server."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError, name_of
from ..support.files import write_whole
from .base import Model
from .function import FunctionModel
from .replies import Reply, Request, Settings, is_void

FORMAT = "totlab recording"
VERSION = 1
PRETRAINED = ("hf:", "hf-int8:")  # how the names of the models that run in this process begin


def reply_from(entry: dict[str, Any]) -> Reply:
    return Reply(
        text="\n".join(entry["text"]),
        prompt_tokens=int(entry["prompt_tokens"]),
        completion_tokens=int(entry["completion_tokens"]),
        flaw=entry["flaw"],
        fresh=False,
        thinking="\n".join(entry.get("thinking", [])),
        thinking_tokens=int(entry.get("thinking_tokens", 0)),
    )


def entry_of(sample: int, reply: Reply) -> dict[str, Any]:
    entry = {"sample": sample, "text": reply.text.split("\n")}
    entry |= {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.completion_tokens, "flaw": reply.flaw}
    if reply.thinking or reply.thinking_tokens:
        entry |= {"thinking": reply.thinking.split("\n"), "thinking_tokens": reply.thinking_tokens}
    return entry


def calls_of(settings: Settings, replies: dict[Request, Reply]) -> list[dict[str, Any]]:
    entries = defaultdict(list)
    for request, reply in sorted(replies.items()):
        entries[request.prompt].append(entry_of(request.sample, reply))
    return [{"prompt": prompt.split("\n"), **settings._asdict(), "replies": entries[prompt]} for prompt in entries]


class RecordedModel(Model):
    """Replays a recording. It has only the prompts and settings that were recorded, and says so when asked for more."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self._replies: dict[Settings, dict[Request, Reply]] = defaultdict(dict)
        try:
            data = json.loads(self.path.read_bytes())
            if data["format"] == FORMAT and data["version"] != VERSION:
                raise InputError(f"{path} has recording format {data['version']!r}; this totlab reads {VERSION}.")
            self.model: str = data["model"]
            self.date: str = data["date"]
            self.note: str = data["note"]
            super().__init__(f"{self.model.removeprefix('openai:')} (recorded {self.date})")
            self.remote = bool(data["remote"])
            self.paid = self.remote and not self.model.startswith(PRETRAINED)
            for call in data["calls"]:
                settings = Settings(float(call["temperature"]), call["max_tokens"], tuple(call["stop"]), call["seed"])
                for reply in call["replies"]:
                    self._replies[settings][Request("\n".join(call["prompt"]), reply["sample"])] = reply_from(reply)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"Cannot read the recording {self.path.resolve()}: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise InputError(f"{path} is not a whole totlab recording ({type(error).__name__}: {error}).") from None

    def _generate(self, requests: list[Request], settings: Settings) -> Iterator[tuple[Request, Reply]]:
        replies = self._replies.get(settings, {})
        for request in requests:
            if request not in replies:
                lack = self._missing(request, settings)
                raise InputError(f"The recording {self.path.name} lacks {lack}. {self._advice()}")
            yield request, replies[request]

    def _advice(self) -> str:
        advice = "A recording cannot give new replies. Go back to the inputs and settings that were recorded, or "
        if not self.paid:
            return f"{advice}load {self.model} in its place."
        return (
            f"{advice}use a chat model: call connect as lesson 8 shows, or set TOTLAB_MODEL to {self.model} or "
            "another. A model that runs on your own computer, under Ollama for example, needs no key."
        )

    def _missing(self, request: Request, settings: Settings) -> str:
        prompt = f"the prompt that ends {request.prompt[-60:]!r}"
        known = [other for other, replies in self._replies.items() if Request(request.prompt, 0) in replies]
        if settings in known:
            return f"sample {request.sample + 1} of {prompt}"
        if known:
            pairs = zip(Settings._fields, settings, known[0])
            changes = [f"{name}={new!r} (it has {old!r})" for name, new, old in pairs if new != old]
            return f"{prompt} at {', '.join(changes)}"
        return prompt


def merge(model: Model, recorded: dict[Settings, dict[Request, Reply]], name: str) -> None:
    """Add a model's replies to those of a file. One that is there stays, unless it is empty or refused."""
    for settings, replies in model.known_replies.copy().items():  # copies, since another thread may be adding to them
        for request, reply in replies.copy().items():
            kept = recorded[settings].setdefault(request, reply)
            if is_void(kept) and not is_void(reply):
                recorded[settings][request] = reply
                advice = "A search may now take another path, so run again whatever was recorded before."
                model.notify(f"An empty or refused reply in {name} is replaced. {advice}", once=True)
            elif kept.text != reply.text and not is_void(reply):
                advice = "A replay may go another way than this run. To record afresh, delete the file."
                model.notify(f"{name} keeps its earlier, different reply to a prompt. {advice}", once=True)


def save_recording(model: Model, path: str | os.PathLike[str], note: str = "") -> None:
    """Write every reply that a model has given. A recording of the same model that is already there is added to."""
    from filelock import FileLock

    if not isinstance(model, Model) or isinstance(model, FunctionModel):
        name = getattr(model, "name", name_of(model))
        raise InputError(f"{name} is a function, which keeps no replies to record. Make it a subclass of Model.")
    path = Path(path).expanduser().resolve()
    try:
        with FileLock(path.with_name(f".{path.name}.lock")):  # another kernel may be adding to the same file
            old = RecordedModel(path) if path.exists() else None
            if old and old.model != model.name:
                raise InputError(f"{path} is a recording of {old.model}, not of {model.name}. Name another file.")
            merge(model, recorded := old._replies if old else defaultdict(dict), path.name)
            data = {"format": FORMAT, "version": VERSION, "model": model.name, "remote": model.remote}
            data["date"] = old.date if old else date.today().isoformat()
            data["note"] = note or (old.note if old else "")
            data["calls"] = [call for settings, replies in recorded.items() for call in calls_of(settings, replies)]
            write_whole(path, f"{json.dumps(data, ensure_ascii=False, indent=1, default=int)}\n".encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def record(model: Model, path: str | os.PathLike[str], note: str = "") -> None:
    """Save a model's replies from now on. A file that cannot be written fails here, before anything is paid for."""
    save_recording(model, path, note)
    model.after_new_replies = partial(save_recording, model, Path(path).expanduser().resolve(), note)
