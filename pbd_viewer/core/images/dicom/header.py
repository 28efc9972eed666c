"""What the header of one DICOM image says about its frames."""

import math
from functools import lru_cache
from struct import unpack
from typing import IO

from pbd_viewer.core.images.dicom.elements import (
    EXPLICIT_BIG,
    NATIVE,
    UNDEFINED,
    Contents,
    Elements,
    walk_fragments,
)
from pbd_viewer.core.images.dicom.values import code, number, numbers
from pbd_viewer.core.images.orientation import as_vector, dot, unit
from pbd_viewer.core.images.refusal import CUT_SHORT, NotAnImage, Refused, check_size
from pbd_viewer.core.images.series import Geometry, Spacing, Vector

_DIRECTORY_CLASS = "1.2.840.10008.1.3.10"
_ENDS_EARLY = f"{CUT_SHORT}: it ends before its pixel data does"
_NO_PIXELS = "the image has a header and no pixel data"


class Directory(NotAnImage):
    """The file is a DICOMDIR."""

    def __init__(self, records: list[Elements]) -> None:
        files = sum(bool(record.get("ReferencedFileID")) for record in records)
        super().__init__(f"a DICOMDIR, the index of {files} files and not itself an image")
        self.records = records


class Header:
    """The header of a file that holds pixels, within the limits. Anything else is refused."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.elements = contents.elements
        self.order = ">" if contents.syntax == EXPLICIT_BIG else "<"
        self.rows, self.columns = self.short("Rows"), self.short("Columns")
        self.frames = int(number(self.elements.get("NumberOfFrames")) or 1)
        if contents.pixels or "BitsAllocated" in self.elements:
            check_size(self.rows, self.columns, self.frames)
        if contents.pixels is None:
            raise _without_pixels(contents)
        self.pixels = contents.pixels
        self.samples = self.short("SamplesPerPixel") or 1
        self.bits = self.short("BitsAllocated")
        self.photometric = code(self.elements.get("PhotometricInterpretation")).upper() or (
            "MONOCHROME2" if self.samples == 1 else "RGB"
        )
        self.compressed = contents.syntax not in NATIVE

    def short(self, keyword: str) -> int:
        raw = self.elements.get(keyword, b"")
        return int.from_bytes(raw[:2], "little" if self.order == "<" else "big")

    def double(self, raw: bytes | None) -> float | None:
        value = unpack(self.order + "d", raw)[0] if raw and len(raw) == 8 else math.nan
        return value if math.isfinite(value) else None

    def check_pixels(self) -> None:
        """Refuse pixel data that cannot hold the frames that the header promises."""
        if not self.pixels.length:
            raise Refused(_NO_PIXELS)
        if self.samples not in (1, 3) or not 0 < self.bits <= 64:
            raise Refused(f"pixels of {self.samples} samples and {self.bits} bits are not supported")
        if not self.compressed:
            if self.pixels.length == UNDEFINED:
                raise Refused("the pixel data is compressed, and the header does not say how")
            samples = 2 if self.photometric.endswith("_422") else self.samples
            needed = self.frames * self.rows * self.columns * samples * self.bits / 8
            if self.contents.size - self.pixels.offset < min(needed, self.pixels.length):
                raise Refused(_ENDS_EARLY)
            if self.pixels.length < needed:
                raise Refused("the pixel data is cut short: it is smaller than the header says")

    def check_fragments(self, stream: IO[bytes]) -> None:
        """Refuse compressed pixels that run past the end of the file."""
        fragments = walk_fragments(stream, self.pixels.offset) if self.compressed else ()
        if any(start + length > self.contents.size for start, length in fragments):
            raise Refused(_ENDS_EARLY)

    def of_frame(self, frame: int) -> Elements:
        """The elements that hold for a frame: its own group, then the shared group, then the top level."""
        shared = self.elements.get("SharedFunctionalGroupsSequence", [])[:1]
        own = self.elements.get("PerFrameFunctionalGroupsSequence", [])[frame - 1 : frame]
        elements = self.elements
        for group in shared + own:
            elements = elements | {keyword: value for keyword, value in group.items() if value}
        return elements


def _without_pixels(contents: Contents) -> Refused:
    elements = contents.elements
    sop_class = code(elements.get("SOPClassUID") or elements.get("MediaStorageSOPClassUID"))
    if sop_class == _DIRECTORY_CLASS or "DirectoryRecordSequence" in elements:
        return Directory(elements.get("DirectoryRecordSequence", []))
    from pydicom.uid import UID

    name = UID(sop_class).name if sop_class.startswith("1.2.840.10008.") else ""
    if "Image Storage" in name or "BitsAllocated" in elements:
        return Refused(_NO_PIXELS)
    kind = f" ({name.removesuffix(' Storage')})" if name.endswith(" Storage") else ""
    return NotAnImage(f"a DICOM object that is not an image{kind}")


def spacing_of(elements: Elements) -> Spacing | None:
    for keyword in ("PixelSpacing", "ImagerPixelSpacing"):
        values = numbers(elements.get(keyword))
        if values and min(values) > 1e-6 and max(values) < 1e4:
            return values[0], values[-1]
    return None


@lru_cache(maxsize=256)
def _directions(raw: bytes | None) -> tuple[Vector, Vector] | None:
    cosines = numbers(raw)
    if len(cosines) != 6 or not all(0.5 < math.hypot(*part) < 2 for part in (cosines[:3], cosines[3:])):
        return None
    right, down = unit(cosines[:3]), unit(cosines[3:])
    return (right, down) if abs(dot(right, down)) < 0.1 else None


def geometry_of(elements: Elements) -> Geometry | None:
    """As stored. An image with directions and no position still has sides, and is put at the origin."""
    directions = _directions(elements.get("ImageOrientationPatient"))
    if directions is None:
        return None
    position = numbers(elements.get("ImagePositionPatient"))
    usable = len(position) == 3 and math.hypot(*position) < 1e7
    return Geometry(as_vector(position) if usable else (0.0, 0.0, 0.0), *directions)
