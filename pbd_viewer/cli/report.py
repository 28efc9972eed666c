"""`pbd report`: the PDF report of one series."""

from pathlib import Path

import click

from pbd_viewer.cli import console
from pbd_viewer.cli.verdicts import model_option, one_verdict, series_option, stored_review


@click.command()
@click.argument("path")
@click.option("-o", "--output", required=True, metavar="FILE.pdf", type=console.FILE)
@model_option
@console.stack_option
@series_option
@click.option(
    "--slice", "number", type=click.IntRange(1), help="The slice to decompose; the worst by default."
)
@click.option("--identity", is_flag=True, help="Show the patient's name, ID and birth date.")
@click.option("--burned-in", is_flag=True, help="Show pictures whose file declares burned-in text.")
@console.overwrite_option
def report(
    path: str,
    output: Path,
    model_name: str | None,
    stack: bool,
    series: str | None,
    number: int | None,
    identity: bool,
    burned_in: bool,
    overwrite: bool,
) -> None:
    """Write a two-page PDF report, with the reader's view if one is stored."""
    from pbd_viewer.core.export.identity import BURNED_IN
    from pbd_viewer.core.export.report.options import ReportOptions

    if output.suffix.lower() != ".pdf":
        raise click.BadParameter("the report is a PDF, so its name ends in .pdf", param_hint="--output")
    scored, skipped = one_verdict(path, model_name, series, [output], stack=stack, overwrite=overwrite)
    if number and number > len(scored.slices):
        raise click.BadParameter(f"the series ends at slice {len(scored.slices)}", param_hint="--slice")
    options = ReportOptions(identity, burned_in, number - 1 if number else None)
    if scored.source.burned_in_text:
        withheld = " The report leaves the pictures out; --burned-in shows them."
        console.say(BURNED_IN + withheld * options.withholds_pictures(scored.source), err=True)

    from pbd_viewer.core.export.report.document import write_report

    write_report(scored, output, review=stored_review(scored), options=options, overwrite=overwrite)
    console.say(f"Wrote {output}", err=True)
    console.report_skipped(skipped)
