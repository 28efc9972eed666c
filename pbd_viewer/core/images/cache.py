"""A cache capped by the memory that its entries take."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from pbd_viewer.core.errors import UnreadableFile
from pbd_viewer.core.images.refusal import Refused, cause

_ENTRY_BYTES = 4096
"""An entry's own objects count too, or tiny images would pile up without end."""


class _Entry:
    def __init__(self) -> None:
        self.making = threading.Lock()
        self.value: Any = None
        self.refusal: Callable[[], Exception] | None = None
        self.bytes = 0


def _may_pass(error: Exception) -> bool:
    """A fault of the system, as opposed to damage."""
    fault = error.__cause__ if isinstance(error, UnreadableFile) else error
    return bool(getattr(fault, "errno", None)) or isinstance(fault, MemoryError)


def _repeating(error: Exception) -> Callable[[], Exception]:
    """The error itself is not kept, since its traceback holds whatever had been read."""
    if isinstance(error, UnreadableFile):
        return partial(UnreadableFile, error.path, error.reason)
    return partial(Refused, cause(error))


class Cache:
    """Drops the least recently used entries, but keeps the `fewest` newest, however large.

    Threads that ask for one key wait for a single result. Keys must change with the file, because
    damage is remembered too: finding it can take as long as unpacking a volume or waiting for a codec.
    """

    def __init__(self, most_bytes: int, fewest: int = 1) -> None:
        self._most_bytes = most_bytes
        self._fewest = fewest
        self._bytes = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def fetch[T](self, key: Hashable, make: Callable[[], T], size: Callable[[T], int]) -> T:
        with self._lock:
            entry = self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
        with entry.making:
            if entry.value is None and not entry.refusal:
                try:
                    entry.value = make()
                except Exception as error:
                    if _may_pass(error):
                        raise
                    entry.refusal = _repeating(error)
                finally:
                    self._weigh(key, entry, 0 if entry.value is None else size(entry.value))
        if entry.refusal:
            raise entry.refusal()
        return entry.value

    def _weigh(self, key: Hashable, entry: _Entry, size: int) -> None:
        with self._lock:
            if self._entries.get(key) is entry:
                self._bytes += size + _ENTRY_BYTES - entry.bytes
                entry.bytes = size + _ENTRY_BYTES
            while self._bytes > self._most_bytes and len(self._entries) > self._fewest:
                self._bytes -= self._entries.popitem(last=False)[1].bytes
