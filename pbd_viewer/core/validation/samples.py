"""A cohort with every image read and measured once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pbd_viewer.core.errors import PbdError, UnreadableFile
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.read import read_uncached
from pbd_viewer.core.images.series import Skipped, Slice
from pbd_viewer.core.images.square import analysis_square
from pbd_viewer.core.methods.features import Array, unit_range
from pbd_viewer.core.methods.measuring import measurer
from pbd_viewer.core.methods.parallel import run_tasks
from pbd_viewer.core.progress import Progress, silent
from pbd_viewer.core.validation.cohort import Cohort
from pbd_viewer.core.validation.duplicates import fingerprint, head_box, join, near_duplicates
from pbd_viewer.core.validation.results import Case, Census

APPEARANCE = "appearance"
"""The features of the control that sees no anatomy."""
UNKNOWN_SUBJECTS = (
    "Where subjects are unknown, each study, volume or group of near-duplicate images counts as one subject. "
    "Other images of the same person can then lie on both sides of a split, which may flatter the result."
)
_FINGERPRINT = "fingerprint"
_IMAGES_A_TASK = 32


@dataclass(frozen=True, eq=False)
class Samples:
    """Each array has one row for each case."""

    name: str
    cases: tuple[Case, ...]
    y: Array
    """True for pathological."""
    groups: Array
    """One number for each subject, and one for all the subjects that near-duplicates join."""
    in_test: Array
    """True for the cases of a separate test cohort."""
    features: dict[str, Array]
    census: Census


def measure_cohort(
    cohort: Cohort, features: Iterable[str] = (), *, test: Cohort | None = None, progress: Progress = silent
) -> Samples:
    """Read every image for the named feature sets. One that cannot be read is left out and reported."""
    names, cohorts = tuple(dict.fromkeys(features)), [cohort, test] if test else [cohort]
    listed = [case for each in cohorts for case in each.cases]
    batches = [listed[start : start + _IMAGES_A_TASK] for start in range(0, len(listed), _IMAGES_A_TASK)]
    done = run_tasks(
        [partial(_measure, [case.slice for case in batch], names) for batch in batches], progress
    )
    results = [result for batch in done for result in batch]
    kept = np.flatnonzero([isinstance(result, dict) for result in results])
    skipped = (
        *(s for each in cohorts for s in each.skipped),
        *dict.fromkeys(r for r in results if isinstance(r, Skipped)),
    )
    cases = tuple(listed[index] for index in kept)
    y, in_test = np.array([case.pathological for case in cases], bool), kept >= len(cohort.cases)
    cause = (
        f"; {len(skipped)} were not read, such as {skipped[0].path}: {skipped[0].reason}" if skipped else ""
    )
    for label, members in (("healthy", ~y), ("pathological", y)):
        if not (members & ~in_test).any():
            raise PbdError(
                f"{cohort.source}: the cohort has no {label} images, and needs both classes{cause}"
            )
    if test and not in_test.any():
        raise PbdError(f"{test.source}: the test cohort has no readable images{cause}")
    rows = [result for result in results if isinstance(result, dict)]
    measured = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    groups, notes = _group(cases, y, measured.pop(_FINGERPRINT))
    counts = [(int(each.sum()), len(np.unique(groups[each]))) for each in (~y & ~in_test, y & ~in_test)]
    census = Census(
        *counts[0],
        *counts[1],
        subjects=len(np.unique(groups[~in_test])),
        sites=tuple(sorted({case.site for case in cohort.cases} - {""})),
        notes=(*dict.fromkeys(note for each in cohorts for note in each.notes), *notes),
        skipped=skipped,
    )
    return Samples(cohort.name, cases, y, groups, in_test, measured, census)


def appearance(image: Image, unit: Array) -> Array:
    """Size, outline and brightness: what tells one source from another with no look at the brain."""
    head, box = head_box(unit)
    values = image.values
    brightness = [unit.mean(), unit[head].mean() if head.any() else 0, values.mean(), values.max()]
    return np.array([*values.shape, *box, box[1] - box[0], box[3] - box[2], head.mean(), *brightness], float)


def _measure(slices: Sequence[Slice], names: Sequence[str]) -> list[dict[str, Array] | Skipped]:
    results: list[dict[str, Array] | Skipped] = []
    for each in slices:
        try:
            image = read_uncached(each)
        except UnreadableFile as error:
            results.append(Skipped(error.path, error.reason, failed=True))
            continue
        unit = unit_range(analysis_square(image))
        own = {APPEARANCE: appearance(image, unit), _FINGERPRINT: fingerprint(unit)}
        results.append(own | {name: measurer(name)(image) for name in names})
    return results


def _group(cases: Sequence[Case], y: Array, fingerprints: Array) -> tuple[Array, list[str]]:
    first: dict[str, int] = {}
    owner = np.array(
        [first.setdefault(case.subject, i) if case.subject else i for i, case in enumerate(cases)]
    )
    alike = near_duplicates(fingerprints)
    groups = join(len(cases), np.concatenate([alike, np.column_stack([np.arange(len(cases)), owner])]))
    notes = []
    if not all(case.subject and case.subject_known for case in cases):
        notes.append(UNKNOWN_SUBJECTS)
    across = alike[owner[alike[:, 0]] != owner[alike[:, 1]]]
    if len(across):
        notes.append(
            f"{len(np.unique(across)):,} images are near-duplicates of others; they are kept together, with "
            f"their subjects, which leaves {groups.max() + 1:,} groups out of {len(np.unique(owner)):,}."
        )
    if contradicting := int((y[across[:, 0]] != y[across[:, 1]]).sum()):
        notes.append(f"In {contradicting:,} pairs of near-duplicates, the two have opposite labels.")
    return groups, notes
