"""Recordings: a model's real replies and scores in a JSON file, which replays with no server.

A file whose name ends in .gz is compressed. Any other is laid out to be read.

Format 2 has the keys `format`, `version`, `model`, `remote`, `date`, `note`, `calls` and `scores`. Format 1 lacks
`scores`.

- A call has `prompt`, `temperature`, `max_tokens`, `stop`, `seed` and `replies`.
- A reply has `sample`, `text`, token counts and `flaw`, and may have `thinking` and `thinking_tokens`.
- Prompts and texts are lists of lines.
- A row of `scores` has the number of tokens that it shares with the row before, its other tokens, and a
  log-probability for each last token.
"""

import gzip
import json
import os
import zlib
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
from .scores import Score, ScoringModel, rows_of, scores_from

FORMAT = "totlab recording"
VERSION = 2  # format 1 is the same, with no scores
PRETRAINED = ("hf:", "hf-int8:")  # how the names of the models that run in this process begin

Replies = dict[Settings, dict[Request, Reply]]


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
    entry = {
        "sample": sample,
        "text": reply.text.split("\n"),
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
        "flaw": reply.flaw,
    }
    if reply.thinking or reply.thinking_tokens:
        entry["thinking"] = reply.thinking.split("\n")
        entry["thinking_tokens"] = reply.thinking_tokens
    return entry


def replies_from(calls: list[dict[str, Any]]) -> Replies:
    replies: Replies = defaultdict(dict)
    for call in calls:
        settings = Settings(float(call["temperature"]), call["max_tokens"], tuple(call["stop"]), call["seed"])
        prompt = "\n".join(call["prompt"])
        for entry in call["replies"]:
            replies[settings][Request(prompt, entry["sample"])] = reply_from(entry)
    return replies


def calls_of(replies: Replies) -> list[dict[str, Any]]:
    """One call for each prompt and its settings."""
    calls = []
    for settings, answered in replies.items():
        entries = defaultdict(list)
        for request, reply in sorted(answered.items()):
            entries[request.prompt].append(entry_of(request.sample, reply))
        for prompt in entries:
            calls.append({"prompt": prompt.split("\n"), **settings._asdict(), "replies": entries[prompt]})
    return calls


def read_file(path: Path) -> Any:
    content = path.read_bytes()
    if path.suffix.lower() == ".gz":
        content = gzip.decompress(content)
    return json.loads(content)


def write_file(path: Path, data: dict[str, Any]) -> None:
    if path.suffix.lower() == ".gz":
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=int)
        write_whole(path, gzip.compress(text.encode(), compresslevel=6, mtime=0))
    else:
        text = json.dumps(data, ensure_ascii=False, indent=1, default=int)
        write_whole(path, f"{text}\n".encode())


class RecordedModel(ScoringModel):
    """Replays a recording. It has only the prompts and settings that were recorded, and says so when asked for more."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        try:
            data = read_file(self.path)
            if data["format"] == FORMAT and data["version"] not in (1, VERSION):
                raise InputError(f"{path} has recording format {data['version']!r}; this totlab reads 1 and {VERSION}.")
            self.model: str = data["model"]
            self.date: str = data["date"]
            self.note: str = data["note"]
            super().__init__(f"{self.model.removeprefix('openai:')} (recorded {self.date})")
            self.remote = bool(data["remote"])
            self.paid = self.remote and not self.model.startswith(PRETRAINED)
            self.recorded_replies = replies_from(data["calls"])
            self.recorded_scores = scores_from(data.get("scores", []))
        except InputError:
            raise
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise InputError(f"{path} is not a whole gzip file ({error}).") from None
        except OSError as error:
            raise InputError(f"Cannot read the recording {self.path.resolve()}: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise InputError(f"{path} is not a whole totlab recording ({type(error).__name__}: {error}).") from None

    def _generate(self, requests: list[Request], settings: Settings) -> Iterator[tuple[Request, Reply]]:
        replies = self.recorded_replies.get(settings, {})
        for request in requests:
            if request not in replies:
                lack = self._missing(request, settings)
                raise InputError(f"The recording {self.path.name} lacks {lack}. {self._advice()}")
            yield request, replies[request]

    def _score(self, texts: list[str]) -> Iterator[tuple[str, Score]]:
        for text in texts:
            if text not in self.recorded_scores:
                lack = f"the log-probability of the text that ends {text[-60:]!r}"
                raise InputError(f"The recording {self.path.name} lacks {lack}. {self._advice()}")
            yield text, self.recorded_scores[text]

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
        first_sample = Request(request.prompt, 0)
        known = [other for other, replies in self.recorded_replies.items() if first_sample in replies]
        if settings in known:
            return f"sample {request.sample + 1} of {prompt}"
        if known:
            pairs = zip(Settings._fields, settings, known[0])
            changes = [f"{name}={new!r} (it has {old!r})" for name, new, old in pairs if new != old]
            return f"{prompt} at {', '.join(changes)}"
        return prompt


def merge(model: Model, recorded: Replies, name: str) -> None:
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


def merge_scores(model: ScoringModel, recorded: dict[str, Score], name: str) -> None:
    """Add a model's scores to those of a file. One that is there stays."""
    for text, score in model.known_scores.copy().items():
        if recorded.setdefault(text, score) != score:
            advice = "A replay may go another way than this run. To record afresh, delete the file."
            model.notify(f"{name} keeps its earlier, different log-probability for a text. {advice}", once=True)


def add_to_file(model: Model, path: Path, note: str) -> None:
    replies: Replies = defaultdict(dict)
    scores: dict[str, Score] = {}
    day = date.today().isoformat()
    if path.exists():
        old = RecordedModel(path)
        if old.model != model.name:
            raise InputError(f"{path} is a recording of {old.model}, not of {model.name}. Name another file.")
        replies = old.recorded_replies
        scores = old.recorded_scores
        day = old.date
        note = note or old.note
    merge(model, replies, path.name)
    if isinstance(model, ScoringModel):
        merge_scores(model, scores, path.name)
    data = {
        "format": FORMAT,
        "version": VERSION,
        "model": model.name,
        "remote": model.remote,
        "date": day,
        "note": note,
        "calls": calls_of(replies),
        "scores": rows_of(scores),
    }
    write_file(path, data)


def save_recording(model: Model, path: str | os.PathLike[str], note: str = "") -> None:
    """Write every reply and score that a model has given. A recording of the same model at `path` is added to."""
    from filelock import FileLock

    if not isinstance(model, Model) or isinstance(model, FunctionModel):
        name = getattr(model, "name", name_of(model))
        raise InputError(f"{name} is a function, which keeps no replies to record. Make it a subclass of Model.")
    path = Path(path).expanduser().resolve()
    try:
        with FileLock(path.with_name(f".{path.name}.lock")):  # another kernel may be adding to the same file
            add_to_file(model, path, note)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def record(model: Model, path: str | os.PathLike[str], note: str = "") -> None:
    """Save a model's replies from now on. A file that cannot be written fails here, before anything is paid for."""
    save_recording(model, path, note)
    model.after_new_replies = partial(save_recording, model, Path(path).expanduser().resolve(), note)
