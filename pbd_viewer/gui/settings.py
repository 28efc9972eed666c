"""What the window remembers between runs, as JSON in the user's folder."""

import json
from typing import Any

from pbd_viewer.core.atomic import atomic_write
from pbd_viewer.core.locations import user_folder

FORMAT_VERSION = 1


class Settings:
    def __init__(self, *, stored: bool = True) -> None:
        self._stored = stored
        self._path = user_folder() / "settings.json"
        self._values = self._read() if stored else {}
        self._changes: dict[str, Any] = {}

    def get[T](self, name: str, default: T) -> T:
        """The stored value, if it is of the default's kind."""
        # Remembered, so that setting it to the default is no change that could undo another window's.
        value = self._values.setdefault(name, default) if self._understood(self._values) else None
        return value if isinstance(value, type(default)) else default

    def set(self, name: str, value: object) -> None:
        if self._values.get(name) != value:
            self._values[name] = self._changes[name] = value

    def save(self) -> None:
        """Add this window's changes to the file, which another window may have written meanwhile."""
        stored = self._read()
        if self._stored and self._changes and self._understood(stored):
            with atomic_write(self._path, overwrite=True) as stream:
                values = {**stored, **self._changes, "format_version": FORMAT_VERSION}
                stream.write(json.dumps(values, indent=1).encode())

    def _read(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._path.read_bytes()))
        except OSError, ValueError, TypeError:
            return {}

    @staticmethod
    def _understood(values: dict[str, Any]) -> bool:
        """A newer release's file is neither used nor overwritten."""
        return values.get("format_version", FORMAT_VERSION) == FORMAT_VERSION
