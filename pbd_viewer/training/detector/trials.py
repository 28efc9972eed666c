"""Runs a model over held-out slices just as the product would, and measures what it says."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from pbd_viewer.core.detection.assess import assess_image
from pbd_viewer.core.detection.masks import mask_of
from pbd_viewer.core.detection.model import Model
from pbd_viewer.core.detection.series import assess_series
from pbd_viewer.core.detection.verdicts import SliceVerdict, Verdict
from pbd_viewer.core.images.series import Series, Slice
from pbd_viewer.core.models.card import Measure
from pbd_viewer.core.validation.metrics import measure_scores
from pbd_viewer.training.detector.sets import Row


def share(name: str, hits: Sequence[bool]) -> Measure:
    """With Wilson's 95 % interval, which takes the cases to be independent."""
    interval = stats.binomtest(int(sum(hits)), len(hits)).proportion_ci(method="wilson")
    return Measure(name, float(np.mean(hits)), (float(interval.low), float(interval.high)))


@dataclass(frozen=True)
class Trial:
    model: Model
    verdicts: dict[Row, SliceVerdict]

    @classmethod
    def run(cls, model: Model, rows: Sequence[Row]) -> Trial:
        return cls(model, {row: assess_image(model, row.image()) for row in rows})

    @property
    def basis(self) -> str:
        return f"{len(self.verdicts)} slices of {len(self._by_subject())} people"

    def by_slice(self, *keys: str) -> tuple[Measure, ...]:
        """A declined slice scores 0, so a declined lesion is a miss. Intervals are by subject."""
        threshold = self.model.card.threshold
        diseased = np.array([row.label == "pathological" for row in self.verdicts])
        scores = np.array([max(v.score or 0, threshold * v.atrophy) for v in self.verdicts.values()])
        metrics = measure_scores(
            diseased, scores, np.array([row.subject for row in self.verdicts]), threshold
        )
        return tuple(metrics[key] for key in keys)

    def flagged_subjects(self) -> list[bool]:
        """Each subject's slices, taken as one series."""
        flagged = []
        for subject, rows in self._by_subject().items():
            slices = tuple(Slice(str(row.path), 1, 0, 0) for row in rows)
            series = Series(subject, subject, "picture", "", "none", "", slices)
            verdict = assess_series(self.model, series, [self.verdicts[row] for row in rows]).verdict
            flagged.append(verdict is Verdict.PATHOLOGICAL)
        return flagged

    def dice(self) -> Measure:
        """The mean over patients of the overlap in all their slices, with Student's 95 % interval."""
        values = []
        for rows in self._by_subject().values():
            both = either = 0
            for row in rows:
                truth = row.lesion()
                found = mask_of(self.verdicts[row], *truth.shape)
                both, either = both + int((truth & found).sum()), either + int(truth.sum() + found.sum())
            values.append(2 * both / either)
        low, high = stats.ttest_1samp(values, 0).confidence_interval()
        return Measure("Dice by patient", float(np.mean(values)), (max(float(low), 0), min(float(high), 1)))

    def _by_subject(self) -> dict[str, list[Row]]:
        subjects = defaultdict(list)
        for row in sorted(self.verdicts, key=lambda row: (row.number or 0, row.path)):
            subjects[row.subject].append(row)
        return subjects
