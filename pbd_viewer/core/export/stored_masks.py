"""The outlines, back on the pixels of the source's own files."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.detection.masks import mask_of
from pbd_viewer.core.detection.model import DEFAULT_MODEL
from pbd_viewer.core.detection.quality import FLAWS
from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.export.wording import count_of
from pbd_viewer.core.images.orientation import patient_point, to_stored
from pbd_viewer.core.images.reformat import to_source
from pbd_viewer.core.images.series import Series, Slice
from pbd_viewer.core.models.card import Card
from pbd_viewer.core.records.scoring import ScoredSeries

Mask = NDArray[np.bool_]


def draws_outlines(card: Card) -> bool:
    return card.method == DEFAULT_MODEL


def mask_objection(scored: ScoredSeries) -> str:
    """Why an empty mask would wrongly say that nothing is there, if it would."""
    if not draws_outlines(scored.card):
        return f"{scored.card.title} draws no outlines"
    return "the series was not assessed" if scored.outcome is Verdict.NOT_ASSESSED else ""


def mask_caution(scored: ScoredSeries) -> str:
    """Where the mask is empty because nothing was seen, and not because nothing is there."""
    assessed = [index for index, said in enumerate(scored.slices) if said.score is not None]
    unseen = sum(
        said.unreadable or said.reason in FLAWS or (said.score is None and assessed[0] < index < assessed[-1])
        for index, said in enumerate(scored.slices)
    )
    parts = [f"The mask is empty on {count_of(unseen, 'slice')} that could not be assessed."] * bool(unseen)
    return " ".join([*parts, *scored.source.gaps])


def stored_masks(scored: ScoredSeries) -> Iterator[Mask]:
    """One mask for each slice of the source, in its file's pixel order."""
    pairs = zip(scored.assessed.slices, scored.slices, strict=True)
    masks: Iterable[Mask] = (mask_of(verdict, one.rows, one.columns) for one, verdict in pairs)
    if scored.resliced:
        masks = to_source(scored.assessed, list(masks))
    for one, mask in zip(scored.source.slices, masks, strict=True):
        yield to_stored(one, mask)


def stored_plane(one: Slice) -> NDArray[np.float64]:
    """The 3 x 3 matrix from (column, row, 1) of the file's pixels to LPS millimetres."""
    y, x = (to_stored(one, grid) for grid in np.indices((one.rows, one.columns), np.int32))
    corners = ((0, 0), (0, 1), (1, 0))
    origin, right, down = (np.array(patient_point(one, x[at] + 0.5, y[at] + 0.5)) for at in corners)
    return np.column_stack([right - origin, down - origin, origin])


def grid_objection(series: Series) -> str:
    """Why the slices make no volume, if they do not."""
    layouts = {(one.rows, one.columns, one.turn, one.geometry is None) for one in series.slices}
    return "the slices differ in size or plane" if len(layouts) > 1 or series.plane == "mixed" else ""
