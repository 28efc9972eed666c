"""Writes the figures and plots of a validation into a folder."""

import json
from collections.abc import Sequence
from pathlib import Path

from pbd_viewer.core.atomic import atomic_write, check_targets
from pbd_viewer.core.validation.results import RESULTS, Validation
from pbd_viewer.core.validation.summary import as_json


def save_results(
    validations: Sequence[Validation], folder: Path, suffix: str = "png", *, overwrite: bool = False
) -> int:
    """Returns the number of files. If one exists and may not be replaced, none is written."""
    from pbd_viewer.core.validation.plots import render_plots

    files = {RESULTS: json.dumps([as_json(each) for each in validations], indent=2).encode()}
    for plot in render_plots(validations, suffix=suffix):
        files[f"{plot.method}-{plot.name}.{suffix}".lstrip("-")] = plot.content
    check_targets([folder / name for name in files], overwrite=overwrite)
    for name, content in files.items():
        with atomic_write(folder / name, overwrite=overwrite) as stream:
            stream.write(content)
    return len(files)
