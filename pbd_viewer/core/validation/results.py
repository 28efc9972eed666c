"""What validation takes and gives. Light to import, since the window holds these."""

from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from pbd_viewer.core.images.series import Skipped, Slice
from pbd_viewer.core.methods.choices import Choices
from pbd_viewer.core.models.card import Measure

Split = Literal["subject", "slice", "site", "test"]

RESULTS = "results.json"
METRICS = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "auroc": "AUROC",
}
Metrics = dict[str, Measure]
"""By the keys of `METRICS`. One that is undefined, such as specificity with no healthy image, is absent."""


@dataclass(frozen=True, slots=True)
class Case:
    slice: Slice
    pathological: bool
    subject: str = ""
    """Empty where unknown. It may identify a patient, so it is never shown or stored."""
    site: str = ""
    subject_known: bool = True
    """False where `subject` stands only for the study or the volume."""


@dataclass(frozen=True)
class Census:
    """What was found in a cohort. Subjects that near-duplicates join count as one."""

    healthy_images: int
    healthy_subjects: int
    pathological_images: int
    pathological_subjects: int
    subjects: int
    sites: tuple[str, ...]
    notes: tuple[str, ...]
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True)
class Plan:
    split: Split = "subject"
    """A separate test cohort makes it "test"."""
    folds: int = 5
    repeats: int | None = None
    """By default the paper's number for folds by slice, and otherwise one."""
    tune: bool = True
    """False keeps each method's fixed settings."""
    seed: int = 0


@dataclass(frozen=True)
class Control:
    name: str
    title: str
    metrics: Metrics
    beaten: bool
    """The whole interval of the method's balanced accuracy lies above this control's figure."""


@dataclass(frozen=True)
class WrongCase:
    slice: Slice
    pathological: bool
    score: float
    """The mean over the repeats."""


@dataclass(frozen=True, eq=False)
class Validation:
    method: str
    title: str
    split: Split
    folds: int
    repeats: int
    images: int
    subjects: int
    """Both count what was tested."""
    metrics: Metrics
    controls: tuple[Control, ...]
    conclusion: str
    """In words, whether the method beats its controls."""
    notes: tuple[str, ...]
    census: Census
    truth: NDArray[Any]
    scores: NDArray[Any]
    """With `truth`, one entry for each held-out image of each repeat."""
    wrong: tuple[WrongCase, ...]
    """The surest mistakes first."""
    choices: tuple[Choices, ...]
    """Of each training fold."""
    accuracy_by_q: tuple[tuple[float, float, float], ...] = ()
    """q, accuracy and balanced accuracy, on the same folds with the other settings fixed."""


@dataclass(frozen=True)
class Palette:
    background: str
    ink: str
    muted: str
    accent: str


@dataclass(frozen=True)
class Plot:
    method: str
    """Empty for the plot of all methods."""
    name: str
    title: str
    content: bytes
