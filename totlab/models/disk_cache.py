"""The disk cache: SQLite files of replies and of scores, which any number of threads and kernels may share.

A file's format is its `PRAGMA user_version`. Older formats are upgraded when opened, and a newer one is refused.

`replies.sqlite`, format 3, has two tables:

- `replies(key, text, prompt_tokens, completion_tokens, flaw, thinking, thinking_tokens)`. The key is a SHA-256 of the
  address, model id, prompt, temperature, token limit, seed and sample index, and of any `thinking`, `system` and
  `extra_body`.
- `authors(source, first, last)`: the first and last model name that the server gave at each id and address. Any name
  but the first is appended to its replies' keys, so that a model loaded in another's place gets replies of its own.

`scores.sqlite`, format 1, has `scores(key, log_probability)`. A pretrained model's keys cover its files and the
prompt's tokens.
"""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from typing import Any

from ..errors import InputError
from ..support.files import cache_folder
from .replies import Reply

COLUMNS = ("text", "prompt_tokens", "completion_tokens", "flaw", "thinking", "thinking_tokens")
REPLY_UPGRADES = [  # each statement, and the format that it came with
    (1, "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, text, prompt_tokens, completion_tokens, flaw)"),
    (2, "ALTER TABLE replies ADD COLUMN thinking TEXT DEFAULT ''"),
    (2, "ALTER TABLE replies ADD COLUMN thinking_tokens INTEGER DEFAULT 0"),
    (3, "CREATE TABLE authors (source TEXT PRIMARY KEY, first TEXT, last TEXT)"),
]
SCORE_UPGRADES = [
    (1, "CREATE TABLE scores (key TEXT PRIMARY KEY, log_probability REAL) WITHOUT ROWID"),
]

Notify = Callable[[str, bool], None]


def key_of(facts: list[Any]) -> str:
    """The key of a reply or a score, from all that it depends on."""
    return hashlib.sha256(json.dumps(facts, default=int).encode()).hexdigest()


class CacheFile:
    """One SQLite file. An older format is upgraded, and a damaged file is set aside."""

    def __init__(self, name: str, upgrades: list[tuple[int, str]], notify: Notify) -> None:
        self.path = cache_folder() / name
        self.upgrades = upgrades
        self.version = max(since for since, _ in upgrades)  # kept in the file's user_version
        self.notify = notify
        self.lock = threading.RLock()

    def run(self, statement: str, rows: Sequence[Sequence[Any]]) -> list[Any]:
        """Run a statement for each row of values, in one transaction."""
        import sqlite3

        with self.lock:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with closing(sqlite3.connect(self.path, timeout=40)) as database, database:
                    self._begin(database, statement)
                    found = []
                    for row in rows:
                        found += database.execute(statement, row).fetchall()
                    return found
            except (sqlite3.Error, OSError) as error:
                is_damaged = type(error) is sqlite3.DatabaseError  # its subclasses are not damage
                if is_damaged:
                    with suppress(OSError):
                        self._set_aside(error)
                        return self.run(statement, rows)
                advice = "Set TOTLAB_CACHE_DIR to another folder."
                raise InputError(f"Cannot use the cache {self.path}: {error}. {advice}") from None

    def _version_of(self, database: Any) -> int:
        [[version]] = database.execute("PRAGMA user_version")
        if version > self.version:
            raise OSError(f"it has format {version}, from a newer totlab")
        return version

    def _begin(self, database: Any, statement: str) -> None:
        """Open a transaction, and bring the file up to date within it."""
        writes = self._version_of(database) < self.version or statement.startswith("INSERT")
        database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        version = self._version_of(database)  # another kernel may have been first
        if version < self.version:
            for since, upgrade in self.upgrades:
                if since > version:
                    database.execute(upgrade)
            database.execute(f"PRAGMA user_version = {self.version}")

    def _set_aside(self, error: Exception) -> None:
        aside = self.path.with_stem(f"{self.path.stem}-damaged-{time.time_ns()}")
        self.path.rename(aside)
        self.notify(f"The cache was damaged ({error}). It is set aside as {aside}, for a new one.", True)


class Store(CacheFile):
    """Replies by key. The replies of each `author` are kept apart."""

    def __init__(self, notify: Notify) -> None:
        import sqlite3

        super().__init__("replies.sqlite", REPLY_UPGRADES, notify)
        with suppress(sqlite3.Error, OSError), closing(sqlite3.connect(self.path, timeout=0)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")  # format 1 used WAL, which network drives cannot do
            self._version_of(database)
            database.execute("PRAGMA journal_mode = DELETE")
        self.get([""])  # fail now, before anything is paid for

    def get(self, keys: Iterable[str], author: str = "") -> dict[str, Reply]:
        query = f"SELECT ?1, {', '.join(COLUMNS)} FROM replies WHERE key = ?1 || ?2"
        replies = {}
        for key, *values in self.run(query, [(key, author) for key in keys]):
            fields = dict(zip(COLUMNS, values))
            replies[key] = Reply(**fields, fresh=False, from_disk=True)
        return replies

    def put(self, replies: dict[str, Reply], author: str = "") -> None:
        """Store all of these or none. A reply that is there already stays."""
        rows = []
        for key, reply in replies.items():
            values = [getattr(reply, column) for column in COLUMNS]
            rows.append([key + author, *values])
        self.run("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def author(self, source: str, name: str = "") -> str:
        """Who answers at a source: `name`, which is noted, or else the last one noted. The first there is ""."""
        noted = self.run("SELECT first, last FROM authors WHERE source = ?", [[source]])
        first, last = noted[0] if noted else (name, "")
        if name and name != last:
            self.run("INSERT OR REPLACE INTO authors VALUES (?, ?, ?)", [[source, first, name]])
            if last:
                advice = "whose replies on disk are no longer used. A new load_model() has none of them in memory."
                self.notify(f"{name} now answers for {source}, in place of {last}, {advice}", True)
        current = name or last
        return "" if current == first else current


class ScoreStore(CacheFile):
    """Log-probabilities by key."""

    def __init__(self, notify: Notify) -> None:
        super().__init__("scores.sqlite", SCORE_UPGRADES, notify)

    def get(self, keys: Iterable[str]) -> dict[str, float]:
        return dict(self.run("SELECT key, log_probability FROM scores WHERE key = ?", [[key] for key in keys]))

    def put(self, scores: dict[str, float]) -> None:
        """A score that is there already stays."""
        self.run("INSERT OR IGNORE INTO scores VALUES (?, ?)", list(scores.items()))
