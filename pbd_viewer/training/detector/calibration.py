"""Turns the maps' peaks into scores, on patients that neither train the networks nor test them."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from pbd_viewer.core.detection.evidence import Calibration, peaks
from pbd_viewer.core.detection.lesion_model import mirrored_maps
from pbd_viewer.core.detection.network import Network
from pbd_viewer.core.detection.view import view_of
from pbd_viewer.training.detector.labelled import atlas_lesions
from pbd_viewer.training.detector.sets import LATE_HOSPITAL, Row

MISS_COST = 1.5
"""Against a false alarm's 1."""
THRESHOLD = round(1 / (1 + MISS_COST), 2)
_PLAQUE_ODDS, _PLAQUE_ODDS_ON_T2 = 1 / 30, 1 / 7
"""Healthy adults have small bright spots too, so a plaque starts from longer odds than a mass. The healthy
T2 slices of the calibration hold such spots already; its FLAIR slices hardly do."""


def calibrate(twin: Network, final: Network, rows: Sequence[Row]) -> list[Calibration]:
    """For each of the two. The late hospital shows how a new scanner looks, so it is seen through the twin.

    The atlas is the only source of T2, both healthy and diseased, that the networks have not seen.
    """
    healthy = [row for row in rows if (row.site, row.label) == ("atlas", "healthy")]
    flair = [
        row for row in rows if (row.site, row.role, row.sequence) == (LATE_HOSPITAL, "training", "FLAIR")
    ]
    # The only plaques held out for this are on T2, so they stand in for those on FLAIR.
    sclerosis = [row for row in rows if (row.role, row.folder) == ("calibration", "ms-t2")]
    mass = _platt(twin, 0, healthy + flair, 1)
    plaque = _platt(twin, 1, sclerosis + [row for row in flair if not row.mask], _PLAQUE_ODDS)
    return [
        Calibration(
            mass,
            plaque,
            plaque_on_t2=_platt(each, 1, sclerosis + healthy, _PLAQUE_ODDS_ON_T2),
            mass_on_t2=_platt(each, 0, atlas_lesions(rows) + healthy, 1),
        )
        for each in (twin, final)
    ]


def _platt(lesions: Network, channel: int, rows: Sequence[Row], odds: float) -> tuple[float, float]:
    heads = {row: view.head for row in rows if (view := view_of(row.image()))}
    maps = ((lesions.run(head[None])[0][0] + mirrored_maps(lesions, head)) / 2 for head in heads.values())
    fitted = LogisticRegression(alpha=10, class_weight="balanced")
    fitted.fit([[peaks(each)[channel]] for each in maps], [row.label == "pathological" for row in heads])
    return round(float(fitted.coef_[0, 0]), 3), round(float(fitted.intercept_[0] + np.log(odds)), 3)
