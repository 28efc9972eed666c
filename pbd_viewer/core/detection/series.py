"""The verdict on a series from those on its slices. No pixels are read."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pbd_viewer.core.detection import atrophy
from pbd_viewer.core.detection.assess import NOT_CLEARED
from pbd_viewer.core.detection.contours import area_within
from pbd_viewer.core.detection.evidence import series_score
from pbd_viewer.core.detection.lesion_model import LesionModel
from pbd_viewer.core.detection.model import Model
from pbd_viewer.core.detection.quality import FLAWS
from pbd_viewer.core.detection.scope import EMPTY, Content
from pbd_viewer.core.detection.verdicts import SeriesVerdict, SliceVerdict, Verdict
from pbd_viewer.core.images.series import Series

_BLANK = (EMPTY, Content.NO_BRAIN.value)
"""Every whole series has such slices, so they say nothing against it."""
_MAYBE_MISFRAMED = (Content.OTHER_PLANE.value, Content.OTHER_PART.value, Content.NOT_A_SCAN.value)
_CROP = "If this is a screenshot or holds several slices, crop it to one axial slice."
_NO_LESION = "The score is for lesions alone. The widening is judged over all the slices together."
_LEAST_IN_SCOPE = 1 / 3
_MOST_FLAWED, _MOST_BETWEEN = 0.05, 0.2
"""For each assessed slice. In good series the scope check declines up to a ninth as many between them."""
_CONVINCING = 0.9
_WHOLE_BRAIN_MM = 100
_LOW, _HIGH = 0.3, 0.85
"""A whole series has a slice below the first height and one above the second."""


def assess_series(model: Model, series: Series, verdicts: Sequence[SliceVerdict | None]) -> SeriesVerdict:
    """`verdicts` has one entry for each slice: None where that slice is still to be scored."""
    done = [verdict for verdict in verdicts if verdict is not None]
    scores = {i: v.score for i, v in enumerate(verdicts) if v is not None and v.score is not None}
    worst = max(scores, key=lambda index: scores[index], default=None)
    if len(done) < len(series.slices) or not series.complete:
        reason = f"{len(done)} of {len(series.slices)} slices scored so far."
        return SeriesVerdict(None, None, reason, worst, series.notes)

    declined = [v.reason for v in done if v.score is None]
    foreign = [v.reason for v in done if _is_foreign(v)]
    flagged = [index for index in scores if scores[index] >= model.card.threshold]
    # Flawed slices cannot clear a series. They were quiet, though, and do not cancel a lesion beside them.
    seen = [v.score or 0.0 for v in done if v.score is not None or v.reason in FLAWS]
    score = series_score(seen) if scores else 0.0
    in_scope = len(seen if score >= model.card.threshold else scores)
    if worst is None or in_scope < _LEAST_IN_SCOPE * (len(scores) + len(foreign)):
        reason = Counter(foreign or declined or [EMPTY]).most_common(1)[0][0]
        notes = [_lone_slices(flagged, "among slices that could not be assessed")] if flagged else []
        notes += [_CROP] * (series.format == "picture" and reason in _MAYBE_MISFRAMED)
        return SeriesVerdict(Verdict.NOT_ASSESSED, None, reason, None, (*notes, *series.notes))

    notes = [*_coverage(series, done), *_gaps(done, len(foreign)), *series.notes]
    if len(done) == 1:
        return SeriesVerdict(done[0].verdict, score, done[0].reason, worst, tuple(notes))

    fluids = {index: v.fluid for index, v in enumerate(done) if v.fluid is not None}
    telling = [v.fluid for v in done if atrophy.is_telling(v.height)]
    wide = isinstance(model, LesionModel) and atrophy.shows_atrophy(telling, model.settings.fluid_limits)
    if score >= model.card.threshold:
        reason = (
            f"{len(flagged)} of {len(scores)} assessed slices flagged; the strongest is slice {worst + 1}."
        )
        least = min(score, scores[worst], _CONVINCING)
        largest = _largest_lesion(done, [index for index in flagged if scores[index] >= least])
        if largest is not None:
            lesion = done[largest].findings[0]
            reason += f" Largest suspected lesion: {lesion.side}, {lesion.size}, on slice {largest + 1}."
        return SeriesVerdict(
            Verdict.PATHOLOGICAL, score, reason, worst, (*[atrophy.FINDING] * wide, *notes), largest
        )
    if lone := [index for index, v in enumerate(done) if index in flagged or (v.atrophy and not wide)]:
        outcome = "count as a lesion of the series" if wide else "flag the series"
        notes.insert(0, _lone_slices(lone, f"too weakly to {outcome}"))
    if wide:
        widest = max(fluids, key=lambda index: fluids[index])
        return SeriesVerdict(Verdict.PATHOLOGICAL, score, atrophy.FINDING, widest, (*notes, _NO_LESION))
    if hiding := _hiding_places(done, list(scores)):
        reason = (
            f"{len(hiding)} slices of the brain could not be judged. {Counter(hiding).most_common(1)[0][0]}"
        )
        return SeriesVerdict(Verdict.NOT_ASSESSED, None, reason, None, tuple(notes))
    reason = f"Nothing was {'confirmed' if lone else 'found'} in {len(scores)} assessed slices. {NOT_CLEARED}"
    return SeriesVerdict(Verdict.NO_FINDING, score, reason, worst, tuple(notes))


def _is_foreign(verdict: SliceVerdict) -> bool:
    return verdict.score is None and verdict.reason not in _BLANK and not verdict.unreadable


def _hiding_places(verdicts: Sequence[SliceVerdict], assessed: Sequence[int]) -> list[str]:
    """The reasons of the declined slices of the brain, if they are enough to hide a tumour."""
    flawed = [v.reason for v in verdicts if v.reason in FLAWS]
    if len(flawed) >= max(2, _MOST_FLAWED * len(assessed)):
        return flawed
    between = [v.reason for v in verdicts[assessed[0] : assessed[-1]] if _is_foreign(v)]
    return between if len(between) >= max(3, _MOST_BETWEEN * len(assessed)) else []


def _largest_lesion(verdicts: Sequence[SliceVerdict], convincing: Sequence[int]) -> int | None:
    """The slice that scores highest is often not the one on which the lesion is widest."""
    outlined = (index for index in convincing if verdicts[index].findings)
    return max(
        outlined, key=lambda i: area_within(np.array(verdicts[i].findings[0].outlines[0])), default=None
    )


def _coverage(series: Series, verdicts: Sequence[SliceVerdict]) -> list[str]:
    heights = [verdict.height for verdict in verdicts if verdict.height is not None]
    if len(verdicts) == 1:
        return ["One slice covers only part of the brain."]
    if series.step_mm and (extent := len(heights) * series.step_mm) < _WHOLE_BRAIN_MM:
        return [f"The assessed slices cover only part of the brain: about {extent:.0f} mm of its height."]
    ends = {"base": min(heights, default=0) > _LOW, "top": max(heights, default=1) < _HIGH}
    if missing := [end for end, is_missing in ends.items() if is_missing]:
        return [
            f"The series seems to cover only part of the brain: no slice shows its {' or '.join(missing)}."
        ]
    if not series.step_mm and len(heights) < 10:
        return [f"{len(heights)} slices cover only part of the brain."]
    return []


def _gaps(verdicts: Sequence[SliceVerdict], foreign: int) -> list[str]:
    notes = []
    if unreadable := sum(verdict.unreadable for verdict in verdicts):
        notes.append(f"{unreadable} of {len(verdicts)} slices could not be read.")
    if foreign:
        blank = sum(verdict.reason in _BLANK for verdict in verdicts)
        rest = f", besides {blank} with no brain" if blank else ""
        notes.append(f"{foreign} of {len(verdicts)} slices could not be assessed{rest}.")
    return notes


def _lone_slices(indices: Sequence[int], how: str) -> str:
    numbers = ", ".join(str(index + 1) for index in indices[:8]) + ", …" * (len(indices) > 8)
    if len(indices) == 1:
        return f"Slice {numbers} is flagged on its own, {how}. Look at it."
    return f"Slices {numbers} are flagged on their own, {how}. Look at them."
