"""`pbd classify`: verdicts for everything under some paths."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from pbd_viewer.cli import console
from pbd_viewer.cli.verdicts import chosen_model, input_files, model_option


@click.command()
@console.paths_argument
@model_option
@console.stack_option
@click.option(
    "--masks", metavar="DIR", type=console.FOLDER, help="Write a PNG mask for each single-frame input."
)
@click.option("--csv", "slice_csv", type=console.FILE, help="Write a table with a row for each slice.")
@click.option("--series-csv", type=console.FILE, help="Write a table with a row for each series.")
@click.option("--threads", type=click.IntRange(1), help="How many cores to use; all by default.")
@console.overwrite_option
@console.json_option
def classify(
    paths: tuple[str, ...],
    model_name: str | None,
    stack: bool,
    masks: Path | None,
    slice_csv: Path | None,
    series_csv: Path | None,
    threads: int | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Give a verdict on each series and each slice.

    Verdicts are cached, so a run that was interrupted goes on where it stopped.
    """
    from pbd_viewer.cli.transcript import Transcript
    from pbd_viewer.core.atomic import check_targets
    from pbd_viewer.core.export import tables
    from pbd_viewer.core.records.scoring import score_all

    model = chosen_model(model_name)
    listing = console.read_headers(paths, stack)
    skipped = list(listing.skipped)
    sinks: list[tables.Table] = []
    targets = [path for path in (slice_csv, series_csv) if path]
    if masks:
        from pbd_viewer.core.export.mask_pictures import mask_paths, write_masks
        from pbd_viewer.core.export.stored_masks import draws_outlines

        if not draws_outlines(model.card):
            console.say(f"{model.card.title} draws no outlines, so every mask is empty.", err=True)
        pictures = mask_paths(listing, paths, masks)
        if len(pictures) < sum(len(series.slices) for series in listing.series):
            console.say("Files of several frames get no PNG mask; `pbd export` writes theirs.", err=True)
        targets.extend(pictures.values())
        sinks.append(lambda scored: write_masks(scored, pictures, overwrite=overwrite))
    check_targets(targets, input_files(listing, model_name), overwrite=overwrite)
    printing = console.reader_may_leave() if targets else lambda write: write
    transcript = Transcript(listing.skipped)
    with ExitStack() as outputs:
        for path, table in ((slice_csv, tables.slice_table), (series_csv, tables.series_table)):
            if path:
                sinks.append(outputs.enter_context(table(path, overwrite=overwrite)))
        json = tables.json_table(printing(partial(click.echo, nl=False)), skipped)
        sinks.append(outputs.enter_context(json) if as_json else printing(transcript.add))
        progress = outputs.enter_context(console.progress_bar("Classifying", "slice"))
        results = transcript.counting(score_all(model, listing.series, progress, threads))
        tables.fill_tables(results, sinks, skipped)
    if not listing.series:
        console.say("No images were found.", err=True)
    elif not as_json:
        printing(transcript.finish)(model.card)
    console.report_skipped(skipped)
