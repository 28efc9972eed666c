"""GIF, JPEG, PNG, TIFF, BMP and WebP files."""

import io
import logging
import os
import re
import sys
import threading
import warnings
from contextlib import nullcontext
from typing import IO, Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from pbd_viewer.core.images.cache import Cache
from pbd_viewer.core.images.image import EIGHT_BITS, Image, from_rgb, rescaled
from pbd_viewer.core.images.isolation import run_isolated
from pbd_viewer.core.images.orientation import turn_image, upright
from pbd_viewer.core.images.refusal import CHANGED, TOO_MANY_PIXELS, Refused, check_size
from pbd_viewer.core.images.series import UNTURNED, Series, Slice, Source, Turn
from pbd_viewer.core.images.source import MOST_BYTES_HELD, Stamp, open_seekable, read_up_to

# Pillow warns of damaged metadata, which is not needed, and of sizes, which are checked here.
warnings.filterwarnings("ignore", module=r"PIL\.")
logging.getLogger("PIL").addHandler(logging.NullHandler())

ORIENTATION_TAG = 0x0112
EXIF_TURNS = {
    2: Turn(False, False, True),
    3: Turn(False, True, True),
    4: Turn(False, True, False),
    5: Turn(True, False, False),
    6: Turn(True, False, True),
    7: Turn(True, True, True),
    8: Turn(True, True, False),
}
_PHOTOMETRIC_TAG, _WHITE_IS_ZERO = 262, 0
_OTHER_BYTE = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}
_open_pictures = Cache(0, fewest=2)
_seeking = threading.Lock()


def _open(stream: IO[bytes], format: str) -> PIL.Image.Image:
    # Pillow would import all of its forty plug-ins to find either of these.
    if format == "TIFF":
        from PIL import TiffImagePlugin  # noqa: F401
    elif format == "WEBP":
        from PIL import WebPImagePlugin  # noqa: F401
    try:
        return PIL.Image.open(stream, formats=[format])
    except PIL.Image.DecompressionBombError as error:
        raise Refused(TOO_MANY_PIXELS) from error
    except PIL.UnidentifiedImageError as error:
        raise Refused(f"the {format} header is damaged, cut short or of an unsupported kind") from error


def _exif_turn(picture: PIL.Image.Image) -> Turn:
    if picture.format == "TIFF":  # Pillow turns these itself.
        return UNTURNED
    try:
        # The base class reads the header alone; PNG's own method would decode the pixels.
        return EXIF_TURNS.get(PIL.Image.Image.getexif(picture).get(ORIENTATION_TAG, 1), UNTURNED)
    except Exception:  # Damaged metadata must not block the picture.
        return UNTURNED


def list_picture(source: Source, stream: IO[bytes], format: str) -> Series:
    picture = _open(stream, format)
    check_size(picture.height, picture.width)
    turn = _exif_turn(picture)
    if format == "TIFF":
        sizes = _page_sizes(picture)
    else:
        # The further frames of a camera's JPEG are previews.
        frames = 1 if format == "JPEG" else getattr(picture, "n_frames", 1)
        check_size(picture.height, picture.width, frames)
        sizes = [picture.size] * frames
    slices = tuple(
        upright(Slice(source.path, frame, rows, columns, archive=source.archive, member=source.member), turn)
        for frame, (columns, rows) in enumerate(sizes, 1)
    )
    name = os.path.basename(source.path)
    return Series(source.key, source.path, "picture", "", "none", name, slices)


def _page_sizes(picture: PIL.Image.Image) -> list[tuple[int, int]]:
    sizes = []
    try:
        while True:
            sizes.append(picture.size)
            check_size(picture.height, picture.width, len(sizes))
            picture.seek(len(sizes))
    except EOFError:
        return sizes


def read_picture(source: Source, version: Stamp, frame: int, format: str, isolated: bool = False) -> Image:
    stream, size = open_seekable(source, version)
    # A frame is reached through all those before it, so such a picture stays open where it was left.
    kept_open = frame > 1 and size <= MOST_BYTES_HELD
    with stream, _seeking if kept_open else nullcontext():
        if kept_open:
            picture = _open_pictures.fetch(
                (source, version), lambda: _open(io.BytesIO(read_up_to(stream, size)), format), lambda _: size
            )
        else:
            picture = _open(stream, format)
        turn = _exif_turn(picture)
        try:
            picture.seek(frame - 1)
        except EOFError as error:
            raise Refused(CHANGED) from error
        check_size(picture.height, picture.width)
        if isolated or format != "TIFF" or picture.info["compression"] == "raw":
            return turn_image(_deep_grey(picture, stream) or _pixels(picture), turn)
        samples = 4 * picture.width * picture.height
    # libtiff prints its complaints, and Pillow has no way to stop it.
    return run_isolated(read_picture, source.absolute(), version, frame, format, True, samples=samples)


def _deep_grey(picture: Any, stream: IO[bytes]) -> Image | None:
    """Grey that is stored in 16-bit channels of colour or alpha, of which Pillow keeps only the high byte."""
    arguments = picture.tile[0].args if picture.tile else ""
    layout = arguments[0] if isinstance(arguments, tuple) else arguments
    if not (deep := re.fullmatch(r"(RGB[AX]?|LA);16([BLN])", str(layout))):
        return None

    def decoded_as(layout: str) -> NDArray[np.uint16]:
        again: Any = _open(stream, picture.format)
        again.seek(picture.tell())
        changed = (layout, *arguments[1:]) if isinstance(arguments, tuple) else layout
        again.tile = [tile._replace(args=changed) for tile in again.tile]
        return np.asarray(again).astype(np.uint16)

    if deep[1] == "LA":
        parts = decoded_as("RGBA")
        channels = (parts[..., ::2] << 8 | parts[..., 1::2])[..., [0, 0, 0, 1]]
    else:
        channels = decoded_as(layout) << 8 | decoded_as(f"{deep[1]};16{_OTHER_BYTE[deep[2]]}")
    grey = channels[..., 0]
    if (channels[..., 1:3] != grey[..., None]).any():
        return None
    return Image((grey * (channels[..., 3] / 65535)).round().astype(np.uint16) if "A" in deep[1] else grey)


def _pixels(picture: PIL.Image.Image) -> Image:
    picture.load()
    if picture.mode[0] in "IF":
        # Pillow undoes TIFF's "white is zero" only up to 8 bits.
        inverted = getattr(picture, "tag_v2", {}).get(_PHOTOMETRIC_TAG) == _WHITE_IS_ZERO
        return Image(rescaled(np.asarray(picture)), inverted=inverted)
    if picture.has_transparency_data:
        black = PIL.Image.new("RGBA", picture.size, "black")
        picture = PIL.Image.alpha_composite(black, picture.convert("RGBA"))
    elif picture.mode == "L":
        return Image(np.asarray(picture), window=EIGHT_BITS)
    elif (palette := picture.getpalette()) and palette[::3] == palette[1::3] == palette[2::3]:
        return Image(np.asarray(picture.convert("L")), window=EIGHT_BITS)
    return from_rgb(np.asarray(picture.convert("RGB")))
