"""Paths to series, from the headers alone."""

import os
import time
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from typing import IO, TYPE_CHECKING

from pbd_viewer.core.images.formats import identify
from pbd_viewer.core.images.gathering import DicomGathering, Gathering, PictureGathering
from pbd_viewer.core.images.refusal import NotAnImage, Refused, cause
from pbd_viewer.core.images.series import Listing, Series, Skipped, Source
from pbd_viewer.core.images.source import members, open_stream
from pbd_viewer.core.images.walk import natural_order, walk
from pbd_viewer.core.progress import Progress, silent

if TYPE_CHECKING:
    from pbd_viewer.core.images.dicom.disc import Found
    from pbd_viewer.core.images.dicom.header import Directory

Paths = Iterable[str | os.PathLike[str]]

_PREVIEW_SECONDS = 0.25


def open_paths(paths: Paths, *, stack: bool = False, progress: Progress = silent) -> Listing:
    """All that files, folders and archives hold. `stack` makes one series of each folder of pictures."""
    found = list(_Scan(paths, stack, previews=False).run(progress))
    return Listing(
        tuple(item for item in found if isinstance(item, Series)),
        tuple(item for item in found if isinstance(item, Skipped)),
    )


def scan(paths: Paths, *, stack: bool = False, progress: Progress = silent) -> Iterator[Series | Skipped]:
    """As `open_paths`, but as it goes, with the first image at once.

    A series that is not `complete` comes again under the same key, and the later one replaces it. The
    exception is one that grows past the limit on frames: its files come as skipped instead.
    """
    return _Scan(paths, stack, previews=True).run(progress)


