"""One frame of a DICOM file as an image."""

import io
from dataclasses import replace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.images.cache import Cache
from pbd_viewer.core.images.dicom.elements import Elements, read_elements
from pbd_viewer.core.images.dicom.frames import owner_of
from pbd_viewer.core.images.dicom.header import Header, geometry_of, spacing_of
from pbd_viewer.core.images.dicom.values import code, number, numbers
from pbd_viewer.core.images.image import Image, Window, from_rgb, rescaled
from pbd_viewer.core.images.orientation import standard_turn, turn_image
from pbd_viewer.core.images.refusal import CHANGED, CUT_SHORT, Refused
from pbd_viewer.core.images.series import Slice, Source
from pbd_viewer.core.images.source import Stamp

_MOST_STRETCH = 1000
"""A pixel's stated shape beyond this is damage, and is ignored as a damaged spacing is."""
_headers = Cache(8 * 2**20)


def read_dicom(slice: Slice, version: Stamp, stream: IO[bytes], size: int) -> Image:
    source, frame = slice.source, slice.frame
    # The header of an enhanced file describes every frame; parsing it for each would take quadratic time.
    header = _headers.fetch(
        (source, version),
        lambda: Header(read_elements(stream, size)),
        lambda header: 65536 + header.pixels.offset + len(header.contents.inflated or b""),
    )
    header.check_pixels()
    if not 1 <= frame <= header.frames or slice.owner not in (None, owner_of(header.elements)):
        raise Refused(CHANGED)
    if header.contents.inflated is not None:
        stream = io.BytesIO(header.contents.inflated)
    stored = _stored(source, version, stream, header, frame)
    elements = header.of_frame(frame)
    if stored.ndim == 3:
        image = from_rgb(stored, header.short("BitsStored") or header.bits)
    elif header.photometric == "PALETTE COLOR":
        from pbd_viewer.core.images.dicom.decoding import apply_palette

        image = from_rgb(apply_palette(stored, source))
    else:
        image = _grey(stored, header, elements)
    ratio = numbers(elements.get("PixelAspectRatio"))
    geometry = geometry_of(elements)
    aspect = ratio[0] / ratio[1] if len(ratio) == 2 and min(ratio) > 0 else 1.0
    aspect = aspect if 1 / _MOST_STRETCH <= aspect <= _MOST_STRETCH else 1.0
    image = replace(image, spacing_mm=spacing_of(elements), geometry=geometry, aspect=aspect)
    return turn_image(image, standard_turn(geometry))


def _stored(source: Source, version: Stamp, stream: IO[bytes], header: Header, frame: int) -> NDArray[Any]:
    """The frame's stored values; RGB if there are three samples."""
    bits, keyword = header.bits, header.pixels.keyword
    used = min(header.short("BitsStored") or bits, bits)
    signed = header.short("PixelRepresentation") == 1
    swapped_words = header.order == ">" and bits == 8 and header.pixels.vr == "OW"
    if not header.compressed and header.samples == 1 and bits in (8, 16, 32, 64) and not swapped_words:
        kind = "f" if keyword != "PixelData" else "i" if signed else "u"
        stored = np.empty((header.rows, header.columns), f"{header.order}{kind}{bits // 8}")
        stream.seek(header.pixels.offset + (frame - 1) * stored.nbytes)
        if stream.readinto(stored.view(np.uint8).ravel().data) < stored.nbytes:  # type: ignore[attr-defined]
            raise Refused(CUT_SHORT)
        if kind != "f" and used < bits:
            # The spare bits may hold an overlay, or no sign.
            stored <<= bits - used
            stored >>= bits - used
        return stored

    from pbd_viewer.core.images.dicom.decoding import decode_compressed, decode_native

    options = {
        "rows": header.rows,
        "columns": header.columns,
        "number_of_frames": header.frames,
        "samples_per_pixel": header.samples,
        "bits_allocated": bits,
        "bits_stored": used,
        "pixel_representation": int(signed),
        "photometric_interpretation": header.photometric,
        "planar_configuration": header.short("PlanarConfiguration"),
        "pixel_keyword": keyword,
        "pixel_vr": header.pixels.vr,
        "index": frame - 1,
    }
    if header.compressed:
        return decode_compressed(source, version, header.pixels.offset, header.contents.syntax, options)
    stream.seek(header.pixels.offset)
    return decode_native(stream, header.contents.syntax, options)


def _table(
    header: Header, items: list[Elements] | None, signed: bool
) -> tuple[int, NDArray[Any], int] | None:
    """The first input, the entries and their bits of a lookup table, if there is a sound one."""
    item = items[0] if items else {}
    descriptor, data = item.get("LUTDescriptor", b""), item.get("LUTData", b"")
    if len(descriptor) != 6:
        return None
    count, first, bits = map(int, np.frombuffer(descriptor, header.order + "u2"))
    count = count or 65536
    if len(data) < count:
        return None
    entries = np.frombuffer(data, header.order + ("u2" if len(data) >= 2 * count else "u1"), count)
    return first - 65536 if signed and first >= 32768 else first, entries, bits


def _grey(stored: NDArray[Any], header: Header, elements: Elements) -> Image:
    signed = stored.dtype.kind == "i"
    intercept = number(elements.get("RescaleIntercept")) or 0.0
    if modality_table := _table(header, elements.get("ModalityLUTSequence"), signed):
        first, entries, _ = modality_table
        values, signed = rescaled(entries.take(stored.astype(np.intp) - first, mode="clip")), False
    else:
        values = rescaled(stored, number(elements.get("RescaleSlope")) or 1.0, intercept)
        signed = signed or intercept < 0
    inverted = header.photometric == "MONOCHROME1" or code(elements.get("PresentationLUTShape")) == "INVERSE"
    if voi_table := _table(header, elements.get("VOILUTSequence"), signed):
        first, entries, bits = voi_table
        white = max(2 ** min(bits, 16) - 1, int(entries.max()), 1)
        curve = np.round(entries * (255 / white)).astype(np.uint8)
        return Image(
            values, window=Window(first + len(curve) / 2, len(curve)), inverted=inverted, curve=curve
        )
    centre, width = number(elements.get("WindowCenter")), number(elements.get("WindowWidth"))
    if centre is None or width is None or width <= 0:
        return Image(values, inverted=inverted)
    sigmoid = code(elements.get("VOILUTFunction")) == "SIGMOID"
    return Image(values, window=Window(centre, width), inverted=inverted, sigmoid=sigmoid)
