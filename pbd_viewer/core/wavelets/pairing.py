"""How two series relate: whose they are, and which slice of one goes with a slice of the other."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

from pbd_viewer.core.images.orientation import dot, nearest_slice, normal, patient_point, pixel_of
from pbd_viewer.core.images.series import Patient, Series, Slice
from pbd_viewer.core.names import plain_spelling

_PARALLEL = math.cos(math.radians(30))
_SAME_SCALE = 1.05
# What anonymisers leave in place of a name or an ID, which many patients then share.
_PLACEHOLDER = re.compile(
    r"(\W*+(anon(ym(ous|i[sz]ed)?)?|unknown|none|removed|de-?identified|patient|"
    r"no[ _-]?(id|name)|n/a|xxx++|0++))*\W*"
)


class Relation(StrEnum):
    SAME_SERIES = "Same series"
    SAME_PATIENT = "Same patient"
    DIFFERENT_PATIENTS = "Different patients"
    UNKNOWN = "Not known to be the same patient"


@dataclass(frozen=True)
class Pairing:
    """Two series that scroll together."""

    series: tuple[Series, Series]
    relation: Relation
    by_position: bool
    offset: int
    """The second's index less the first's, which is kept where positions cannot be compared."""

    @staticmethod
    def of(first: Series, second: Series, offset: int) -> Pairing:
        related = relation(first, second)
        # Two slices of one series were chosen for being different.
        by_position = related is not Relation.SAME_SERIES and share_positions(first, second)
        return Pairing((first, second), related, by_position, offset)

    def follow(self, leader: int, index: int) -> tuple[int | None, str]:
        """The slice of the other series that goes with one of series 0 or 1, and how it was chosen."""
        own, other = self.series[leader], self.series[1 - leader]
        if len(own.slices) == 1 == len(other.slices):
            return None, ""
        if self.by_position:
            found, distance = slice_beside(own.slices[index], other)
            apart = f"; these two slices lie {distance:.0f} mm apart" if distance >= 1 else ""
            return found, f"Scrolling by position{apart}."
        if 1 in (len(own.slices), len(other.slices)):
            return None, ""
        why = ", since their positions cannot be compared"
        if self.relation is Relation.SAME_SERIES:
            why = "" if self.offset else "; switch that off to choose two different slices"
        return index + (-self.offset if leader else self.offset), f"Scrolling slice for slice{why}."


def relation(first: Series, second: Series) -> Relation:
    if first.key == second.key:
        return Relation.SAME_SERIES
    pairs = list(zip(_identity(first.patient), _identity(second.patient), strict=True))
    shorter, longer = sorted(([*map(plain_spelling, name.split())] for name in pairs[1]), key=len)
    if shorter != longer and (set(shorter) < set(longer) or shorter[:2] == longer[:2]):
        pairs[1] = ("", "")  # A middle name, or its initial, neither joins nor parts them.
    else:
        pairs[1] = (" ".join(shorter), " ".join(longer))
    if any(one and other and one != other for one, other in pairs):
        return Relation.DIFFERENT_PATIENTS
    # A birth date and a sex in common prove nothing; an ID or a name must be there.
    return Relation.SAME_PATIENT if any(one and other for one, other in pairs[:2]) else Relation.UNKNOWN


def scale_caution(first: Slice, second: Slice) -> str:
    """Each picture fills its panel, so a wider field of view makes a lesion look smaller."""
    extents = [
        max(each.rows * mm[0], each.columns * mm[1]) for each in (first, second) if (mm := each.spacing_mm)
    ]
    if len(extents) < 2 or max(extents) < _SAME_SCALE * min(extents):
        return ""
    return f"Not to one scale: A spans {extents[0]:.0f} mm and B {extents[1]:.0f} mm. See the scale bars."


def share_positions(first: Series, second: Series) -> bool:
    """Whether a position means the same place in both, and both are stacks along about one direction."""
    if not first.frame_of_reference or first.frame_of_reference != second.frame_of_reference:
        return False
    if relation(first, second) is Relation.DIFFERENT_PATIENTS or "mixed" in (first.plane, second.plane):
        return False
    one, other = first.slices[0].geometry, second.slices[0].geometry
    if not one or not other or not all(each.geometry for each in (*first.slices, *second.slices)):
        return False
    return abs(dot(normal(one), normal(other))) >= _PARALLEL


def slice_beside(slice_: Slice, series: Series) -> tuple[int, float]:
    """The slice of a series that passes nearest to another slice's centre, and how near in millimetres."""
    centre = patient_point(slice_, slice_.columns / 2, slice_.rows / 2)
    index = nearest_slice(series, centre)
    found = series.slices[index]
    return index, math.dist(centre, patient_point(found, *pixel_of(found, centre)))


def _identity(patient: Patient) -> list[str]:
    fields = (patient.id, patient.name, patient.birth_date, patient.sex)
    plain = [" ".join(field.replace("^", " ").casefold().split()) for field in fields]
    return ["" if _PLACEHOLDER.fullmatch(field) else field for field in plain]