class _Scan:
    def __init__(self, paths: Paths, stack: bool, previews: bool) -> None:
        given = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        self._given = set(given)
        self._stack = stack
        self._previews = previews
        self._unwalked = walk(given)
        self._queue: deque[Source | Skipped] = deque()
        self._seen: set[str] = set()
        self._done = 0
        self._gatherings: dict[Hashable, Gathering] = {}
        self._grown: dict[Hashable, Gathering] = {}
        self._in_folder: defaultdict[str, set[Gathering]] = defaultdict(set)
        self._failures: Counter[str] = Counter()
        self._indexes: dict[str, Directory] = {}
        self._dicom: list[Found] = []

    def run(self, progress: Progress) -> Iterator[Series | Skipped]:
        showing = counted = False
        due = 0.0
        while item := self._queue.popleft() if self._queue else next(self._unwalked, None):
            for found in self._examine(item) if isinstance(item, Source) else [item]:
                showing = showing or isinstance(found, Series)
                if isinstance(found, Skipped) and found.failed and not found.series:
                    self._failures[os.path.dirname(found.path)] += 1
                yield found
            if self._previews and self._grown and time.monotonic() >= due:
                for gathering in self._grown.values():
                    yield from gathering.preview()
                self._grown.clear()
                due = time.monotonic() + _PREVIEW_SECONDS
            self._done += 1
            # Counting the files waits until there is an image to look at.
            if not counted and (showing or self._gatherings):
                for later in self._unwalked:
                    self._queue.append(later)
                    progress(self._done, 0)
                counted = True
            progress(self._done, self._done + len(self._queue) if counted else 0)
        # A file too broken to name its series most likely belongs to the only one in its folder.
        for folder, count in self._failures.items():
            if len(self._in_folder[folder]) == 1:
                self._in_folder[folder].pop().unreadable += count
        self._in_folder.clear()
        if self._indexes:
            yield from self._check_indexes()
        self._dicom.clear()
        while self._gatherings:
            yield from self._gatherings.pop(next(iter(self._gatherings))).finish()
            progress(self._done, self._done)

    def _examine(self, source: Source) -> Iterator[Series | Skipped]:
        if (key := source.key) in self._seen:
            return
        self._seen.add(key)
        try:
            stream, size = open_stream(source)
            with stream:
                yield from self._list(source, stream, size)
        except Exception as error:  # Damaged input makes readers raise anything.
            yield Skipped(source.path, cause(error), failed=not isinstance(error, NotAnImage))

    def _list(self, source: Source, stream: IO[bytes], size: int) -> Iterable[Series | Skipped]:
        # Each reader is imported when first needed, so that the first image waits for one alone.
        format = identify(stream, source.path)
        if format == "dicom":
            return self._list_dicom(source, stream, size)
        if format == "zip":
            if source.archive:
                raise Refused(
                    "an archive nested in another is past the limit of one level; unpack the outer one"
                )
            inside = sorted(members(source.path), key=lambda member: natural_order(member.path))
            if not inside:
                raise NotAnImage("the archive is empty")
            self._queue.extendleft(reversed(inside))
            return ()
        if format == "nifti":
            from pbd_viewer.core.images.nifti import list_nifti

            return list_nifti(source, stream, size)
        from pbd_viewer.core.images.picture import list_picture

        series = list_picture(source, stream, format)
        if not self._stack:
            return (series,)
        self._gathering(source, os.path.dirname(source.key), PictureGathering).add(series)
        return ()

    def _list_dicom(self, source: Source, stream: IO[bytes], size: int) -> Iterable[Skipped]:
        from pbd_viewer.core.images.dicom import disc, elements, frames, header

        contents = elements.read_elements(stream, size)
        identity = frames.series_identity(source, contents.elements)

        def met(series: Series | None, gathering: Gathering | None) -> None:
            instance = contents.elements.get("SOPInstanceUID", b"")
            self._dicom.append(disc.Found(source.path, instance, series, gathering))

        try:
            image = header.Header(contents)
            image.check_pixels()
            if not source.archive:  # There, it would mean unpacking the pixels.
                image.check_fragments(stream)
        except header.Directory as directory:
            self._indexes[source.path] = directory
            if source.path in self._given:  # Otherwise its folder is being walked anyway.
                files = disc.indexed_files(os.path.dirname(source.path), directory.records)
                self._queue.extendleft(reversed([*map(Source, files)]))
            return ()
        except NotAnImage:
            met(None, None)
            raise
        except Refused as refusal:
            # A header that ends before this element may have ended before it named its series.
            if "BitsAllocated" not in contents.elements:
                raise
            gathering = self._gathering(source, identity, DicomGathering)
            gathering.unreadable += 1
            met(series := frames.series_named(contents.elements), gathering)
            return (Skipped(source.path, cause(refusal), failed=True, series=series),)
        listed = frames.list_frames(source, image, self._done)
        (gathering := self._gathering(source, identity, DicomGathering)).add(listed)
        met(listed[0].template, gathering)
        return ()

    def _check_indexes(self) -> Iterator[Skipped]:
        """Each disc's index, and an entry for each series that a study on that disc lacks files of."""
        from pbd_viewer.core.images.dicom.disc import by_folder, losses

        found = by_folder(self._dicom)
        for path, index in self._indexes.items():
            folder = os.path.dirname(path)
            lost = list(losses(folder, index.records, found[os.path.abspath(folder)]))
            absent = sum(len(loss.paths) for loss in lost)
            count = f"; {absent} of them cannot be found" * bool(absent)
            yield Skipped(path, f"{index}{count}", failed=False)
            for loss in lost:
                if gathering := loss.gathering:
                    # Some may have been counted already, as the broken files of their folder.
                    gathering.unreadable = max(gathering.unreadable, len(loss.paths))
                if loss.series:
                    yield Skipped(loss.paths[0], loss.reason, failed=True, series=loss.series)

    def _gathering[G: Gathering](self, source: Source, identity: Hashable, kind: type[G]) -> G:
        gathering = self._gatherings.get(identity)
        if not isinstance(gathering, kind):
            gathering = self._gatherings[identity] = kind()
        self._grown[identity] = gathering
        self._in_folder[os.path.dirname(source.path)].add(gathering)
        return gathering
