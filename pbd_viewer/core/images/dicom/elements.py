"""A quick walk through a DICOM file that keeps the few elements needed to list and show it.

pydicom builds an object for every element, and importing it takes as long as opening a window. It is
left for the work where that does not count: unusual pixels, foreign text and the tag panel.
"""

import io
import zlib
from collections.abc import Iterator
from struct import Struct
from struct import error as StructError
from typing import IO, Any, NamedTuple

from pbd_viewer.core.images.dicom.dictionary import FLATTENED, KEYWORDS, SEQUENCES
from pbd_viewer.core.images.refusal import CUT_SHORT, Refused
from pbd_viewer.core.images.source import MOST_BYTES_HELD

Elements = dict[str, Any]
"""Raw bytes by keyword; for a sequence, a list of further `Elements`."""

IMPLICIT_LITTLE = "1.2.840.10008.1.2"
EXPLICIT_LITTLE = "1.2.840.10008.1.2.1"
EXPLICIT_BIG = "1.2.840.10008.1.2.2"
DEFLATED = "1.2.840.10008.1.2.1.99"
NATIVE = IMPLICIT_LITTLE, EXPLICIT_LITTLE, EXPLICIT_BIG
UNDEFINED = 0xFFFFFFFF

_CHUNK = 16384
_SHORT_VRS = b"AE AS AT CS DA DS DT FD FL IS LO LT PN SH SL SS ST TM UI UL US".split()
_LONG_VRS = b"OB OD OF OL OV OW SQ SV UC UN UR UT UV".split()
_ITEM, _ITEM_END, _SEQUENCE_END = 0xFFFEE000, 0xFFFEE00D, 0xFFFEE0DD
_PIXELS = {0x7FE00010: "PixelData", 0x7FE00008: "FloatPixelData", 0x7FE00009: "DoubleFloatPixelData"}
_DAMAGED = "the DICOM header is damaged"


class PixelData(NamedTuple):
    keyword: str
    offset: int
    length: int
    vr: str


class Contents(NamedTuple):
    elements: Elements
    syntax: str
    pixels: PixelData | None
    size: int
    """Of the stream that the offsets refer to: the file, or what a deflated file unpacks to."""
    inflated: bytes | None = None


class _Syntax:
    """One way to encode elements. Tags are looked up as they lie in the file, without reordering them."""

    def __init__(self, order: str, explicit: bool) -> None:
        def stored(tag: int) -> int:
            return tag if order == ">" else (tag & 0xFFFF) << 16 | tag >> 16

        self.element = Struct(order + "I2sH").unpack_from
        self.item = Struct(order + "II").unpack_from
        self.length = Struct(order + "I").unpack_from
        self.short_vrs = frozenset(_SHORT_VRS if explicit else ())
        self.long_vrs = frozenset(_LONG_VRS if explicit else ())
        self.keywords = {stored(tag): keyword for tag, keyword in KEYWORDS.items()}
        self.pixels = {stored(tag): keyword for tag, keyword in _PIXELS.items()}
        self.item_start, self.item_end, self.sequence_end = map(stored, (_ITEM, _ITEM_END, _SEQUENCE_END))


_IMPLICIT, _LITTLE, _BIG = _Syntax("<", False), _Syntax("<", True), _Syntax(">", True)


class _Short(Exception):
    """The buffer ends inside the element that starts at the position given."""


def _walk(data: bytes, at: int, end: int, syntax: _Syntax, found: Elements, top: bool = False) -> int:
    """Collect elements up to `end`, the end of the item or, at the top level, the pixels. Returns where."""
    element, short_vrs, keywords, size = syntax.element, syntax.short_vrs, syntax.keywords, len(data)
    start = at
    try:
        while at < end:
            start = at
            tag, vr, length = element(data, at)
            at += 8
            if vr in short_vrs:
                if tag in keywords:
                    if at + length > size:
                        raise _Short
                    found[keywords[tag]] = data[at : at + length]
                at += length
                continue
            if tag == syntax.item_end and not top:
                break
            if vr in syntax.long_vrs:
                (length,) = syntax.length(data, at)
                at += 4
            else:  # Implicit, which some writers also slip into explicit files.
                (length,) = syntax.length(data, at - 4)
            keyword = keywords.get(tag)
            if top and tag in syntax.pixels:
                found["pixels"] = PixelData(syntax.pixels[tag], at, length, "OB" if vr == b"OB" else "OW")
                break
            if keyword in SEQUENCES or length == UNDEFINED:
                at = _sequence(data, at, length, _IMPLICIT if vr == b"UN" else syntax, keyword, found)
                continue
            if keyword:
                if at + length > size:
                    raise _Short
                found[keyword] = data[at : at + length]
            elif not tag and not length:  # Zeros, which would otherwise be walked eight bytes at a time.
                raise Refused(_DAMAGED)
            at += length
    except StructError, _Short:
        raise _Short(start) from None
    return at


