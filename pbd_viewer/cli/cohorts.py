"""What `pbd train` and `pbd validate` share: their options, reading the cohort and printing results."""

import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from pbd_viewer.cli.console import progress_bar, say
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.methods.catalogue import find_method

if TYPE_CHECKING:
    from pbd_viewer.core.methods.method import Method
    from pbd_viewer.core.validation.cohort import Cohort
    from pbd_viewer.core.validation.labels import Meaning
    from pbd_viewer.core.validation.results import Plan, Validation
    from pbd_viewer.core.validation.samples import Samples


_MEANINGS: tuple[Meaning, ...] = ("healthy", "pathological", "ignore")
_WIDTH = 110


class MethodName(click.ParamType):
    name = "name"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Method:
        try:
            return find_method(value)
        except PbdError as error:
            self.fail(str(error), param, ctx)


def cohort_options[F: Callable[..., Any]](command: F) -> F:
    """The command takes these as `**options`, for `read_samples` and `read_plan`."""
    for option in reversed(
        (
            click.argument("cohort"),
            click.option(
                "--split",
                type=click.Choice(["subject", "slice", "site"]),
                help="'slice' is the papers' protocol, and optimistic.  [default: subject]",
            ),
            click.option(
                "--test", metavar="COHORT", help="Test on this separate cohort instead of on folds."
            ),
            click.option("--folds", type=click.IntRange(2), default=5, show_default=True, metavar="K"),
            click.option(
                "--repeats", type=click.IntRange(1), metavar="N", help="[default: 1; by slice, the paper's]"
            ),
            click.option("--fixed", is_flag=True, help="Use each method's fixed settings, with no search."),
            click.option(
                "--seed", type=click.IntRange(0, 2**31), default=0, metavar="N", help="Of folds and methods."
            ),
            click.option(
                "--healthy", multiple=True, metavar="LABEL", help="A label or folder that means healthy."
            ),
            click.option(
                "--pathological", multiple=True, metavar="LABEL", help="One that means pathological."
            ),
            click.option("--ignore", multiple=True, metavar="LABEL", help="One to leave out."),
        )
    ):
        command = option(command)
    return command


def read_plan(options: Mapping[str, Any]) -> Plan:
    from pbd_viewer.core.validation.results import Plan

    if options["test"] and options["split"]:
        raise click.UsageError("--test takes the place of --split; give one of them")
    return Plan(
        options["split"] or "subject",
        options["folds"],
        options["repeats"],
        not options["fixed"],
        options["seed"],
    )


def read_samples(options: Mapping[str, Any], methods: Sequence[Method]) -> Samples:
    """Read and measure the cohort, and say what was found."""
    for method in methods:
        method.check_trainable()
    from pbd_viewer.core.validation.samples import measure_cohort
    from pbd_viewer.core.validation.summary import census_lines

    told = {label: meaning for meaning in _MEANINGS for label in options[meaning]}
    if len(told) < sum(len(set(options[meaning])) for meaning in _MEANINGS):
        raise click.UsageError("a label was given two meanings")
    cohort = _read(options["cohort"], told)
    test = _read(options["test"], told) if options["test"] else None
    with progress_bar("Measuring", "batch") as progress:
        samples = measure_cohort(cohort, [each.features for each in methods], test=test, progress=progress)
    for line in (*census_lines(samples.census), *samples.census.notes):
        _paragraph(line, err=True)
    return samples


def print_validations(validations: Sequence[Validation]) -> None:
    from pbd_viewer.core.validation.results import METRICS
    from pbd_viewer.core.validation.summary import SPLITS, basis, table_rows

    say(f"\n{SPLITS[validations[0].split]}: {basis(validations[0])}.")
    say("Per cent, with 95 % intervals by subject.\n")
    rows = [("", *METRICS.values()), *table_rows(validations)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    say()
    for line in dict.fromkeys(
        [*(v.conclusion for v in validations), *(n for v in validations for n in v.notes)]
    ):
        _paragraph(line)


def _read(path: str, told: dict[str, Meaning]) -> Cohort:
    from pbd_viewer.core.validation.cohort import read_cohort
    from pbd_viewer.core.validation.labels import UnclearLabels

    try:
        with progress_bar("Listing", "file") as progress:
            return read_cohort(path, told, progress=progress)
    except UnclearLabels as error:
        if not (sys.stdin and sys.stdin.isatty()):
            raise PbdError(
                f"{error}. Say so with --healthy LABEL, --pathological LABEL or --ignore LABEL"
            ) from error
        for label in error.unclear:
            told[label] = click.prompt(f"What does {label!r} mean?", type=click.Choice(_MEANINGS), err=True)
        return _read(path, told)


def _paragraph(text: str, *, err: bool = False) -> None:
    say(textwrap.fill(text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False), err=err)
