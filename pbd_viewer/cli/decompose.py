"""`pbd decompose`: the figure of original, DWT and WPT."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from pbd_viewer.cli.console import FILE, overwrite_option, report_skipped, say, stack_option
from pbd_viewer.core.errors import PbdError, UnreadableFile
from pbd_viewer.core.wavelets import settings
from pbd_viewer.core.wavelets.settings import Style, Transform

if TYPE_CHECKING:
    from pbd_viewer.core.images.image import Image
    from pbd_viewer.core.images.series import Series, Skipped


def _choice(name: str, choices: object, help: str) -> Any:
    values = get_args(choices)
    kind = click.Choice(values, case_sensitive=False)
    return click.option(name, type=kind, default=values[0], show_default=True, help=help)


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", type=FILE, required=True, metavar="FIGURE", help="A .png, .svg or .pdf file.")
@click.option(
    "--wavelet",
    "wavelets",
    multiple=True,
    default=["haar"],
    metavar="NAME",
    help="Any discrete wavelet of PyWavelets. Repeat it for a row with each.  [default: haar]",
)
@click.option("--level", type=click.IntRange(1, settings.MAX_LEVEL), default=2, show_default=True)
@_choice("--mode", settings.Mode, "How the image is extended past its borders.")
@click.option("--full-size", is_flag=True, help="Decompose the image's own pixels, not the 256 × 256 square.")
@_choice("--layout", settings.Layout, "How the subbands are laid out.")
@_choice("--order", settings.Order, "The order of the packets.")
@_choice("--scale", settings.Scale, "A scale for each subband, or one for all.")
@click.option("--signed", is_flag=True, help="Show the coefficients' signs, not their magnitudes.")
@_choice("--colours", settings.Colours, "The colour map.")
@click.option("--best-basis", is_flag=True, help="Show the packets of least entropy.")
@click.option("--raw-brightness", is_flag=True, help="Share scales without matching the images' brightness.")
@click.option(
    "--label",
    "labels",
    multiple=True,
    metavar="TEXT",
    type=click.format_filename,  # Bytes that are not text cannot be drawn.
    help="A row's label. Repeat it for each row.",
)
@click.option(
    "--slice", "number", type=click.IntRange(1), help="Of each series, from 1.  [default: the middle]"
)
@click.option("--coefficients", type=FILE, metavar="FILE.npz", help="Also write the coefficients.")
@stack_option
@overwrite_option
def decompose(
    paths: tuple[str, ...],
    output: Path,
    wavelets: tuple[str, ...],
    level: int,
    mode: settings.Mode,
    full_size: bool,
    raw_brightness: bool,
    labels: tuple[str, ...],
    number: int | None,
    coefficients: Path | None,
    stack: bool,
    overwrite: bool,
    **look: Any,
) -> None:
    """Draw each image beside its DWT and WPT.

    Each file is a row, in the order given, and so is each series in a folder. The figure names no file
    and no patient.
    """
    from pbd_viewer.core.atomic import check_targets
    from pbd_viewer.core.export.coefficients import save_coefficients
    from pbd_viewer.core.export.figure import MOST_ROWS, figure_format, save_figure
    from pbd_viewer.core.images.scan import open_paths
    from pbd_viewer.core.wavelets.rows import rows_of

    try:
        transforms = [Transform(name.strip().lower(), level, mode, full_size) for name in wavelets]
    except PbdError as error:
        raise click.UsageError(str(error)) from None
    figure_format(output)
    outputs = [output, *filter(None, [coefficients])]
    # One at a time, since two slices of one series are two rows here.
    listings = [open_paths([path], stack=stack) for path in paths]
    found = [series for listing in listings for series in listing.series]
    skipped = [each for listing in listings for each in listing.skipped]
    check_targets(outputs, (file for listing in listings for file in listing.files()), overwrite=overwrite)
    if (count := len(found) * len(transforms)) > MOST_ROWS:
        raise click.UsageError(
            f"A figure holds up to {MOST_ROWS} rows, not {count}. Name fewer images, or use --stack."
        )
    if labels and any(not listing.series for listing in listings):
        # The labels after the gap would name the wrong images.
        labels = ()
        say("The labels are left out, since not every file gave a row.", err=True)
    if len(labels) > count > 0:
        raise click.UsageError(f"There are more labels ({len(labels)}) than rows ({count}).")
    images = [_read(series, number, skipped) for series in found]
    subjects = [(image, transform) for image in images for transform in transforms]
    kept = [(at, image, transform) for at, (image, transform) in enumerate(subjects) if image]
    if kept:
        style = Style(**look, match_brightness=not raw_brightness)
        rows = rows_of([image for _, image, _ in kept], [transform for _, _, transform in kept], style)
        save_figure(
            rows, output, labels=[labels[at] for at, _, _ in kept if at < len(labels)], overwrite=overwrite
        )
        if coefficients:
            save_coefficients([row.dwt.decomposition for row in rows], coefficients, overwrite=overwrite)
        for note in dict.fromkeys(
            mosaic.note for row in rows for mosaic in (row.dwt, row.wpt) if mosaic.note
        ):
            say(note, err=True)
        say(f"Wrote {' and '.join(map(str, outputs))}", err=True)
    report_skipped(skipped)
    if not kept:
        raise PbdError("there is no image to draw")


def _read(series: Series, number: int | None, skipped: list[Skipped]) -> Image | None:
    """The chosen slice of a series. One that cannot be read joins `skipped`."""
    from pbd_viewer.core.export.identity import BURNED_IN
    from pbd_viewer.core.images.read import read_image
    from pbd_viewer.core.images.series import Skipped

    count, path = len(series.slices), series.slices[0].path
    if number and number > count > 1:
        raise click.UsageError(f"--slice {number}: the series of {path} has {count} slices.")
    if series.burned_in_text:
        say(f"{path}: {BURNED_IN}", err=True)
    try:
        return read_image(series.slices[min(number or count // 2 + 1, count) - 1])
    except UnreadableFile as error:
        skipped.append(Skipped(error.path, error.reason, failed=True))
        return None
