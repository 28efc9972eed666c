"""Writing a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pbd_viewer.core.errors import PbdError, WrongUsage


def check_targets(targets: Sequence[Path], inputs: Iterable[str | Path] = (), *, overwrite: bool) -> None:
    """Refuse output paths before the work begins. No input is replaced, under whatever name or link."""
    if len({os.path.realpath(target) for target in targets}) < len(targets):
        raise WrongUsage("Two outputs have one name; give each its own.")
    if existing := dict(_identities(targets)):
        for identity, path in _identities(inputs):
            if identity in existing:
                raise WrongUsage(f"{path}: this is an input, and is never overwritten; choose another place")
    for target in targets:
        if os.path.isdir(target):
            raise WrongUsage(f"{target}: this is a folder; give a file name")
        if os.path.exists(target) and not os.path.isfile(target):
            raise WrongUsage(f"{target}: this is a device or a pipe; give the name of a file")
        folder = next(filter(os.path.exists, target.parents), os.curdir)
        if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
            raise WrongUsage(f"{target}: cannot be written ({folder} is read-only, or not a folder)")
        if os.path.lexists(target) and not overwrite:
            raise WrongUsage(
                f"{target}: the file exists; choose another name, or use --overwrite (overwrite=True)"
            )


def _identities(paths: Iterable[str | Path]) -> Iterator[tuple[tuple[int, int], str | Path]]:
    for path in paths:
        with suppress(OSError, ValueError):
            status = os.stat(path)
            yield (status.st_dev, status.st_ino), path


@contextmanager
def atomic_write(path: Path, *, overwrite: bool = False) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` once the block has ended without error."""
    check_targets([path], overwrite=overwrite)
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("x+b") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise PbdError(f"{path}: cannot be written ({error.strerror or error})") from error
