"""`pbd train`"""

from pathlib import Path
from typing import Any

import click

from pbd_viewer.cli.cohorts import MethodName, cohort_options, print_validations, read_plan, read_samples
from pbd_viewer.cli.console import (
    json_option,
    overwrite_option,
    print_json,
    progress_bar,
    report_skipped,
    say,
)
from pbd_viewer.core.atomic import check_targets
from pbd_viewer.core.errors import printable
from pbd_viewer.core.methods.catalogue import MAIN_METHOD
from pbd_viewer.core.methods.method import Method


@click.command()
@click.option(
    "--method", type=MethodName(), default=MAIN_METHOD, show_default=True, help="See `pbd methods`."
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="MODEL",
    help="A .pbdmodel file.",
)
@cohort_options
@click.option("--validate/--no-validate", "validated", default=True, help="Measure it first, for its card.")
@click.option("--credit", default="Not stated", help="Whom the images are from, for the card.")
@click.option("--terms", default="Not stated", help="Their terms of use, for the card.")
@click.option("--add", is_flag=True, help="Also offer the model in the window, and by name.")
@overwrite_option
@json_option
def train(
    method: Method,
    output: Path,
    validated: bool,
    credit: str,
    terms: str,
    add: bool,
    overwrite: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Validate a method on a cohort, then train it on all of it.

    COHORT is a folder with a subfolder for each class, or a manifest CSV with the columns path and label
    and, if known, subject and site. Use the result with `pbd classify --model MODEL`.
    """
    plan = read_plan(options)
    check_targets([output], overwrite=overwrite)
    samples = read_samples(options, [method])
    from pbd_viewer.core.library import keep_model
    from pbd_viewer.core.models.card import TrainingSet
    from pbd_viewer.core.models.file import write_model_file
    from pbd_viewer.core.validation import summary
    from pbd_viewer.core.validation.train import train_on

    manifests = filter(None, (options["cohort"], options["test"]))
    check_targets([output], [*manifests, *(case.slice.file for case in samples.cases)], overwrite=overwrite)
    with progress_bar("Training", "fold") as progress:
        source = TrainingSet(samples.name, printable(credit), printable(terms))
        name = printable(output.stem)
        trained = train_on(
            samples, method, plan, name=name, validated=validated, credit=source, progress=progress
        )
    write_model_file(trained.model_file, output, overwrite=overwrite)
    kept = Path(keep_model(trained.model_file, output.stem).reference).stem if add else ""
    card, validation = trained.model_file.card, trained.validation
    if as_json:
        figures = summary.as_json(validation) if validation else None
        print_json(
            {"model": str(output), "method": method.name, "settings": card.settings, "validation": figures}
        )
    elif validation:
        print_validations([validation])
    settings = ", ".join(f"{key} = {value}" for key, value in card.settings.items())
    say(f"\nSaved {output}. {card.record}\nSettings: {settings}", err=True)
    if add:
        say(f"Added to your models as {kept}: pbd classify --model {kept}", err=True)
    report_skipped(samples.census.skipped)
