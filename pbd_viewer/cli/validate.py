"""`pbd validate`"""

from pathlib import Path
from typing import Any

import click

from pbd_viewer.cli.cohorts import MethodName, cohort_options, print_validations, read_plan, read_samples
from pbd_viewer.cli.console import (
    FOLDER,
    json_option,
    overwrite_option,
    print_json,
    progress_bar,
    report_skipped,
)
from pbd_viewer.core.atomic import check_targets
from pbd_viewer.core.methods.catalogue import MAIN_METHOD
from pbd_viewer.core.methods.method import Method


@click.command()
@click.option(
    "--method",
    "methods",
    type=MethodName(),
    multiple=True,
    default=[MAIN_METHOD],
    show_default=True,
    help="Repeat it to compare methods on the same folds; the JSON is then a list.",
)
@cohort_options
@click.option("--plots", type=FOLDER, help="Write plots and figures here.")
@click.option("--plot-format", type=click.Choice(["png", "pdf", "svg"]), default="png", show_default=True)
@overwrite_option
@json_option
def validate(
    methods: tuple[Method, ...],
    plots: Path | None,
    plot_format: str,
    overwrite: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Cross-validate a method, beside three controls.

    COHORT is a folder with a subfolder for each class, or a manifest CSV with the columns path and label
    and, if known, subject and site.
    """
    from pbd_viewer.core.validation import summary
    from pbd_viewer.core.validation.saving import RESULTS, save_results

    plan, methods = read_plan(options), tuple({method.name: method for method in methods}.values())
    if plots:
        check_targets([plots / RESULTS], overwrite=overwrite)
    samples = read_samples(options, methods)
    from pbd_viewer.core.validation.validate import compare

    with progress_bar("Validating", "fold") as progress:
        validations = compare(samples, methods, plan, progress)
    if as_json:
        documents = [summary.as_json(each) for each in validations]
        print_json(documents if len(documents) > 1 else documents[0])
    else:
        print_validations(validations)
    if plots:
        save_results(validations, plots, plot_format, overwrite=overwrite)
    report_skipped(samples.census.skipped)
