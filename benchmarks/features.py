"""Every other feature, on a small and a large input, by command and by Python. These have no peer."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.studies import Studies
from benchmarks.timing import Row, command_seconds, duration, nothing_cached, program_path, seconds
from pbd_viewer.core.export.dicom.objects import write_dicom_objects
from pbd_viewer.core.export.figure import save_figure
from pbd_viewer.core.export.report.document import write_report
from pbd_viewer.core.images.read import read_first_image, read_image
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.images.square import analysis_square
from pbd_viewer.core.library import load_model
from pbd_viewer.core.records.scoring import ScoredSeries, score_all
from pbd_viewer.core.validation.cohort import read_cohort
from pbd_viewer.core.validation.train import train
from pbd_viewer.core.validation.validate import validate
from pbd_viewer.core.wavelets.rows import rows_of
from pbd_viewer.core.wavelets.settings import Style, Transform
from pbd_viewer.core.wavelets.wpte import wpte


def _score(path: Path) -> list[ScoredSeries]:
    return list(score_all(load_model(), open_paths([path]).series))


def _inspect(path: Path) -> list[float]:
    return [read_image(each).values.mean() for series in open_paths([path]).series for each in series.slices]


def features(studies: Studies) -> Iterator[Row]:
    out = studies.out
    series = {"24 slices": studies.short_series, "200 slices": studies.long_series}
    cohorts = {f"{count} pictures": studies.cohort(count) for count in (40, 1000)}
    one = {"1 slice": studies.slice}

    def figure(path: Path) -> None:
        save_figure(rows_of([read_first_image(path)], [Transform()], Style()), out / "a.png", overwrite=True)

    def report(path: Path) -> None:
        write_report(_score(path)[0], out / "a.pdf", overwrite=True)

    def export(path: Path) -> None:
        write_dicom_objects(_score(path)[0], out / "objects", overwrite=True)

    cases: list[tuple[str, list[object], dict[str, Path], Callable[[Path], object]]] = [
        (
            "inspect",
            ["--json"],
            {"24 files": studies.short_series, "5,000 files": studies.files(5000)},
            _inspect,
        ),
        ("classify", ["--json"], one | series | {"500 pictures": studies.pictures}, _score),
        ("features", ["--json"], one, lambda path: wpte(analysis_square(read_first_image(path)))),
        ("decompose", ["-o", out / "a.png", "--overwrite"], one, figure),
        ("report", ["-o", out / "a.pdf", "--overwrite"], series, report),
        ("export", ["--dicom", out / "objects", "--overwrite"], series, export),
        ("validate", ["--json"], cohorts, lambda path: validate(read_cohort(path))),
        (
            "train",
            ["-o", out / "a.pbdmodel", "--overwrite"],
            cohorts,
            lambda path: train(read_cohort(path)),
        ),
    ]
    for command, options, inputs, function in cases:
        for size, path in inputs.items():
            by_command = command_seconds(program_path("pbd"), command, path, *options)
            with nothing_cached():
                by_python = seconds(partial(function, path))
            yield Row(f"`{command}`, {size}", f"command {duration(by_command)}, Python {duration(by_python)}")
