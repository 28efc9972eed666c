"""Writing the DICOM objects of one series into a folder."""

import warnings
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pbd_viewer.core.atomic import atomic_write, check_targets
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.export.dicom import NAMES
from pbd_viewer.core.export.dicom.capture import secondary_capture
from pbd_viewer.core.export.dicom.segmentation import segmentation, segmentation_objection
from pbd_viewer.core.export.dicom.source import read_source
from pbd_viewer.core.export.dicom.structured_report import structured_report
from pbd_viewer.core.export.stored_masks import grid_objection, mask_caution, mask_objection, stored_masks
from pbd_viewer.core.records.reviews import Review
from pbd_viewer.core.records.scoring import ScoredSeries, check_unchanged

# They would quote the source's identity on standard error, and its faults are not ours to mend.
warnings.filterwarnings("ignore", category=UserWarning, module=r"highdicom\.|pydicom\.")


@dataclass(frozen=True)
class DicomExport:
    paths: tuple[Path, ...]
    remark: str
    """Why there is no segmentation, or what it lacks."""


def write_dicom_objects(
    scored: ScoredSeries,
    folder: Path,
    *,
    review: Review | None = None,
    overwrite: bool = False,
) -> DicomExport:
    """A structured report, a secondary capture and, where there can be one, a segmentation."""
    source = read_source(scored.source)
    check_unchanged(scored)
    paths = [folder / name for name in NAMES]
    check_targets(paths, scored.source.files(), overwrite=overwrite)
    masks = [] if mask_objection(scored) else list(stored_masks(scored))
    objection = mask_objection(scored) or grid_objection(scored.source) or segmentation_objection(scored)
    if objection and paths[-1].exists():
        raise PbdError(
            f"{paths[-1]}: this older segmentation would stay beside the new report; choose another folder"
        )
    objects = [structured_report(scored, source, masks, review), secondary_capture(scored, source)]
    if not objection:
        objects.append(segmentation(scored, source, masks))
    # None takes its place until all are written.
    with ExitStack() as files:
        for path, made in zip(paths, objects, strict=False):
            stream = files.enter_context(atomic_write(path, overwrite=overwrite))
            made.save_as(stream, enforce_file_format=True)
            stream.flush()
    remark = f"There is no segmentation, because {objection}." if objection else mask_caution(scored)
    return DicomExport(tuple(paths[: len(objects)]), remark)
