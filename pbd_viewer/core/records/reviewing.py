"""Recording a view of a scored series, and finding it again when the series' folder has moved."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.series import UNTURNED
from pbd_viewer.core.records.digests import digest_of
from pbd_viewer.core.records.reviews import Opinion, Review, ReviewedSlice
from pbd_viewer.core.records.scoring import ScoredSeries
from pbd_viewer.core.records.store import Change, ReviewStore

_MOST_STEPS = 200


class Reader:
    """One window's steps, each saved at once, and their undoing. For one thread."""

    def __init__(self) -> None:
        self._steps: list[Change] = []
        self._typing = ""
        """The fingerprint whose note the last step changed. A run of typing is undone as a whole."""

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def give(self, scored: ScoredSeries, opinion: Opinion) -> None:
        """The opinion answers the verdict on screen, unless the reader's view of that is this already."""

        def edit(review: Review) -> Review:
            if review.opinion_on(scored.outcome) is opinion:
                return review
            fresh = _blank(scored)
            marks = dict(enumerate(one.mark for one in review.slices))
            slices = tuple(replace(one, mark=marks.get(index)) for index, one in enumerate(fresh.slices))
            return replace(fresh, opinion=opinion, note=review.note, slices=slices)

        self._revise(scored, edit)

    def note(self, scored: ScoredSeries, text: str) -> None:
        self._revise(scored, lambda review: replace(review, note=_storable(text)), typing=True)

    def toggle_mark(self, scored: ScoredSeries, index: int) -> None:
        def edit(review: Review) -> Review:
            slices = (
                replace(one, mark=not one.shows_disease) if n == index else one
                for n, one in enumerate(review.slices)
            )
            return replace(review, slices=tuple(slices))

        self._revise(scored, edit)

    def undo(self) -> Change | None:
        """Take the last step back and return it. One that another window has overtaken is dropped."""
        if not self._steps:
            return None
        undone = ReviewStore().undo(self._steps[-1])
        step, self._typing = self._steps.pop(), ""
        if not undone:
            raise PbdError("That review has since been changed or deleted elsewhere, so nothing was undone.")
        return step

    def _revise(
        self, scored: ScoredSeries, edit: Callable[[Review], Review], *, typing: bool = False
    ) -> None:
        def change(stored: Review | None) -> Review | None:
            review = edit(stored or _blank(scored))
            return review if review.opinion or review.note.strip() else None

        step = ReviewStore().revise(scored.fingerprint, change)
        if step.matters:
            if typing and self._typing == step.fingerprint and self._steps[-1].after == step.before:
                step = replace(step, before=self._steps.pop().before)
            self._steps = [*self._steps[-_MOST_STEPS:], step]
            self._typing = step.fingerprint if typing else ""


def review_of(scored: ScoredSeries) -> Review | None:
    """The review of these pixels. If its files are no longer where they were, it now names these."""
    store = ReviewStore()
    review = store.find(scored.fingerprint)
    if review and not in_place(review):
        # On a full disk the review is still shown; it follows at the next opening.
        with suppress(PbdError):
            return store.revise(scored.fingerprint, lambda now: now and _moved(now, scored)).after
    return review


def readable_review(scored: ScoredSeries) -> tuple[Review | None, str]:
    """For exports, which go ahead without the review if need be; the text then says so."""
    try:
        return review_of(scored), ""
    except PbdError as error:
        return None, f"The reader's view is left out. {error}"


def follow_moves(results: Iterable[ScoredSeries]) -> Iterator[ScoredSeries]:
    """Pass the results on, and bring the paths of those that were reviewed up to date."""
    reviewed: set[str] = set()
    with suppress(PbdError):
        reviewed = {review.fingerprint for review in ReviewStore().all(slices=False)}
    for scored in results:
        if scored.fingerprint in reviewed:
            readable_review(scored)
        yield scored


def in_place(review: Review) -> bool:
    """Whether the reviewed files still lie where the review says, unchanged."""
    states = {one.path: one.file_state for one in review.slices}
    return all(_file_state(path) == state for path, state in states.items())


def _blank(scored: ScoredSeries) -> Review:
    pairs = zip(scored.assessed.slices, scored.slices, strict=True)
    places = [(os.path.abspath(one.path), one.frame, said.verdict) for one, said in pairs]
    states = {path: _file_state(path) for path in {path for path, _, _ in places}}
    return Review(
        fingerprint=scored.fingerprint,
        opinion=None,
        note="",
        verdict=scored.outcome,
        model=_storable(scored.card.title),
        title=_storable(scored.source.description),
        subject=_subject(scored),
        as_stored=_as_stored(scored),
        time=datetime.now().astimezone().isoformat(timespec="seconds"),
        slices=tuple(ReviewedSlice(path, frame, states[path], verdict) for path, frame, verdict in places),
    )


def _moved(review: Review, scored: ScoredSeries) -> Review:
    here = _blank(scored).slices
    if len(here) != len(review.slices):
        return review
    pairs = zip(review.slices, here, strict=True)
    return replace(
        review, slices=tuple(replace(new, verdict=old.verdict, mark=old.mark) for old, new in pairs)
    )


def _as_stored(scored: ScoredSeries) -> bool:
    series = scored.source
    # The UID of a NIfTI series is its path, unless the file holds several volumes.
    one_of_many = series.format == "nifti" and series.uid != series.slices[0].path
    return not (scored.resliced or one_of_many or any(one.user_turn != UNTURNED for one in series.slices))


def _subject(scored: ScoredSeries) -> str:
    series = scored.source
    patient = series.patient
    if patient.id or patient.name:
        return digest_of(patient.id or patient.name).hex()[:16]
    if series.study.uid:
        return digest_of(series.study.uid).hex()[:16]
    return scored.fingerprint[:16] if len(series.slices) > 1 else ""


def _storable(text: str) -> str:
    """A file's name need not be valid Unicode, but SQLite's text must be."""
    return text.encode(errors="replace").decode()


def _file_state(path: str) -> str:
    """Of the file, or of the archive that holds it. Empty if it is gone."""
    for place in (Path(path), *Path(path).parents):
        with suppress(OSError):
            status = place.stat()
            return f"{status.st_size}:{status.st_mtime_ns}" if stat.S_ISREG(status.st_mode) else ""
    return ""
