"""Trains, calibrates, measures and writes the default model."""

from pathlib import Path

import click

from pbd_viewer.core.detection.model import DEFAULT_MODEL_FILE
from pbd_viewer.core.models.file import write_model_file
from pbd_viewer.training.detector.card import pack
from pbd_viewer.training.detector.sets import read_rows
from pbd_viewer.training.detector.stages import train


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/checkpoints",
    show_default=True,
    help="An interrupted run goes on from here. Empty it to start afresh.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=DEFAULT_MODEL_FILE)
@click.option("--seed", default=0, show_default=True)
def main(data: Path, checkpoints: Path, output: Path, seed: int) -> None:
    """Rebuild the default model from the labelled slices in DATA, replacing the shipped one."""
    if not (rows := read_rows(data)):
        raise click.UsageError(f"{data}: no folder here has a manifest.csv")
    write_model_file(pack(*train(rows, checkpoints, seed), rows), output, overwrite=True)


if __name__ == "__main__":
    main()
