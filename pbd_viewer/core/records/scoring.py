"""Verdicts through the cache: the one way in which the window, the worklist and the commands get them."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import msgspec

from pbd_viewer import __version__
from pbd_viewer.core.detection.assess import assess_image, scope_digest
from pbd_viewer.core.detection.model import Model
from pbd_viewer.core.detection.series import assess_series
from pbd_viewer.core.detection.study import naming_the_rest
from pbd_viewer.core.detection.verdicts import SeriesVerdict, SliceVerdict, Verdict
from pbd_viewer.core.errors import PbdError, UnreadableFile
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.read import read_image, read_uncached
from pbd_viewer.core.images.reformat import for_verdict
from pbd_viewer.core.images.series import Series, Skipped, Slice
from pbd_viewer.core.models.card import Card
from pbd_viewer.core.progress import Progress, silent
from pbd_viewer.core.records.cache import user_cache
from pbd_viewer.core.records.digests import Digests, digest_of, digests_of, image_digests

_DECODER = msgspec.msgpack.Decoder(SliceVerdict)


class _Scored(NamedTuple):
    pixels: bytes
    """Their digest."""
    verdict: SliceVerdict
    unread: Skipped | None = None


@dataclass(frozen=True, eq=False)
class ScoredSeries:
    """All that one model says of one series."""

    model: Model
    source: Series
    """The series as it is stored."""
    assessed: Series
    """The series that `slices` and `verdict` speak of: the source, or its axial reslice."""
    slices: tuple[SliceVerdict, ...]
    verdict: SeriesVerdict
    fingerprint: str
    """Names the pixels, wherever their files lie. Reviews are filed under it."""
    unreadable: tuple[Skipped, ...]
    """The files that gave a header but no pixels, each once."""

    @property
    def card(self) -> Card:
        return self.model.card

    @property
    def resliced(self) -> bool:
        return self.assessed is not self.source

    @property
    def outcome(self) -> Verdict:
        """The series' verdict, which is no longer pending."""
        return self.verdict.verdict or Verdict.NOT_ASSESSED

    @property
    def key_slice(self) -> int:
        """The most suspicious slice, or the middle one if none was assessed."""
        if self.verdict.worst_slice is not None:
            return self.verdict.worst_slice
        readable = [index for index, verdict in enumerate(self.slices) if not verdict.unreadable] or [0]
        return readable[len(readable) // 2]

    @property
    def readable(self) -> bool:
        return not all(verdict.unreadable for verdict in self.slices)

    def among(self, study: Sequence[SeriesVerdict | None]) -> ScoredSeries:
        """With a note on the other series of its study, for an export of this one alone."""
        return replace(self, verdict=naming_the_rest(self.verdict, study))


def score_slice(model: Model, series: Series, index: int) -> SliceVerdict:
    """The verdict on one slice of `for_verdict(series)`, which the caller passes. Thread-safe."""
    return _score(model, series, index).verdict


def score_series(model: Model, series: Series, progress: Progress = silent) -> ScoredSeries:
    """Score every slice of a series as it is stored, on the calling thread."""
    assessed = for_verdict(series)
    scored = []
    for index in range(len(assessed.slices)):
        progress(index, len(assessed.slices))
        scored.append(_score(model, assessed, index))
    progress(len(scored), len(scored))
    return _conclude(model, series, assessed, scored)


def check_unchanged(scored: ScoredSeries) -> None:
    """For exports that read the files again: old outlines must not be drawn on new pixels."""
    if _fingerprint(map(_stored_pixels, scored.source.slices)) != scored.fingerprint:
        raise PbdError(
            f"{scored.source.slices[0].path}: the series has changed since its verdict; open it again"
        )


def score_all(
    model: Model, all_series: Sequence[Series], progress: Progress = silent, threads: int | None = None
) -> Iterator[ScoredSeries]:
    """Score many series on every core and yield them in order. Progress counts slices.

    Only a few slices are ever under way, so memory does not grow with the input.
    """
    threads = threads or os.cpu_count() or 1
    pairs = [(series, for_verdict(series)) for series in all_series]
    total = sum(len(assessed.slices) for _, assessed in pairs)
    tasks = ((assessed, index) for _, assessed in pairs for index in range(len(assessed.slices)))
    done = 0
    progress(done, total)
    pool = ThreadPoolExecutor(threads, thread_name_prefix="scoring")
    try:
        results = _ahead((pool.submit(_score, model, *task, read_uncached) for task in tasks), 4 * threads)
        for series, assessed in pairs:
            scored = []
            for result in islice(results, len(assessed.slices)):
                scored.append(result)
                done += 1
                progress(done, total)
            yield _conclude(model, series, assessed, scored)
    finally:
        pool.shutdown(cancel_futures=True)


def _ahead(futures: Iterable[Future[_Scored]], count: int) -> Iterator[_Scored]:
    """The results in order, with `count` more already submitted."""
    waiting: deque[Future[_Scored]] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > count:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _conclude(model: Model, source: Series, assessed: Series, scored: Sequence[_Scored]) -> ScoredSeries:
    verdicts = tuple(each.verdict for each in scored)
    pixels = [each.pixels for each in scored] if assessed is source else map(_stored_pixels, source.slices)
    verdict = assess_series(model, assessed, verdicts)
    unread = {each.unread.path: each.unread for each in scored if each.unread}
    return ScoredSeries(model, source, assessed, verdicts, verdict, _fingerprint(pixels), (*unread.values(),))


def _fingerprint(pixels: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(pixels)).hexdigest()


def _stored_pixels(one: Slice) -> bytes:
    try:
        return digests_of(one, read_uncached)[0].pixels
    except UnreadableFile:
        return b""


def _score(model: Model, series: Series, index: int, read: Callable[[Slice], Image] = read_image) -> _Scored:
    one = series.slices[index]
    try:
        digests, image = digests_of(one, read)
        if (stored := user_cache().get(_verdict_key(model, series, digests))) is not None:
            with suppress(msgspec.DecodeError):
                return _Scored(digests.pixels, _DECODER.decode(stored))
        if image is None:
            # The verdict is filed under what was really read, should the file have changed just now.
            image = read(one)
            digests = image_digests(one, image)
    except UnreadableFile as error:
        verdict = SliceVerdict(Verdict.NOT_ASSESSED, None, error.reason, unreadable=True)
        return _Scored(b"", verdict, Skipped(error.path, error.reason, failed=True))
    verdict = assess_image(model, image, series)
    user_cache().put(_verdict_key(model, series, digests), msgspec.msgpack.encode(verdict))
    return _Scored(digests.pixels, verdict)


def _verdict_key(model: Model, series: Series, digests: Digests) -> bytes:
    """Covers everything that a slice's verdict depends on."""
    # Only a DICOM description is a hint to the scope check; any other is the file's name.
    description = series.description if series.format == "dicom" else ""
    hints = (series.format, series.modality, series.plane, description, series.acquisition)
    return digest_of(__version__, model.digest, scope_digest(), digests.image, hints)
