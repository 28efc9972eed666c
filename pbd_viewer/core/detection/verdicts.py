"""What a model says of a slice and of a series."""

from dataclasses import dataclass
from enum import StrEnum

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in the displayed image's pixels."""
Outline = tuple[tuple[float, float], ...]
"""A closed polygon of (x, y) in the displayed image; the top left pixel spans 0 to 1."""


class Verdict(StrEnum):
    PATHOLOGICAL = "pathological"
    NO_FINDING = "no-finding"
    NOT_ASSESSED = "not-assessed"

    @property
    def words(self) -> str:
        return self.value.replace("-", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Finding:
    """One outlined lesion."""

    box: Box
    outlines: tuple[Outline, ...]
    side: str
    """In words: "patient's left", or "image left" where the image has no geometry."""
    size: str
    """In words: "23 × 18 mm", or in pixels where the spacing is unknown."""


@dataclass(frozen=True, slots=True)
class SliceVerdict:
    verdict: Verdict
    score: float | None
    """From 0 to 1; None when not assessed."""
    reason: str
    findings: tuple[Finding, ...] = ()
    """Largest first."""
    unreadable: bool = False
    """Not assessed because its file gave no pixels; the reason is the cause."""
    height: float | None = None
    """Where the pixels suggest that the slice lies: 0 below the cerebellum, 1 at the top of the brain."""
    fluid: float | None = None
    """The share of the cranial cavity that is fluid, on the T2 slices where atrophy is judged."""
    atrophy: bool = False
    """The sulci and ventricles are wide enough to flag the slice, whatever its score."""


@dataclass(frozen=True, slots=True)
class SeriesVerdict:
    verdict: Verdict | None
    """None while slices are still to be scored."""
    score: float | None
    reason: str
    worst_slice: int | None = None
    """The index of the most suspicious slice."""
    notes: tuple[str, ...] = ()
    """Sentences that stand beside the verdict: atrophy, partial coverage, missing slices."""
    largest_slice: int | None = None
    """The index of the slice whose lesion the reason describes."""
