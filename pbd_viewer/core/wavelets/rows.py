"""Images beside their decompositions, on scales that they share."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.square import grey
from pbd_viewer.core.wavelets.decomposition import Decomposition, decompose_image, pixel_aspect
from pbd_viewer.core.wavelets.mosaic import Mosaic, dwt_mosaic, wpt_mosaic
from pbd_viewer.core.wavelets.scaling import Scaling, Shades, linear_shades
from pbd_viewer.core.wavelets.settings import Style, Transform


@dataclass(frozen=True, eq=False)
class Row:
    """An image beside its DWT and its WPT, as in figure 4 of the main paper."""

    original: Shades
    black_and_white: tuple[float, float]
    """The values at the ends of `original`."""
    aspect: float
    """A pixel's height over its width, in `original`."""
    dwt: Mosaic
    wpt: Mosaic


def rows_of(images: Sequence[Image], transforms: Sequence[Transform], style: Style) -> list[Row]:
    """A row for each image under its transform, all on shared scales."""
    decompositions = [decompose_image(*pair) for pair in zip(images, transforms, strict=True)]
    return [row_among(*pair, decompositions, style) for pair in zip(images, decompositions, strict=True)]


def row_among(image: Image, own: Decomposition, everyone: Sequence[Decomposition], style: Style) -> Row:
    scaling = Scaling(own, style, [other for other in everyone if other is not own])
    ends = scaling.image_range()
    original = linear_shades(grey(image), *ends)
    return Row(original, ends, pixel_aspect(image), dwt_mosaic(scaling), wpt_mosaic(scaling))
