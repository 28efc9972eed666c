"""Errors whose message is written for the user."""


class PbdError(Exception):
    """Something the user can act on. The message names the file, if there is one, and the cause."""


class WrongUsage(PbdError):
    """A request that is refused before any work, such as for an output that is in the way."""


class UnreadableFile(PbdError):
    """A file that should hold an image and does not give one."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path, reason)
        self.path = path
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


def printable(message: str) -> str:
    """Control characters from a file's name or header must never reach a terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else "?" for c in message)
