"""A slice that no model here can judge, told from its size, plane and colours. `survey` reads the anatomy."""

from enum import Enum

import numpy as np

from pbd_viewer.core.detection.view import View
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.orientation import plane_of
from pbd_viewer.core.images.series import Geometry


class Content(Enum):
    """What the survey network tells apart, in the order of its outputs, with the reason to decline it."""

    BRAIN = ""
    CT = "This looks like CT or a radiograph, not MR."
    OTHER_PLANE = "This does not look like an axial slice of the brain."
    OTHER_PART = "This looks like another part of the body, not the brain."
    DIFFUSION = "This looks like a diffusion image, which the models cannot read."
    SUSCEPTIBILITY = "This looks like a susceptibility image, which the models cannot read."
    NO_BRAIN = "This slice shows no brain, or too little to judge."
    NOT_A_SCAN = "This does not look like an MR image."
    SIDEWAYS = "The head seems to lie on its side; turn the picture nose up."


EMPTY = "This slice is empty."
COLOURED = "This is a colour picture or map; only grey MR slices are assessed."
SEVERAL = "This picture holds several slices; crop it to one."
NEGATIVE = "This may be a negative, since the air round the head is bright. Open a copy with dark air."
_OTHER_PLANES = ("coronal", "sagittal")
_SMALLEST = 48
_COLOURED_SHARE = 0.12


def plane_objection(geometry: Geometry | None) -> str | None:
    plane = plane_of(geometry)
    return f"This is a {plane} image; only axial slices are assessed." if plane in _OTHER_PLANES else None


def picture_objection(image: Image) -> str | None:
    """Why the size or the slice's own plane rule it out, if they do."""
    rows, columns = image.values.shape
    small = f"At {columns} × {rows} pixels this image is too small to judge."
    return plane_objection(image.geometry) or (small if min(rows, columns) < _SMALLEST else None)


def is_coloured(image: Image, view: View | None) -> bool:
    """The colour of a slide's background does not count, if the head on it is grey."""
    if image.colour is None or _coloured_share(image.colour) <= _COLOURED_SHARE:
        return False
    return view is None or _coloured_share(image.colour[view.frame.pixels]) > _COLOURED_SHARE


def _coloured_share(colour: np.ndarray) -> float:
    """The share of the lit pixels in the middle whose colour is no mere tint, as photographed film has."""
    rows, columns = colour.shape[:2]
    middle = colour[rows // 6 : -rows // 6 : 1 + rows // 96, columns // 6 : -columns // 6 : 1 + columns // 96]
    pixels = middle.reshape(-1, 3).astype(np.float32)
    pixels = pixels[pixels.max(axis=1) > 40]
    if not len(pixels):
        return 0.0
    chroma = pixels - pixels.mean(axis=1, keepdims=True)
    tint = np.clip(np.median(chroma, axis=0), -20, 20)
    return float((np.abs(chroma - tint).max(axis=1) > 22).mean())
