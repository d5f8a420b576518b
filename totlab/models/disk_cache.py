"""The disk cache: an SQLite file of replies, which any number of threads and kernels may share."""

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
VERSION = 3  # kept in the file's user_version
UPGRADES = [  # each statement, and the format that it came with
    (1, "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, text, prompt_tokens, completion_tokens, flaw)"),
    (2, "ALTER TABLE replies ADD COLUMN thinking TEXT DEFAULT ''"),
    (2, "ALTER TABLE replies ADD COLUMN thinking_tokens INTEGER DEFAULT 0"),
    (3, "CREATE TABLE authors (source TEXT PRIMARY KEY, first TEXT, last TEXT)"),
]


def key_of(facts: list[Any]) -> str:
    """The key of a reply, from all that it depends on."""
    return hashlib.sha256(json.dumps(facts, default=int).encode()).hexdigest()


def version_of(database: Any) -> int:
    [[version]] = database.execute("PRAGMA user_version")
    if version > VERSION:
        raise OSError(f"it has format {version}, from a newer totlab")
    return version


class Store:
    """Replies by key. The replies of each `author` are kept apart."""

    def __init__(self, notify: Callable[[str, bool], None]) -> None:
        import sqlite3

        self.path, self.notify, self.lock = cache_folder() / "replies.sqlite", notify, threading.RLock()
        with suppress(sqlite3.Error, OSError), closing(sqlite3.connect(self.path, timeout=0)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")  # format 1 used WAL, which network drives cannot do
            version_of(database)
            database.execute("PRAGMA journal_mode = DELETE")
        self.get([""])  # fail now, before anything is paid for

    def get(self, keys: Iterable[str], author: str = "") -> dict[str, Reply]:
        query = f"SELECT ?1, {', '.join(COLUMNS)} FROM replies WHERE key = ?1 || ?2"
        rows = self.run(query, [(key, author) for key in keys])
        return {key: Reply(**dict(zip(COLUMNS, values)), fresh=False, from_disk=True) for key, *values in rows}

    def put(self, replies: dict[str, Reply], author: str = "") -> None:
        """Store all of these or none. A reply that is there already stays."""
        rows = [[key + author, *(getattr(reply, column) for column in COLUMNS)] for key, reply in replies.items()]
        self.run("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def author(self, source: str, name: str = "") -> str:
        """Who answers at a source: `name`, which is noted, or else the last one noted. The first there is ""."""
        [(first, last)] = self.run("SELECT first, last FROM authors WHERE source = ?", [[source]]) or [(name, "")]
        if name and name != last:
            self.run("INSERT OR REPLACE INTO authors VALUES (?, ?, ?)", [[source, first, name]])
            if last:
                advice = "whose replies on disk are no longer used. A new load_model() has none of them in memory."
                self.notify(f"{name} now answers for {source}, in place of {last}, {advice}", True)
        return "" if (name or last) == first else name or last

    def run(self, statement: str, rows: Sequence[Sequence[str]]) -> list[Any]:
        """Run a statement for each row of values, in one transaction."""
        import sqlite3

        with self.lock:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with closing(sqlite3.connect(self.path, timeout=40)) as database, database:
                    writes = version_of(database) < VERSION or statement.startswith("INSERT")
                    database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    if (version := version_of(database)) < VERSION:  # another kernel may have been first
                        for upgrade in [upgrade for since, upgrade in UPGRADES if since > version]:
                            database.execute(upgrade)
                        database.execute(f"PRAGMA user_version = {VERSION}")
                    return [found for row in rows for found in database.execute(statement, row)]
            except (sqlite3.Error, OSError) as error:
                if type(error) is sqlite3.DatabaseError:  # its subclasses are not damage
                    with suppress(OSError):
                        aside = self.path.rename(self.path.with_stem(f"replies-damaged-{time.time_ns()}"))
                        self.notify(
                            f"The cache was damaged ({error}). It is set aside as {aside}, for a new one.", True
                        )
                        return self.run(statement, rows)
                advice = "Set TOTLAB_CACHE_DIR to another folder."
                raise InputError(f"Cannot use the cache {self.path}: {error}. {advice}") from None
