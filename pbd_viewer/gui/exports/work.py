"""What each export does on the worker's thread, imports included. Each returns what to tell the user."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pbd_viewer.core.images.series import Listing

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

    from pbd_viewer.core.export.report.options import ReportOptions
    from pbd_viewer.core.records.scoring import ScoredSeries


def save_report(scored: ScoredSeries, path: Path, overwrite: bool, options: ReportOptions) -> str:
    from pbd_viewer.core.export import errands

    return " ".join(errands.send(partial(errands.report, path, overwrite, options), scored))


def print_report(scored: ScoredSeries, printer: QPrinter, options: ReportOptions) -> str:
    from pbd_viewer.core.export import errands
    from pbd_viewer.gui.exports.printing import print_pages

    # The dialog has asked about replacing the file, and our own PDF keeps its text selectable.
    if printer.outputFileName():
        return save_report(scored, Path(printer.outputFileName()), True, options)
    pages, remark = errands.send(partial(errands.pictures, options), scored)
    print_pages(pages, printer)
    return f"The report was sent to the printer. {remark}"


def save_table(scored: ScoredSeries, path: Path, overwrite: bool, per_slice: bool) -> str:
    from pbd_viewer.core.export.tables import write_table

    write_table([scored], path, Listing((scored.source,), ()), per_slice=per_slice, overwrite=overwrite)
    return f"Saved {path.name}."


def save_nifti(scored: ScoredSeries, path: Path, overwrite: bool) -> str:
    from pbd_viewer.core.export.nifti import write_nifti_mask

    caution = write_nifti_mask(scored, path, overwrite=overwrite)
    return f"Saved {path.name}. {caution}".strip()


def save_dicom(scored: ScoredSeries, folder: Path, overwrite: bool) -> str | None:
    """None if there are files that the user has to be asked about."""
    from pbd_viewer.core.export import errands
    from pbd_viewer.core.export.dicom import NAMES

    if not overwrite and any(os.path.lexists(folder / name) for name in NAMES):
        return None
    return " ".join(errands.send(partial(errands.dicom, folder, overwrite), scored))
