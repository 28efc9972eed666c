"""The bytes of a file, on disk or in a ZIP archive, and whether they have changed."""

import io
import os
import time
from functools import lru_cache
from typing import IO, TYPE_CHECKING

from pbd_viewer.core.images.cache import Cache
from pbd_viewer.core.images.refusal import CHANGED, MOST_UNPACKED_BYTES, Refused
from pbd_viewer.core.images.series import Source

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

Stamp = tuple[int, ...]

MOST_BYTES_HELD = 256 * 2**20
"""The most that is unpacked into memory at once. Anything larger is streamed."""
_members = Cache(8 * 2**20, fewest=2)


def file_stamp(source: Source) -> Stamp:
    """A value that differs whenever the file's content may."""
    status = os.stat(source.archive or source.path)
    times = status.st_mtime_ns, status.st_ctime_ns
    # A second write within one tick of the file system's clock leaves the times as they are, so a
    # file that young matches nothing. Times in whole seconds betray a coarse clock, such as FAT's.
    tick = 20_000_000 if status.st_ctime_ns % 10**9 else 2 * 10**9
    now = time.time_ns()
    young = min(abs(now - times[0]), abs(now - times[1])) < tick
    return status.st_ino, status.st_size, *times, time.perf_counter_ns() if young else 0


@lru_cache(maxsize=2)
def _open_archive(path: str, version: Stamp, process: int) -> ZipFile:
    # Kept open, since reading the directory anew for each member would take quadratic time.
    # A forked process must not share the file's position with its parent.
    import zipfile

    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise Refused("the archive is damaged or cut short") from error


def _archive(path: str) -> ZipFile:
    return _open_archive(path, file_stamp(Source(path)), os.getpid())


def _member_path(archive: str, member: ZipInfo) -> str:
    # Nothing is ever unpacked to disk, but outputs are named after these paths.
    parts = member.filename.replace("\\", "/").split("/")
    return os.sep.join([archive, *(part for part in parts if part not in ("", ".", ".."))])


def members(path: str) -> list[Source]:
    """The files in an archive."""
    entries = _archive(path).infolist()
    if sum(entry.file_size for entry in entries) > MOST_UNPACKED_BYTES:
        raise Refused(f"the archive unpacks to more than the limit of {MOST_UNPACKED_BYTES // 10**9} GB")
    return [
        Source(_member_path(path, entry), path, index)
        for index, entry in enumerate(entries)
        if not entry.filename.endswith(("/", "\\"))
    ]


def open_stream(source: Source) -> tuple[IO[bytes], int]:
    """The file, for reading from its start, and its size."""
    if not source.archive:
        stream = open(source.path, "rb")  # noqa: SIM115
        return stream, os.fstat(stream.fileno()).st_size
    archive = _archive(source.archive)
    entries = archive.infolist()[source.member : source.member + 1]
    if not entries or _member_path(source.archive, entries[0]) != source.path:
        raise Refused(CHANGED)
    if entries[0].flag_bits & 1:
        raise Refused("the archive is protected by a password; unpack it first")
    try:
        return archive.open(entries[0]), entries[0].file_size
    except NotImplementedError as error:
        raise Refused("the archive's compression method is not supported; unpack it first") from error


def open_seekable(source: Source, version: Stamp) -> tuple[IO[bytes], int]:
    """As `open_stream`, for jumping about in: a member of an archive is unpacked once and checked."""
    stream, size = open_stream(source)
    if not source.archive or size > MOST_BYTES_HELD:
        return stream, size
    with stream:
        return io.BytesIO(_members.fetch((source, version), lambda: read_up_to(stream, size), len)), size


def read_up_to(stream: IO[bytes], count: int) -> bytes:
    """Read in pieces, so that other threads get their turn and a false count reserves no memory."""
    content = io.BytesIO()
    while piece := stream.read(min(count - content.tell(), 2**21)):
        content.write(piece)
    return content.getvalue()
