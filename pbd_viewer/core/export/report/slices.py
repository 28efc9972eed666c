"""A slice as a viewer shows it: in proportion, with side letters and outlines."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from pbd_viewer.core.detection.verdicts import Box, Verdict
from pbd_viewer.core.export.wording import image_number, joined, percent
from pbd_viewer.core.images.display import to_display
from pbd_viewer.core.images.orientation import edge_letters
from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.records.scoring import ScoredSeries

OUTLINE = "#ff8f66"
_LETTER_PLACES = ((0.035, 0.5), (0.5, 0.96), (0.965, 0.5), (0.5, 0.035))
_MOST_SIDE = 2048
"""Pixels beyond these cannot be seen on paper, and would only fill the memory."""


def key_slices(scored: ScoredSeries, count: int, wanted: Sequence[int] = ()) -> list[int]:
    """The worst slice, those wanted, the largest lesion's, then others apart, in the series' order."""
    readable = [index for index, said in enumerate(scored.slices) if not said.unreadable]
    scores = {index: said.score for index, said in enumerate(scored.slices) if said.score is not None}
    pool = list(scores) or readable
    flagged = [index for index in scores if scored.slices[index].verdict is Verdict.PATHOLOGICAL]
    flagged.sort(key=lambda index: -scores[index])
    spread = [pool[len(pool) * share // 10] for share in (5, 7, 3)]
    chosen = [scored.key_slice]
    named = [index for index in flagged if index == scored.verdict.largest_slice]
    tries = (
        (wanted, 0),
        (named, 0),
        (flagged, len(pool) // 12),
        (flagged, 0),
        (spread, len(pool) // 8),
        (pool, 0),
    )
    for candidates, gap in tries:
        for index in candidates:
            if (
                len(chosen) < count
                and index in readable
                and all(abs(index - other) > gap for other in chosen)
            ):
                chosen.append(index)
    return sorted(chosen)


def slice_caption(scored: ScoredSeries, index: int) -> str:
    said = scored.slices[index]
    count, image = len(scored.slices), image_number(scored.assessed, index)
    place = f"Slice {index + 1} {f'({image})' if image else f'of {count}'}" if count > 1 else ""
    return joined(place, said.verdict.words if said.score is None else f"Score {percent(said.score)}")


def draw_slice(
    ax: Axes, scored: ScoredSeries, index: int, *, outlined: bool = True, near: Box | None = None
) -> None:
    """Fill square axes with one assessed slice, or with the surroundings of the box `near`."""
    image = read_image(scored.assessed.slices[index])
    rows, columns = image.values.shape
    scale = np.array(image.pixel_shape[::-1])
    width, height = scale * (columns, rows)
    stride = max(rows, columns) // _MOST_SIDE + 1
    levels = to_display(image)[::stride, ::stride]
    ax.imshow(levels, cmap="gray", vmin=0, vmax=255, extent=(0, width, height, 0), interpolation="lanczos")
    if outlined:
        rings = [
            scale * (*ring, ring[0]) for finding in scored.slices[index].findings for ring in finding.outlines
        ]
        ax.add_collection(LineCollection(rings, colors=OUTLINE, linewidths=0.8))
    corners = scale * np.reshape(near or (0, 0, columns, rows), (2, 2))
    (x, y), half = corners.mean(axis=0), np.ptp(corners, axis=0).max() / 2
    if near:
        half = np.clip(1.6 * half, max(width, height) / 8, max(width, height) / 2)
    ax.set(xlim=(x - half, x + half), ylim=(y + half, y - half), xticks=[], yticks=[], facecolor="black")
    ax.spines[:].set_visible(False)
    for letters, place in zip(edge_letters(image.geometry), _LETTER_PLACES, strict=True):
        shade = {"facecolor": "black", "alpha": 0.5, "linewidth": 0, "pad": 0.5}
        ax.text(
            *place,
            letters,
            transform=ax.transAxes,
            color="white",
            size=7,
            ha="center",
            va="center",
            bbox=shade,
        )
