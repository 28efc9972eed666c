"""A capped store of digests and verdicts. Losing it costs time and nothing else, so it never raises."""

import sqlite3
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pbd_viewer.core.locations import user_folder

MOST_BYTES = 256 * 2**20
_MOST_IN_MEMORY = 20_000
_WRITES_BETWEEN_TRIMS = 200
_LOCK_WAIT_S = 0.25
_REST_S = 5.0
"""How long a file that failed is left alone, so that a lock is not waited for at every slice."""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Cache:
    """Bytes by key, in SQLite, for any number of threads and processes. The oldest entries go first."""

    def __init__(self, path: Path, most_bytes: int = MOST_BYTES) -> None:
        self.path = path
        self._most_bytes = most_bytes
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._resting_until = 0.0
        self._writes = 0
        # Spares the series on screen a second scoring while the file cannot be written.
        self._recent: OrderedDict[bytes, bytes] = OrderedDict()

    def get(self, key: bytes) -> bytes | None:
        with self._lock:
            if key in self._recent:
                return self._recent[key]
            rows = self._run("SELECT value FROM entries WHERE key = ?", key)
            return rows[0][0] if rows else None

    def put(self, key: bytes, value: bytes) -> None:
        with self._lock:
            self._recent[key] = value
            if len(self._recent) > _MOST_IN_MEMORY:
                self._recent.popitem(last=False)
            if self._writes % _WRITES_BETWEEN_TRIMS == 0:
                self._trim()
            self._writes += 1
            self._run("INSERT OR REPLACE INTO entries VALUES (?, ?)", key, value)

    def size(self) -> int:
        """The bytes in use in the file."""
        with self._lock:
            return self._size()

    def clear(self) -> None:
        with self._lock:
            self._recent.clear()
            self._resting_until = 0.0
            for statement in ("DELETE FROM entries", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
                self._run(statement)

    def _size(self) -> int:
        rows = self._run(
            "SELECT (page_count - freelist_count) * page_size"
            " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return rows[0][0] if rows else 0

    def _trim(self) -> None:
        if self._size() > self._most_bytes:
            self._run(
                "DELETE FROM entries WHERE rowid IN"
                " (SELECT rowid FROM entries ORDER BY rowid LIMIT (SELECT count(*) / 4 FROM entries))"
            )

    def _run(self, statement: str, *values: bytes) -> list[tuple]:
        if time.monotonic() < self._resting_until:
            return []
        try:
            return self._connected().execute(statement, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            self._recover(damaged=getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED)
            return []

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                self.path, timeout=_LOCK_WAIT_S, isolation_level=None, check_same_thread=False
            )
            self._connection.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL;"
                "CREATE TABLE IF NOT EXISTS entries (key BLOB NOT NULL UNIQUE, value BLOB NOT NULL)"
            )
        return self._connection

    def _recover(self, *, damaged: bool) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
        if damaged:
            with suppress(OSError):
                for ending in ("", "-wal", "-shm"):
                    Path(f"{self.path}{ending}").unlink(missing_ok=True)
                return
        self._resting_until = time.monotonic() + _REST_S


@lru_cache(maxsize=1)
def _cache_in(folder: Path) -> Cache:
    return Cache(folder / "cache" / "verdicts.sqlite")


def user_cache() -> Cache:
    return _cache_in(user_folder())