def _sequence(
    data: bytes, at: int, length: int, syntax: _Syntax, keyword: str | None, found: Elements
) -> int:
    end = at + length
    if length != UNDEFINED and end > len(data):
        raise _Short
    items = []
    while at < end:
        tag, item_length = syntax.item(data, at)
        at += 8
        if tag == syntax.sequence_end:
            break
        if tag != syntax.item_start:
            if length == UNDEFINED:
                raise Refused(_DAMAGED)
            break
        item: Elements = {}
        if item_length == UNDEFINED:
            at = _walk(data, at, UNDEFINED, syntax, item)
        else:
            if keyword:
                _walk(data, at, at + item_length, syntax, item)
            at += item_length
        if keyword:
            items.append(item)
    if keyword in FLATTENED:
        found.update(items[0] if items else {})
    elif keyword in SEQUENCES:
        found[keyword] = items
    return at if length == UNDEFINED else end


def _file_meta(data: bytes) -> tuple[Elements, int]:
    """Group 2, which is little endian whatever follows it, and where the data set starts."""
    found: Elements = {}
    at = 132 if data[128:132] == b"DICM" else 0
    # A few writers leave a command set (group 0) in front of the data set.
    while data[at : at + 2] in (b"\x02\x00", b"\x00\x00"):
        at = _walk(data, at, at + 1, _LITTLE, found)
    return found, at


def _inflate(stream: IO[bytes]) -> bytes:
    inflater, content = zlib.decompressobj(-zlib.MAX_WBITS), io.BytesIO()
    while not inflater.eof and (piece := stream.read(4096)):
        content.write(inflater.decompress(piece))
        if content.tell() > MOST_BYTES_HELD:
            raise Refused(f"the deflated file unpacks to more than the limit of {MOST_BYTES_HELD >> 20} MB")
    return content.getvalue()


def read_elements(stream: IO[bytes], size: int) -> Contents:
    """Read up to the pixels, seeking over whatever is long and not wanted."""
    data = stream.read(_CHUNK)
    try:
        found, at = _file_meta(data)
    except _Short:
        raise Refused(CUT_SHORT) from None
    if at >= size:
        raise Refused(CUT_SHORT)
    declared = found.get("TransferSyntaxUID", b"").strip(b"\0 ").decode("latin-1")
    inflated = None
    if declared == DEFLATED:
        stream.seek(at)
        data = inflated = _inflate(stream)
        at, size, declared = 0, len(data), EXPLICIT_LITTLE
    # The first element shows the encoding; the declared one is sometimes absent and sometimes wrong.
    vr = data[at + 4 : at + 6]
    if vr not in _LITTLE.short_vrs and vr not in _LITTLE.long_vrs:
        syntax, seen = _IMPLICIT, IMPLICIT_LITTLE
    elif declared == EXPLICIT_BIG or (not declared and data[at] == 0):
        syntax, seen = _BIG, EXPLICIT_BIG
    else:
        syntax, seen = _LITTLE, EXPLICIT_LITTLE
    base = 0
    while True:
        wanted = _CHUNK
        try:
            at = _walk(data, at, len(data), syntax, found, top=True)
        except _Short as short:
            at = short.args[0]
            if base + len(data) >= size:
                raise Refused(CUT_SHORT) from None
            wanted = max(_CHUNK, 8 * (len(data) - at))
        if "pixels" in found or base + at == size:
            break
        if base + at > size:
            raise Refused(CUT_SHORT)
        if wanted > 2 * MOST_BYTES_HELD:
            raise Refused(f"the DICOM header is over the limit of {MOST_BYTES_HELD >> 20} MB")
        base += at
        stream.seek(base)
        data, at = stream.read(min(wanted, size - base)), 0
        if len(data) < min(wanted, size - base):
            raise Refused(CUT_SHORT)
    pixels = found.pop("pixels", None)
    if pixels and base:
        pixels = pixels._replace(offset=base + pixels.offset)
    return Contents(found, seen if declared in ("", *NATIVE) else declared, pixels, size, inflated)


def walk_fragments(stream: IO[bytes], offset: int) -> Iterator[tuple[int, int]]:
    """Where each item of compressed pixel data starts, and its length, as far as the file goes."""
    while True:
        stream.seek(offset)
        head = stream.read(8)
        if len(head) < 8 or (item := _LITTLE.item(head))[0] != _LITTLE.item_start:
            return
        yield offset + 8, item[1]
        offset += 8 + item[1]
