"""`pbd inspect`: what the files hold."""

from typing import TYPE_CHECKING

import click

from pbd_viewer.cli.console import (
    json_option,
    paths_argument,
    print_json,
    progress_bar,
    read_headers,
    report_skipped,
    say,
    stack_option,
)

if TYPE_CHECKING:
    from pbd_viewer.core.images.inventory import Values
    from pbd_viewer.core.images.series import Series


@click.command()
@paths_argument
@stack_option
@json_option
def inspect(paths: tuple[str, ...], stack: bool, as_json: bool) -> None:
    """List series and their slices in order.

    Every frame is read, so a damaged one is found. Sizes are those of the displayed image.
    """
    from pbd_viewer.core.images.inventory import take_inventory

    listing = read_headers(paths, stack)
    with progress_bar("Reading", "slice") as progress:
        inventory = take_inventory(listing, progress)
    if as_json:
        print_json(
            {
                "series": [_as_json(series, values) for series, values in inventory.series],
                "skipped": [{"path": each.path, "reason": each.reason} for each in inventory.skipped],
            }
        )
    else:
        say("\n\n".join(_as_text(*each) for each in inventory.series) or "No images found.")
    report_skipped(inventory.skipped)


def _as_json(series: Series, values: tuple[Values, ...]) -> dict[str, object]:
    from pbd_viewer.core.images.orientation import edge_letters

    first = series.slices[0]
    edges = edge_letters(first.geometry) if first.geometry and series.plane != "mixed" else None
    return {
        "uid": series.uid,
        "format": series.format,
        "modality": series.modality,
        "description": series.description,
        "plane": series.plane,
        "rows": first.rows,
        "columns": first.columns,
        "spacing_mm": first.spacing_mm,
        "slice_step_mm": series.step_mm and round(series.step_mm, 4),
        "edges": edges and dict(zip(("left", "top", "right", "bottom"), edges, strict=True)),
        "notes": series.notes,
        "slices": [
            {"path": slice.path, "frame": slice.frame, "min": of.minimum, "max": of.maximum, "mean": of.mean}
            for slice, of in zip(series.slices, values, strict=True)
        ],
    }


def _as_text(series: Series, values: tuple[Values, ...]) -> str:
    first, count = series.slices[0], len(series.slices)
    facts = [
        series.modality,
        {"none": "", "mixed": "mixed planes"}.get(series.plane, series.plane),
        "1 slice" if count == 1 else f"{count} slices",
        f"{first.columns} x {first.rows} pixels"
        + (f" of {first.spacing_mm[1]:.4g} x {first.spacing_mm[0]:.4g} mm" if first.spacing_mm else ""),
        f"{series.step_mm:.3g} mm apart" if series.step_mm else "",
    ]
    framed = any(slice.frame > 1 for slice in series.slices)
    return "\n".join(
        [
            f"{series.description or 'Series'}: {', '.join(filter(None, facts))}",
            *(f"  {note}" for note in series.notes),
            f"{'slice':>7} {'min':>11} {'max':>11} {'mean':>11}  file",
            *(
                f"{number:7} {of.minimum:11.6g} {of.maximum:11.6g} {of.mean:11.6g}  {slice.path}"
                + (f" (frame {slice.frame})" if framed else "")
                for number, (slice, of) in enumerate(zip(series.slices, values, strict=True), 1)
            ),
        ]
    )
