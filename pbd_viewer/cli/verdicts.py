"""What the commands that give verdicts share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbd_viewer.cli import console
from pbd_viewer.core.errors import PbdError, WrongUsage

if TYPE_CHECKING:
    from pbd_viewer.core.detection.model import Model
    from pbd_viewer.core.images.series import Listing, Series, Skipped
    from pbd_viewer.core.records.reviews import Review
    from pbd_viewer.core.records.scoring import ScoredSeries

model_option = click.option(
    "--model", "model_name", metavar="NAME_OR_FILE", help="A model of `pbd methods`, or a model file."
)
series_option = click.option(
    "--series",
    metavar="NUMBER_OR_UID",
    help="Which series, counted as `pbd inspect` lists them; the most suspicious by default.",
)


def chosen_model(name: str | None) -> Model:
    from pbd_viewer.core.library import load_model

    try:
        return load_model() if name is None else load_model(name)
    except PbdError as error:
        raise WrongUsage(str(error)) from error


def input_files(listing: Listing, model_name: str | None) -> set[str]:
    return listing.files() | set(filter(None, [model_name]))


def one_verdict(
    path: str,
    model_name: str | None,
    which: str | None,
    outputs: Sequence[Path],
    *,
    stack: bool,
    overwrite: bool,
) -> tuple[ScoredSeries, list[Skipped]]:
    """The series that a command is to export, once its outputs have passed their checks."""
    from pbd_viewer.core.atomic import check_targets
    from pbd_viewer.core.detection.study import Studies
    from pbd_viewer.core.images.inventory import is_listed
    from pbd_viewer.core.records.scoring import score_all
    from pbd_viewer.core.records.worklist import entry_of, suspicion

    model = chosen_model(model_name)
    listing = console.read_headers([path], stack)
    check_targets(outputs, input_files(listing, model_name), overwrite=overwrite)
    candidates = listing.series if which is None or not listing.series else [_named(listing, which)]
    skipped = list(listing.skipped)
    studies = Studies(skipped)
    for series in listing.series:
        studies.add(series)
    best, number, count = None, 0, 0
    with console.progress_bar("Classifying", "slice") as progress:
        for scored in score_all(model, candidates, progress):
            skipped += scored.unreadable
            studies.add(scored.source, scored.verdict, scored.fingerprint)
            count += scored.readable or is_listed(scored.source)
            if scored.readable and (best is None or suspicion(entry_of(scored)) > suspicion(entry_of(best))):
                best, number = scored, count
    if best is None:
        console.report_skipped(skipped)
        raise PbdError(f"{path}: no image was found there")
    if count > 1:
        console.say(
            f"Of {count} series, this is about the most suspicious alone: number {number}, "
            f"{series_label(best.source)}. --series chooses another.",
            err=True,
        )
    return best.among(studies.verdicts(best.source)), skipped


def series_label(series: Series) -> str:
    from pbd_viewer.core.export.identity import without_patient
    from pbd_viewer.core.records.worklist import location_of

    described = series.format == "dicom" and series.description
    return location_of(series) + (f" ({without_patient(series.description, series)})" if described else "")


def stored_review(scored: ScoredSeries) -> Review | None:
    from pbd_viewer.core.records.reviewing import readable_review

    review, remark = readable_review(scored)
    if remark:
        console.say(remark, err=True)
    return review


def _named(listing: Listing, which: str) -> Series:
    from pbd_viewer.core.images.inventory import is_listed

    if which.isdecimal():
        for number, series in enumerate(filter(is_listed, listing.series), 1):
            if number == int(which):
                return series
    found = [series for series in listing.series if series.uid == which]
    if len(found) != 1:
        problem = f"there is no series {which}" if not found else f"{len(found)} series have the UID {which}"
        count = sum(map(is_listed, listing.series))
        raise WrongUsage(f"{problem}; give a number from 1 to {count}, as `pbd inspect` counts them")
    return found[0]
