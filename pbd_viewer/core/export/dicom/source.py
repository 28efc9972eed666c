"""What every object takes from the source series, and the marks that all of them carry."""

import copy
from dataclasses import dataclass
from typing import Any

import highdicom as hd
from pydicom import DataElement, Dataset
from pydicom.sr.codedict import codes
from pydicom.uid import MRImageStorage

from pbd_viewer import DISCLAIMER, __version__
from pbd_viewer.core.detection.headers import OWN_DESCRIPTION
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.series import Series
from pbd_viewer.core.images.tags import read_dataset, stated_mm, stated_number
from pbd_viewer.core.models.card import Card

PRODUCT = "PBD Viewer"
RESEARCH = f"RESEARCH OUTPUT. {DISCLAIMER}"
_UTF_8 = "ISO_IR 192"
_OLD_SEPARATORS = {"DA": ".", "TM": ":"}
_NEEDED = ("StudyInstanceUID", "SeriesInstanceUID", "SOPInstanceUID", "SOPClassUID")
_PATIENT_AND_STUDY = (
    *("PatientID", "PatientName", "PatientBirthDate", "PatientSex"),
    *("AccessionNumber", "StudyID", "StudyDate", "StudyTime"),
)


@dataclass(frozen=True)
class Reference:
    """How DICOM names one source slice."""

    sop_class: str
    sop_instance: str
    frame: int | None
    """None in a single-frame object, where a frame number is an error."""

    def write_into(self, item: Dataset, *, with_frame: bool = True) -> Dataset:
        item.ReferencedSOPClassUID = self.sop_class
        item.ReferencedSOPInstanceUID = self.sop_instance
        if self.frame and with_frame:
            item.ReferencedFrameNumber = self.frame
        return item


@dataclass(frozen=True)
class Source:
    header: Dataset
    """Of the first slice."""
    references: tuple[Reference, ...]
    """One for each slice."""

    @property
    def thickness_mm(self) -> float | None:
        return stated_mm(self.header, "SliceThickness")

    @property
    def files(self) -> list[Dataset]:
        """An item that refers to each file, whatever its frames."""
        unique = {reference.sop_instance: reference for reference in self.references}
        return [reference.write_into(Dataset(), with_frame=False) for reference in unique.values()]

    def stand_in(self, uid: str) -> Dataset:
        """The least that highdicom takes as a source image.

        It refuses real headers that lack or misspell an attribute, as anonymised ones do. So objects are
        built on these, and `finish` then copies the patient and the study as they are.
        """
        image = Dataset()
        for keyword in _PATIENT_AND_STUDY:
            setattr(image, keyword, None)
        image.SpecificCharacterSet = _UTF_8
        image.StudyInstanceUID = self.header.StudyInstanceUID
        image.SeriesInstanceUID = self.header.SeriesInstanceUID
        image.SOPClassUID = MRImageStorage
        image.SOPInstanceUID = uid
        image.Modality = self.header.get("Modality") or "MR"
        return image

    def finish(self, made: hd.SOPClass) -> Dataset:
        """File the object under the source's patient and study, marked as research output."""
        header = copy.deepcopy(self.header)
        # highdicom looks the patient's and the study's attributes up by class, and knows no retired one.
        header.SOPClassUID = MRImageStorage
        made.copy_patient_and_study_information(header)
        made.SpecificCharacterSet = _UTF_8
        made.walk(_modernise)
        made.ContentQualification = "RESEARCH"
        return made


def _modernise(dataset: Dataset, element: DataElement) -> None:
    """Respell what was copied from the source, without changing what it says."""
    if element.VR == "PN" and element.VM:
        # A name remembers the bytes of its old character set, and would be written as those.
        element.value = list(map(str, element.value)) if element.VM > 1 else str(element.value)
    elif element.VR in _OLD_SEPARATORS and isinstance(element.value, str):
        element.value = element.value.replace(_OLD_SEPARATORS[element.VR], "")


def read_source(series: Series) -> Source:
    first = series.slices[0]
    if series.format != "dicom":
        raise PbdError(f"{first.path}: DICOM objects need a DICOM source, whose study they join")
    files: dict[str, tuple[str, str, bool]] = {}
    for one in series.slices:
        if one.path not in files:
            header = read_dataset(one)
            if missing := [keyword for keyword in _NEEDED if not header.get(keyword)]:
                raise PbdError(f"{one.path}: it has no {missing[0]}, so no DICOM object can refer to it")
            if several := [keyword for keyword in _NEEDED if header[keyword].VM > 1]:
                raise PbdError(
                    f"{one.path}: it has more than one {several[0]}, so no DICOM object can refer to it"
                )
            many = (stated_number(header, "NumberOfFrames") or 1) > 1
            files[one.path] = (header.SOPClassUID, header.SOPInstanceUID, many)
    references = tuple(
        Reference(*files[one.path][:2], one.frame if files[one.path][2] else None) for one in series.slices
    )
    return Source(read_dataset(first), references)


def new_series(series_number: int, what: str) -> dict[str, Any]:
    """The arguments that highdicom's constructors share."""
    return {
        "series_instance_uid": hd.UID(),
        "series_number": series_number,
        "series_description": OWN_DESCRIPTION.format(what),
        "sop_instance_uid": hd.UID(),
        "instance_number": 1,
        "manufacturer": PRODUCT,
        "manufacturer_model_name": PRODUCT,
        "software_versions": __version__,
        "device_serial_number": "0",
    }


def algorithm(card: Card) -> hd.AlgorithmIdentificationSequence:
    return hd.AlgorithmIdentificationSequence(
        name=card.name[:64].replace("\\", "/"), family=codes.DCM.ArtificialIntelligence, version=__version__
    )
