"""The report and the DICOM objects for the window, made in another process.

Loading matplotlib and highdicom holds the interpreter for up to a tenth of a second at a stretch, and their
memory would stay with the window for good.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.apart import Phases, run_apart
from pbd_viewer.core.detection.verdicts import SeriesVerdict
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.export.report.options import ReportOptions
from pbd_viewer.core.images.series import Series
from pbd_viewer.core.library import list_models, load_model
from pbd_viewer.core.progress import silent
from pbd_viewer.core.records.reviewing import readable_review
from pbd_viewer.core.records.reviews import Review
from pbd_viewer.core.records.scoring import ScoredSeries, check_unchanged, score_series

type Errand[T] = Callable[[ScoredSeries, Review | None], T]


def send[T](errand: Errand[T], scored: ScoredSeries) -> tuple[T, str]:
    """Run one of the functions below on a series and its review. Returns its answer, and a remark if any."""
    check_unchanged(scored)
    reference = next((entry.reference for entry in list_models() if entry.card == scored.card), None)
    if reference is None:
        raise PbdError(f"The model {scored.card.title} has been removed or changed; choose a model again.")
    review, remark = readable_review(scored)
    arrive = partial(_arrive, errand, reference, scored.source, scored.verdict, review)
    return run_apart(arrive, silent, lambda caption: None), remark


def _arrive[T](
    errand: Errand[T],
    reference: str,
    series: Series,
    verdict: SeriesVerdict,
    review: Review | None,
    phases: Phases,
) -> T:
    # A network cannot be sent to another process, but its verdicts on the slices are in the cache.
    return errand(replace(score_series(load_model(reference), series), verdict=verdict), review)


def report(
    path: Path, overwrite: bool, options: ReportOptions, scored: ScoredSeries, review: Review | None
) -> str:
    from pbd_viewer.core.export.report.document import write_report

    write_report(scored, path, review=review, options=options, overwrite=overwrite)
    return f"Saved {path.name}."


def pictures(options: ReportOptions, scored: ScoredSeries, review: Review | None) -> list[NDArray[np.uint8]]:
    from pbd_viewer.core.export.report.document import report_pictures

    return report_pictures(scored, review=review, options=options)


def dicom(folder: Path, overwrite: bool, scored: ScoredSeries, review: Review | None) -> str:
    from pbd_viewer.core.export.dicom.objects import write_dicom_objects

    written = write_dicom_objects(scored, folder, review=review, overwrite=overwrite)
    return f"Saved {', '.join(path.name for path in written.paths)}. {written.remark}"
