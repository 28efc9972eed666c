"""The pixels that take pydicom or a codec: compressed, in colour, or packed."""

from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.images.cache import Cache
from pbd_viewer.core.images.dicom.elements import walk_fragments
from pbd_viewer.core.images.isolation import run_isolated
from pbd_viewer.core.images.refusal import DAMAGED_FRAME, Refused
from pbd_viewer.core.images.series import Source
from pbd_viewer.core.images.source import Stamp, open_seekable

Options = dict[str, Any]
"""The image pixel attributes under pydicom's names, and the `index` of the frame."""

_JPEG_EXTENDED = "1.2.840.10008.1.2.4.51"

_tables = Cache(0, fewest=2)


def decode_native(stream: IO[bytes], syntax: str, options: Options) -> NDArray[Any]:
    """Decode a frame of the pixel data at which the stream stands. Colour comes out as RGB."""
    from pydicom.pixels import get_decoder
    from pydicom.uid import UID

    try:
        decoder = get_decoder(UID(syntax))
    except NotImplementedError as error:
        name = UID(syntax).name if UID(syntax).keyword else "private or unknown"
        raise Refused(f"its transfer syntax ({name}) is not supported") from error
    return decoder.as_array(stream, **options)[0]  # type: ignore[arg-type]


def decode_compressed(
    source: Source, version: Stamp, offset: int, syntax: str, options: Options
) -> NDArray[Any]:
    samples = options["rows"] * options["columns"] * options["samples_per_pixel"]
    return run_isolated(
        _decode_compressed, source.absolute(), version, offset, syntax, options, samples=samples
    )


def _decode_compressed(
    source: Source, version: Stamp, offset: int, syntax: str, options: Options
) -> NDArray[Any]:
    stream, _ = open_seekable(source, version)
    with stream:
        try:
            if options["number_of_frames"] > 1:
                table = _tables.fetch((source, version), lambda: _frame_table(stream, offset), lambda _: 0)
                if len(table[0]) == options["number_of_frames"]:
                    options = options | {"extended_offsets": table}
            stream.seek(offset)
            if syntax == _JPEG_EXTENDED and options["bits_stored"] > 8:
                return _decode_12_bit_jpeg(stream, options)
            return decode_native(stream, syntax, options)
        except Refused, OSError:
            raise
        except Exception as error:
            raise Refused(DAMAGED_FRAME) from error


def _frame_table(stream: IO[bytes], offset: int) -> tuple[list[int], list[int]]:
    """The offset and length of each fragment. Without them, pydicom walks them all for every frame."""
    fragments = list(walk_fragments(stream, offset))[1:]  # The first item is the basic offset table.
    return [start - fragments[0][0] for start, _ in fragments], [length for _, length in fragments]


def _decode_12_bit_jpeg(stream: IO[bytes], options: Options) -> NDArray[Any]:
    """GDCM decodes these, although pydicom's plug-in for it declines to ask."""
    import gdcm
    from pydicom.encaps import get_frame

    frame = get_frame(stream, options["index"], number_of_frames=options["number_of_frames"])
    fragment = gdcm.Fragment()
    fragment.SetByteStringValue(frame)
    fragments = gdcm.SequenceOfFragments.New()
    fragments.AddFragment(fragment)
    element = gdcm.DataElement(gdcm.Tag(0x7FE0, 0x0010))
    element.SetValue(fragments.__ref__())
    bits, signed = options["bits_stored"], options["pixel_representation"]
    image = gdcm.Image()
    image.SetNumberOfDimensions(2)
    image.SetDimensions((options["columns"], options["rows"], 1))
    image.SetDataElement(element)
    image.SetPhotometricInterpretation(
        gdcm.PhotometricInterpretation(gdcm.PhotometricInterpretation.MONOCHROME2)
    )
    image.SetTransferSyntax(gdcm.TransferSyntax(gdcm.TransferSyntax.JPEGExtendedProcess2_4))
    image.SetPixelFormat(gdcm.PixelFormat(1, 16, bits, bits - 1, signed))
    # GDCM's wrapper hands over its bytes as text.
    decoded = image.GetBuffer().encode("utf-8", "surrogateescape")
    return np.frombuffer(decoded, "i2" if signed else "u2").reshape(options["rows"], options["columns"])


def apply_palette(indices: NDArray[Any], source: Source) -> NDArray[np.uint8]:
    from pydicom.pixels import apply_color_lut

    from pbd_viewer.core.images.dicom.dataset import parse_dataset

    every_index = np.arange(2**16, dtype=np.uint16)
    palette = apply_color_lut(every_index, parse_dataset(source))[:, :3]
    # Some writers put 8-bit colours into 16-bit entries without scaling them.
    return (palette >> 8 if palette.max() > 255 else palette).astype(np.uint8)[indices]
