"""What a scan of the headers finds. Pixels are read later, slice by slice."""

import os
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Vector = tuple[float, float, float]
Spacing = tuple[float, float]
"""Millimetres between rows, then between columns."""
Plane = Literal["axial", "coronal", "sagittal", "mixed", "none"]


@dataclass(frozen=True, slots=True)
class Geometry:
    """Where the displayed image lies in the patient, in DICOM's LPS millimetres."""

    origin: Vector
    """The centre of the top left pixel."""
    right: Vector
    """The unit direction towards the screen's right."""
    down: Vector


class Turn(NamedTuple):
    """One of the eight ways to lay a picture down. The flips follow the transposition."""

    transpose: bool = False
    flip_vertical: bool = False
    flip_horizontal: bool = False


UNTURNED = Turn()


class Source(NamedTuple):
    """A file, on its own or inside an archive."""

    path: str
    """For a member of an archive, the archive's path followed by the member's name."""
    archive: str = ""
    member: int = 0
    """The member's place in the archive's directory, where names can repeat."""

    @property
    def key(self) -> str:
        """Tells this file from every other, whatever the working directory."""
        return os.path.abspath(self.path) + (f":{self.member}" if self.archive else "")

    def absolute(self) -> Source:
        """The same file, for a process that has another working directory."""
        if os.path.isabs(self.path):
            return self
        here = os.getcwd()
        return Source(
            os.path.join(here, self.path), self.archive and os.path.join(here, self.archive), self.member
        )


@dataclass(frozen=True, slots=True)
class Stack:
    """The parallel slices that a reformat cuts through."""

    digest: str
    """Stands for the slices, so that comparing and hashing do not visit them all."""
    slices: tuple[Slice, ...] = field(compare=False, repr=False)
    steps: tuple[float, ...] = field(compare=False, repr=False)
    """Where each line of a cut lies among the slices, as a fractional index."""


class Cut(NamedTuple):
    """A plane through a stack: the same row, or the same column, of every slice."""

    stack: Stack
    axis: int
    """0 for a row, 1 for a column."""
    line: int


@dataclass(frozen=True, slots=True)
class Slice:
    """One frame of one file. Size, spacing and geometry are those of the displayed image."""

    path: str
    frame: int
    """Counts from 1."""
    rows: int
    columns: int
    spacing_mm: Spacing | None = None
    geometry: Geometry | None = None
    turn: Turn = UNTURNED
    """From the file's pixel order to the standard view."""
    archive: str = ""
    member: int = 0
    volume: int = 0
    """Which volume of a 4D file, counted from 0."""
    user_turn: Turn = UNTURNED
    """How the user has rotated or flipped the picture after that."""
    cut: Cut | None = None
    """Set on a reformatted slice, which no file holds; `path` is then the first file of its stack."""
    number: int | None = field(default=None, compare=False)
    """What an archive calls it: its DICOM Instance Number, or its frame if the file has several."""
    owner: int | None = None
    """A checksum of its DICOM patient and series, so that another's file at its path is not taken for it."""

    @property
    def source(self) -> Source:
        return Source(self.path, self.archive, self.member)

    @property
    def file(self) -> str:
        """What holds it on disk: its archive, or its own file."""
        return self.archive or self.path


@dataclass(frozen=True, slots=True)
class Patient:
    name: str = ""
    id: str = ""
    birth_date: str = ""
    sex: str = ""
    age: str = ""


@dataclass(frozen=True, slots=True)
class Study:
    uid: str = ""
    date: str = ""
    description: str = ""


@dataclass(frozen=True, slots=True)
class Acquisition:
    """What the header says of how the images were made. The scope check reads it."""

    body_part: str = ""
    image_type: tuple[str, ...] = ()
    protocol: str = ""
    sequence_name: str = ""
    scanning_sequence: tuple[str, ...] = ()
    contrast: str = ""
    """The Acquisition Contrast of enhanced MR, such as T2 or DIFFUSION."""
    b_value: float | None = None
    echo_time_ms: float | None = None
    repetition_time_ms: float | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """Slices that belong together, in spatial order where they have one."""

    key: str
    """Unique among all series, unlike `uid`, which anonymised exports repeat."""
    uid: str
    format: Literal["dicom", "nifti", "picture"]
    modality: str
    plane: Plane
    description: str
    slices: tuple[Slice, ...]
    patient: Patient = Patient()
    study: Study = Study()
    acquisition: Acquisition = Acquisition()
    frame_of_reference: str = ""
    step_mm: float | None = None
    """The usual distance between slices, measured from their positions."""
    gaps: tuple[str, ...] = ()
    """Sentences on the slices that are, or may be, missing."""
    doubts: tuple[str, ...] = ()
    """Sentences on what its header leaves uncertain."""
    burned_in_text: bool = False
    number: int | None = None
    """The scanner's series number."""
    complete: bool = True
    """False while a scan may still add slices."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader should know beside the verdict."""
        return *self.doubts, *self.gaps

    @property
    def study_key(self) -> tuple[tuple[str, ...], str] | None:
        """The patient and the study, whose UID anonymised exports repeat. Only DICOM has studies."""
        patient = self.patient
        return (
            ((patient.id, patient.name, patient.birth_date), self.study.uid)
            if self.format == "dicom"
            else None
        )

    def files(self) -> set[str]:
        return {each.file for each in self.slices}


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str
    failed: bool
    """The file claims to be an image and cannot be read, as opposed to being something else."""
    series: Series | None = field(default=None, compare=False, repr=False)
    """What its DICOM header describes, if that much can be read. It has no slices."""


@dataclass(frozen=True, slots=True)
class Listing:
    series: tuple[Series, ...]
    skipped: tuple[Skipped, ...]

    def files(self) -> set[str]:
        """Every file that holds an image or claims to."""
        broken = {each.path for each in self.skipped if each.failed}
        return broken.union(*(each.files() for each in self.series))

    def study_of(self, series: Series) -> Listing:
        """The part that belongs to its study."""
        study = series.study_key
        return Listing(
            tuple(each for each in self.series if study and each.study_key == study),
            tuple(each for each in self.skipped if each.series and each.series.study_key == study),
        )
