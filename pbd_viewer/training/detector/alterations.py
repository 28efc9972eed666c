"""Changes to a test picture that must leave its verdict alone."""

import io
from collections.abc import Callable
from pathlib import Path

import matplotlib
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont, ImageOps

type Alteration = Callable[[Picture.Image], Picture.Image]

_FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans-Bold.ttf")


def _recompressed(picture: Picture.Image) -> Picture.Image:
    stream = io.BytesIO()
    picture.save(stream, "JPEG", quality=50)
    return Picture.open(stream)


def _captioned(picture: Picture.Image) -> Picture.Image:
    picture = ImageOps.expand(picture, (8, 8, 8, 36), 255)
    ImageDraw.Draw(picture).text((10, picture.height - 26), "Figure 2. Axial MR image of the brain", fill=0)
    return picture


def _watermarked(picture: Picture.Image) -> Picture.Image:
    picture = ImageOps.scale(picture, 2)
    ink, font = Picture.new("L", picture.size), ImageFont.truetype(_FONT, picture.height // 11)
    ImageDraw.Draw(ink).text((ink.width / 2, ink.height / 2), "sample copy", 100, font, anchor="mm")
    picture.paste(255, mask=ink)
    return picture


def _with_arrow(picture: Picture.Image) -> Picture.Image:
    picture = ImageOps.scale(picture, 2)
    corners = ((40, 42), (36, 39), (36, 41), (29, 41), (29, 43), (36, 43), (36, 45))
    ImageDraw.Draw(picture).polygon(
        [(x * picture.width / 100, y * picture.height / 100) for x, y in corners], 255
    )
    return picture


RESAVINGS: tuple[Alteration, ...] = (
    lambda picture: ImageOps.scale(picture, 0.75),
    lambda picture: ImageOps.scale(picture, 2),
    _recompressed,
    lambda picture: picture.point(lambda value: min(round(1.25 * value), 255)),
    lambda picture: ImageOps.expand(picture, 40, 0),
    _captioned,
)
OVERPRINTS: tuple[Alteration, ...] = (_watermarked, _with_arrow)
