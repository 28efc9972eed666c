"""From a lesion map to outlines in the image, each with its side and size."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Picture

from pbd_viewer.core.detection.contours import Region, regions_above
from pbd_viewer.core.detection.framing import COLUMNS, ROWS, Pixels
from pbd_viewer.core.detection.midline import Midline, find_midline
from pbd_viewer.core.detection.verdicts import Finding
from pbd_viewer.core.detection.view import View
from pbd_viewer.core.images.image import Image

_SMALLEST_AREA = 4
"""In pixels of the networks' input. Smaller specks are dropped, unless there is nothing else."""
_CROSSING, _CENTRED = 0.2, 6
"""A finding belongs to neither side if each has this share of it, and its centre is within so many pixels."""
_NEAR_MIDDLE = 0.2
"""Of the frame's width. Further out, no tilt of the head changes a finding's side."""

_Points = NDArray[np.float64]


def outline(logits: Pixels, view: View, image: Image) -> tuple[Finding, ...]:
    """The regions where the map, which covers the view, is above 0. Largest first."""
    smooth = np.asarray(Picture.fromarray(logits).resize((COLUMNS, ROWS), Picture.Resampling.BICUBIC))
    regions, frame = list(regions_above(smooth, 0)), view.frame
    scale, corner = np.array([frame.width / COLUMNS, frame.height / ROWS]), np.array([frame.left, frame.top])
    regions[1:] = [region for region in regions[1:] if region.area >= _SMALLEST_AREA]
    midline, findings = _midline(regions, view, image), []
    for region in regions:
        rings = [
            np.clip(ring * scale + corner, 0, image.values.shape[::-1]).round(2) for ring in region.rings
        ]
        (left, top), (right, bottom) = np.floor(rings[0].min(axis=0)), np.ceil(rings[0].max(axis=0))
        if right > left and bottom > top:
            outlines = tuple(tuple(map(tuple, ring[:-1].tolist())) for ring in rings)
            box = int(left), int(top), int(right), int(bottom)
            findings.append(
                Finding(box, outlines, _side(region.rings[0], midline, image), _size(rings[0], image))
            )
    return tuple(findings)


def _midline(regions: Sequence[Region], view: View, image: Image) -> Midline:
    if all(abs(region.rings[0][:, 0].mean() / COLUMNS - 0.5) > _NEAR_MIDDLE for region in regions):
        return Midline(COLUMNS)
    height, width = image.pixel_shape
    return find_midline(view.head, width * view.frame.width / (height * view.frame.height))


def _side(ring: _Points, midline: Midline, image: Image) -> str:
    """Of a ring in the networks' input."""
    across, down = midline.distances(ring), ring[:, 1]
    # Green's theorem gives the area on each side, and the centre of the whole.
    left, right = (abs(float(np.trapezoid(part, down))) for part in (across.clip(max=0), across.clip(min=0)))
    moment = abs(float(np.trapezoid(across**2 / 2, down)))
    if min(left, right) > _CROSSING * (left + right) and moment < _CENTRED * (left + right):
        return "midline"
    on_left = left > right
    if image.geometry is None:
        return "image left" if on_left else "image right"
    # DICOM's x grows towards the patient's left.
    return "patient's right" if on_left == (image.geometry.right[0] > 0) else "patient's left"


def _size(ring: _Points, image: Image) -> str:
    """The longest diameter and the width across it, as radiologists measure a tumour."""
    points = ring[:: 1 + len(ring) // 100] * (image.spacing_mm or (1, 1))[::-1]
    chords = (points[:, None] - points).reshape(-1, 2)
    x, y = chords[np.hypot(*chords.T).argmax()]
    length = max(float(np.hypot(x, y)), 1e-6)
    width = float(np.ptp(points @ np.array([-y, x]))) / length
    return f"{max(length, 1):.0f} × {max(width, 1):.0f} {'mm' if image.spacing_mm else 'pixels'}"
