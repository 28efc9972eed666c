"""`pbd export`: DICOM objects and NIfTI masks of one series."""

from pathlib import Path

import click

from pbd_viewer.cli import console
from pbd_viewer.cli.verdicts import model_option, one_verdict, series_option, stored_review


@click.command()
@click.argument("path")
@click.option(
    "--dicom",
    metavar="DIR",
    type=console.FOLDER,
    help="Write a structured report, a segmentation and a secondary capture, with the patient's identity.",
)
@click.option(
    "--nifti", metavar="FILE.nii.gz", type=console.FILE, help="Write the mask in the source's geometry."
)
@model_option
@console.stack_option
@series_option
@console.overwrite_option
def export(
    path: str,
    dicom: Path | None,
    nifti: Path | None,
    model_name: str | None,
    stack: bool,
    series: str | None,
    overwrite: bool,
) -> None:
    """Write DICOM objects for the archive, or a NIfTI mask."""
    from pbd_viewer.core.export.dicom import NAMES
    from pbd_viewer.core.export.identity import BURNED_IN, DICOM_KEEPS_IDENTITY

    if not (dicom or nifti):
        raise click.UsageError("Say what to write: --dicom DIR, --nifti FILE.nii.gz or both.")
    outputs = [dicom / name for name in NAMES] if dicom else []
    if nifti:
        from pbd_viewer.core.export.nifti import check_nifti_name, write_nifti_mask

        check_nifti_name(nifti)
        outputs.append(nifti)
    scored, skipped = one_verdict(path, model_name, series, outputs, stack=stack, overwrite=overwrite)
    if dicom:
        from pbd_viewer.core.export.dicom.objects import write_dicom_objects

        if scored.source.format == "dicom":
            console.say(DICOM_KEEPS_IDENTITY + f" {BURNED_IN}" * scored.source.burned_in_text, err=True)
        written = write_dicom_objects(scored, dicom, review=stored_review(scored), overwrite=overwrite)
        console.say(f"Wrote {', '.join(map(str, written.paths))}. {written.remark}".strip(), err=True)
    if nifti:
        caution = write_nifti_mask(scored, nifti, overwrite=overwrite)
        console.say(f"Wrote {nifti}{caution and f'. {caution}'}", err=True)
    console.report_skipped(skipped)
