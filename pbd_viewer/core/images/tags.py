"""The header of a slice's file, line by line."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pbd_viewer.core.images.dicom.values import number
from pbd_viewer.core.images.formats import identify
from pbd_viewer.core.images.refusal import Refused, naming
from pbd_viewer.core.images.series import Slice, Source
from pbd_viewer.core.images.source import open_stream

if TYPE_CHECKING:
    from pydicom import DataElement, Dataset

_LONGEST_VALUE = 300
# Numbers and codes name nobody. Any text, date or UID may, unless it is known to describe the technique.
_TECHNICAL_VRS = frozenset(["AT", "CS", "DS", "FD", "FL", "IS", "SL", "SS", "SV", "UL", "US", "UV", "SQ"])
_TECHNICAL = frozenset(
    (
        *("Manufacturer", "ManufacturerModelName", "SoftwareVersions", "ImplementationVersionName"),
        *("SeriesDescription", "ProtocolName", "SequenceName", "PulseSequenceName", "ImagedNucleus"),
        *("ReceiveCoilName", "TransmitCoilName", "ContrastBolusAgent", "ConvolutionKernel", "RescaleType"),
        *("WindowCenterWidthExplanation", "LUTExplanation", "StackID", "TransferSyntaxUID", "SOPClassUID"),
        *("MediaStorageSOPClassUID", "ReferencedSOPClassUID"),
    )
)
_PATIENT_GROUP = 0x0010


@dataclass(frozen=True, slots=True)
class Tag:
    tag: str
    """Such as "(0028,0010)". Blank for an item of a sequence, and in formats other than DICOM."""
    name: str
    value: str
    depth: int = 0
    identifying: bool = False
    """The value could identify the patient, and is to be hidden along with their name."""


def _format(source: Source) -> str:
    stream, _ = open_stream(source)
    with stream:
        return identify(stream, source.path)


def stated_number(header: Dataset, keyword: str) -> float | None:
    """As tolerantly as the images were read."""
    return number(str(header.get(keyword)).encode("ascii", "replace"))


def stated_mm(header: Dataset, keyword: str) -> float | None:
    """A measure of the slices, which a multi-frame file keeps among its functional groups."""
    holders = [header]
    for groups in ("SharedFunctionalGroupsSequence", "PerFrameFunctionalGroupsSequence"):
        for group in header.get(groups, [])[:1]:
            holders += group.get("PixelMeasuresSequence", [])
    return next((abs(mm) for each in holders if (mm := stated_number(each, keyword))), None)


def read_dataset(slice: Slice) -> Dataset:
    """The header of a DICOM slice's file, without its pixels."""
    from pbd_viewer.core.images.dicom.dataset import parse_dataset

    with naming(slice.path):
        if _format(slice.source) != "dicom":
            raise Refused("not a DICOM file")
        return parse_dataset(slice.source)


def read_tags(slice: Slice) -> tuple[Tag, ...]:
    """Every DICOM element, but for those of an enhanced file's other frames. A summary for other formats."""
    with naming(slice.path):
        format = _format(slice.source)
        if format != "dicom":
            return tuple(_summary(slice, format))
        dataset = read_dataset(slice)
        frame = (slice.cut.stack.slices[0] if slice.cut else slice).frame
        return (*_tags(dataset.file_meta, 0, frame), *_tags(dataset, 0, frame))


def _summary(slice: Slice, format: str) -> Iterator[Tag]:
    yield Tag("", "File", slice.path, identifying=True)
    yield Tag("", "Format", "NIfTI" if format == "nifti" else format)
    yield Tag("", "Size", f"{slice.columns} × {slice.rows} pixels")
    if slice.spacing_mm:
        yield Tag("", "Pixel size", f"{slice.spacing_mm[1]:.4g} × {slice.spacing_mm[0]:.4g} mm")
    if slice.geometry:
        yield Tag("", "Position (LPS)", ", ".join(f"{mm:.1f}" for mm in slice.geometry.origin) + " mm")


def _tags(dataset: Dataset, depth: int, frame: int) -> Iterator[Tag]:
    for tag in sorted(dataset.keys()):
        try:
            element = dataset[tag]
            name, value = element.name, _words(element)
        except Exception:  # One damaged element must not hide the others.
            yield Tag(str(tag), "Damaged element", "", depth)
            continue
        technical = element.VR in _TECHNICAL_VRS or element.keyword in _TECHNICAL
        yield Tag(
            str(tag), name, value, depth, not technical or tag.is_private or tag.group == _PATIENT_GROUP
        )
        for count, item in enumerate(element.value if element.VR == "SQ" else (), 1):
            if element.keyword != "PerFrameFunctionalGroupsSequence" or count == frame:
                yield Tag("", f"Item {count}", "", depth + 1)
                yield from _tags(item, depth + 2, frame)


def _words(element: DataElement) -> str:
    value = element.value
    if element.VR == "SQ":
        return "1 item" if len(value) == 1 else f"{len(value)} items"
    if element.is_empty:
        return ""
    if isinstance(value, bytes):
        return f"{len(value):,} bytes"
    if element.VR == "UI" and element.VM == 1 and value.name != value:
        return f"{value} ({value.name})"
    words = " \\ ".join(map(str, value[:_LONGEST_VALUE])) if element.VM > 1 else str(value)
    words = "".join(letter if letter.isprintable() else " " for letter in words[: _LONGEST_VALUE + 1])
    return words if len(words) <= _LONGEST_VALUE else words[:_LONGEST_VALUE] + "…"
