"""What the listing keeps of each DICOM frame: enough to put it in its stack, and little more."""

import os
import zlib
from functools import lru_cache
from typing import NamedTuple

from pbd_viewer.core.images.dicom.elements import Elements
from pbd_viewer.core.images.dicom.header import Header, geometry_of, spacing_of
from pbd_viewer.core.images.dicom.values import code, codes, number, text
from pbd_viewer.core.images.orientation import upright
from pbd_viewer.core.images.series import Acquisition, Patient, Series, Slice, Source, Study

_PATIENT = ("PatientName", "PatientID", "PatientBirthDate", "PatientSex")
_IDENTITY = (*_PATIENT, "StudyInstanceUID", "SeriesInstanceUID", "Modality")
_DESCRIBING = (
    *_IDENTITY,
    *("SpecificCharacterSet", "PatientAge", "StudyDate"),
    *("StudyDescription", "SeriesDescription", "SeriesNumber", "FrameOfReferenceUID", "BurnedInAnnotation"),
    *("BodyPartExamined", "ImageType", "FrameType", "ProtocolName", "SequenceName", "PulseSequenceName"),
    *("ScanningSequence", "AcquisitionContrast", "EchoTime", "RepetitionTime"),
)


class Frame(NamedTuple):
    slice: Slice
    template: Series
    """The series as this frame's header describes it, without slices. Frames share it."""
    serial: int
    """The file's place in the scan."""
    instance: bytes
    number: float | None
    echo: float | None
    inversion_ms: float | None
    time_point: tuple[bytes | None, ...]
    colour: bool
    multi_frame: bool

    @property
    def key(self) -> str:
        return f"{self.slice.source.key}#{self.slice.frame}#{self.slice.owner}"


def series_identity(source: Source, elements: Elements) -> tuple[object, ...]:
    """Equal for the files of one series. The UID alone will not do: anonymisers repeat it or remove it."""
    identity = *_names(elements), number(elements.get("SeriesNumber"))
    if identity[_IDENTITY.index("SeriesInstanceUID")]:
        return identity
    return *identity, os.path.dirname(source.path), elements.get("SeriesDescription")


def owner_of(elements: Elements) -> int:
    return zlib.crc32(b"\0".join(_names(elements)))


def _names(elements: Elements) -> list[bytes]:
    return [elements.get(keyword, b"").strip(b"\0 ") for keyword in _IDENTITY]


def series_named(elements: Elements) -> Series:
    """The series of a file whose frames cannot be listed."""
    return _template(tuple(map(elements.get, _DESCRIBING)), None, None)


def list_frames(source: Source, header: Header, serial: int) -> list[Frame]:
    frames, owner = [], owner_of(header.elements)
    for frame in range(1, header.frames + 1):
        elements = header.of_frame(frame)
        get = elements.get
        instance = number(get("InstanceNumber"))
        stored = Slice(
            source.path,
            frame,
            header.rows,
            header.columns,
            spacing_of(elements),
            geometry_of(elements),
            archive=source.archive,
            member=source.member,
            number=frame if header.frames > 1 else None if instance is None else int(instance),
            owner=owner,
        )
        template = _template(
            tuple(map(get, _DESCRIBING)),
            header.double(get("EffectiveEchoTime")),
            header.double(get("DiffusionBValue")),
        )
        frames.append(
            Frame(
                upright(stored),
                template,
                serial,
                get("SOPInstanceUID", b""),
                instance,
                number(get("EchoNumbers")),
                number(get("InversionTime")),
                (get("TemporalPositionIdentifier") or get("TemporalPositionIndex"), get("AcquisitionNumber")),
                header.samples > 1,
                header.frames > 1,
            )
        )
    return frames


@lru_cache(maxsize=256)
def _template(raw: tuple[bytes | None, ...], echo_ms: float | None, b_value: float | None) -> Series:
    elements: Elements = dict(zip(_DESCRIBING, raw, strict=True))

    def words(keyword: str) -> str:
        return text(elements[keyword], elements["SpecificCharacterSet"])

    series_number = number(elements["SeriesNumber"])
    return Series(
        key="",
        uid=words("SeriesInstanceUID"),
        format="dicom",
        modality=code(elements["Modality"]).upper(),
        plane="none",
        description=words("SeriesDescription") or words("ProtocolName"),
        slices=(),
        patient=Patient(*map(words, (*_PATIENT, "PatientAge"))),
        study=Study(*map(words, ("StudyInstanceUID", "StudyDate", "StudyDescription"))),
        acquisition=Acquisition(
            body_part=words("BodyPartExamined"),
            image_type=codes(elements["FrameType"] or elements["ImageType"]),
            protocol=words("ProtocolName"),
            sequence_name=words("SequenceName") or words("PulseSequenceName"),
            scanning_sequence=codes(elements["ScanningSequence"]),
            contrast=words("AcquisitionContrast"),
            b_value=b_value,
            echo_time_ms=echo_ms or number(elements["EchoTime"]),
            repetition_time_ms=number(elements["RepetitionTime"]),
        ),
        frame_of_reference=words("FrameOfReferenceUID"),
        burned_in_text=words("BurnedInAnnotation").upper() == "YES",
        number=None if series_number is None else int(series_number),
    )
