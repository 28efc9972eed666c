"""One light row for each series, and their order."""

import os
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.images.series import Series, Skipped
from pbd_viewer.core.records.reviews import Opinion, Review

if TYPE_CHECKING:
    from pbd_viewer.core.records.scoring import ScoredSeries

Reviews = Mapping[str, Review]
"""By fingerprint."""


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A series without its outlines, or files that could not be read."""

    location: str
    verdict: Verdict
    reason: str
    series: Series | None = None
    """None if it cannot be opened."""
    header: Series | None = None
    """What names it, even then."""
    score: float | None = None
    worst_slice: int = 0
    """An index into the assessed series."""
    slices: int = 0
    fingerprint: str = ""
    description: str = ""
    unread: tuple[Skipped, ...] = ()
    qualified: bool = False
    """Nothing was found, but slices are missing or were flagged on their own."""

    @property
    def patient(self) -> str:
        return (self.header.patient.name or self.header.patient.id) if self.header else ""

    @property
    def date(self) -> str:
        return self.header.study.date if self.header else ""

    def opinion(self, reviews: Reviews) -> Opinion | None:
        review = reviews.get(self.fingerprint)
        return review.opinion_on(self.verdict) if review else None


@dataclass(frozen=True)
class Query:
    text: str = ""
    verdict: Verdict | None = None
    opinions: frozenset[Opinion | None] = frozenset((*Opinion, None))
    """None stands for not reviewed."""
    order: str = "score"
    """An attribute of `Entry`, or "opinion"."""
    descending: bool = True


@dataclass(frozen=True)
class Arrangement:
    ranked: list[Entry]
    set_apart: list[Entry]
    """What the model did not assess. It has no rank, least of all the last."""
    summary: str


def location_of(series: Series) -> str:
    """The series' one file, or the folder of its first."""
    first = series.slices[0].path
    return first if first == series.slices[-1].path else os.path.dirname(first)


def entry_of(scored: ScoredSeries) -> Entry:
    series, verdict = scored.source, scored.verdict
    # A narrow column cuts the end off, and the reason for no finding is always the same.
    qualified = scored.outcome is Verdict.NO_FINDING and len(scored.slices) > 1 and bool(verdict.notes)
    return Entry(
        location=location_of(series),
        verdict=scored.outcome,
        reason=" ".join((*verdict.notes, verdict.reason) if qualified else (verdict.reason, *verdict.notes)),
        qualified=qualified,
        series=series,
        score=verdict.score,
        worst_slice=scored.key_slice,
        slices=len(scored.slices),
        fingerprint=scored.fingerprint,
        header=series,
        description=series.description,
    )


def unread_entries(files: Iterable[Skipped], series: Series | None = None) -> list[Entry]:
    """One for the files of each series, as `series` or their headers name it, and one for each other file."""
    groups: defaultdict[object, list[Skipped]] = defaultdict(list)
    for file in files:
        named = series or file.series
        groups[(named.study_key, named.uid, named.number) if named else file.path].append(file)
    return [_unread_entry(group, series or group[0].series) for group in groups.values()]


def _unread_entry(files: Sequence[Skipped], series: Series | None) -> Entry:
    first, several = files[0], len(files) > 1
    subject = f"{len(files):,} files cannot be read; the first" if several else "Cannot be read"
    return Entry(
        location=os.path.dirname(first.path) if several else first.path,
        verdict=Verdict.NOT_ASSESSED,
        reason=f"{subject}: {first.reason}",
        unread=tuple(files),
        header=series,
        description=series.description if series else os.path.basename(first.path),
    )


def arrange(entries: Sequence[Entry], reviews: Reviews, query: Query) -> Arrangement:
    words = query.text.casefold().split()
    shown = [entry for entry in entries if entry.opinion(reviews) in query.opinions]
    if words:
        shown = [entry for entry in shown if _mentions(entry, words)]
    set_apart = [entry for entry in shown if entry.verdict is Verdict.NOT_ASSESSED]
    wanted = (query.verdict,) if query.verdict else (Verdict.PATHOLOGICAL, Verdict.NO_FINDING)
    ranked = [entry for entry in shown if entry.verdict in wanted]
    by_suspicion = query.order in ("score", "verdict")
    ranked.sort(key=suspicion, reverse=query.descending or not by_suspicion)
    if not by_suspicion:
        for rows in (ranked, set_apart):
            rows.sort(key=_sort_key(query.order, reviews), reverse=query.descending)
    return Arrangement(ranked, set_apart, _summary(entries, reviews))


def suspicion(entry: Entry) -> float:
    """The verdict counts first: atrophy makes a series pathological whatever its lesion score."""
    return 2 * (entry.verdict is Verdict.PATHOLOGICAL) + (-1 if entry.score is None else entry.score)


def _sort_key(order: str, reviews: Reviews) -> Callable[[Entry], Any]:
    if order == "opinion":
        return lambda entry: entry.opinion(reviews) or ""
    if order == "slices":
        return lambda entry: entry.slices
    return lambda entry: getattr(entry, order).casefold()


def _mentions(entry: Entry, words: Sequence[str]) -> bool:
    number = entry.header.patient.id if entry.header else ""
    text = f"{entry.patient} {number} {entry.date} {entry.description} {entry.reason} {entry.location}"
    text = text.casefold()
    return all(word in text for word in words)


def _summary(entries: Sequence[Entry], reviews: Reviews) -> str:
    verdicts = [entry.verdict for entry in entries if entry.series]
    counts = [f"{verdicts.count(verdict):,} {verdict.words.lower()}" for verdict in Verdict]
    reviewed = sum(1 for entry in entries if entry.opinion(reviews))
    return f"{len(verdicts):,} series: {', '.join(counts)}. {reviewed:,} reviewed."


class Pace:
    """The time left, from the last seconds only: a resumed run races through what is cached."""

    _WINDOW_S = 15.0

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._samples: deque[tuple[float, int]] = deque()

    def time_left(self, done: int, total: int) -> str:
        """In words; empty until there is enough to go by."""
        now = self._clock()
        self._samples.append((now, done))
        while len(self._samples) > 2 and now - self._samples[0][0] > self._WINDOW_S:
            self._samples.popleft()
        then, done_then = self._samples[0]
        if now - then < 1 or done <= done_then:
            return ""
        seconds = (total - done) * (now - then) / (done - done_then)
        if seconds < 55:
            return f"about {5 * int(seconds // 5 + 1)} s left"
        return (
            f"about {seconds / 60:.0f} min left" if seconds < 5400 else f"about {seconds / 3600:.1f} h left"
        )
