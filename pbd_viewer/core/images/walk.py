"""Finding the files under the paths that the user gave."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePath

from pbd_viewer.core.images.formats import claims_image
from pbd_viewer.core.images.refusal import LINK_LOOP, cause
from pbd_viewer.core.images.series import Skipped, Source

_DIGITS = re.compile(r"[0-9]+")


def natural_order(name: str) -> str:
    """A sort key that puts slice2 before Slice10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold()) + "\0" + name


@lru_cache(maxsize=256)
def lineage(path: str) -> frozenset[str]:
    """An absolute path, and every folder above it."""
    return frozenset([path, *map(str, PurePath(path).parents)])


def walk(paths: Iterable[str]) -> Iterator[Source | Skipped]:
    """The files in natural order, a folder's own files before its subfolders. Links are followed."""
    folders: set[str] = set()
    pending = [(path, False) for path in paths][::-1]
    while pending:
        path, plain_file = pending.pop()
        try:
            mode = stat.S_IFREG if plain_file else os.stat(path).st_mode
            if stat.S_ISDIR(mode):
                real = os.path.realpath(path)
                if real not in folders:
                    folders.add(real)
                    pending += _entries(path)[::-1]
                elif os.path.islink(path):
                    yield Skipped(path, f"{LINK_LOOP}, or to a folder that is already open", failed=False)
            elif not stat.S_ISREG(mode):
                yield Skipped(path, "not a regular file", failed=claims_image(path))
            else:
                yield Source(path)
        except (OSError, ValueError) as error:
            yield Skipped(path, cause(error), failed=claims_image(path) or not os.path.islink(path))


def _entries(folder: str) -> list[tuple[str, bool]]:
    """A folder's files, then its subfolders, then its links, each with whether it is a plain file."""
    ranked = {}
    with os.scandir(folder) as entries:
        for entry in entries:
            plain_file = entry.is_file(follow_symlinks=False)
            rank = "0" if plain_file else "2" if entry.is_symlink() else "1"
            ranked[rank + natural_order(entry.name)] = entry.path, plain_file
    return [ranked[key] for key in sorted(ranked)]
