"""The targets that concern the core."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pydicom

from benchmarks import search, wavelets
from benchmarks.resnet import resnet18
from benchmarks.studies import Studies
from benchmarks.timing import Row, faster, in_turns, nothing_cached, seconds, within
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.images.series import Series
from pbd_viewer.core.library import load_model
from pbd_viewer.core.models.onnx import open_session
from pbd_viewer.core.records.scoring import score_all

_SHARED = Path("..", "shared")
_REAL_SERIES = {
    "real DICOM": [_SHARED / "dicom/series" / name for name in ("siemens-t2-axial", "ge-pd-axial-dicomdir")],
    "the atlas": [_SHARED / "data/atlas-t2"],
}


def wpte(studies: Studies) -> Iterator[Row]:
    ours, plain = wavelets.wpte_seconds()
    yield faster("WPTE of one 256 × 256 slice", ours, "PyWavelets and numpy", plain, 6)


def verdict(studies: Studies) -> Iterator[Row]:
    """One thread on each side. Ours reads the file, checks the scope, outlines and fills the cache."""
    model, stock = load_model(), open_session(resnet18(), threads=1)
    image = np.zeros((1, 3, 224, 224), np.float32)

    def ours(series: Sequence[Series]) -> float:
        with nothing_cached():
            total = seconds(lambda: list(score_all(model, series, threads=1)))
        return total / sum(len(each.slices) for each in series)

    def theirs() -> float:
        return seconds(lambda: [stock.run(None, {"image": image}) for _ in range(100)]) / 100

    for name, paths in {"phantoms": [studies.long_series], **_REAL_SERIES}.items():
        if series := open_paths([path for path in paths if path.exists()], stack=True).series:
            our_time, their_time = in_turns([partial(ours, series), theirs], 3)
            yield faster(
                f"Default verdict, a slice, file to result: {name}", our_time, "ResNet-18", their_time, 2
            )


def grid(studies: Studies) -> Iterator[Row]:
    ours, plain = search.measure()
    yield faster("Search over q and C, 10 × 5 folds", ours, "GridSearchCV", plain, 5)


def listing(studies: Studies) -> Iterator[Row]:
    small, large = studies.files(500), studies.files(5000)

    def plain() -> None:
        for path in large.rglob("*.dcm"):
            pydicom.dcmread(path, stop_before_pixels=True)

    ways = (lambda: open_paths([small]), lambda: open_paths([large]), plain)
    few, many, theirs = in_turns([partial(seconds, way) for way in ways], 5)
    yield faster("List 5,000 DICOM files", many, "pydicom loop", theirs, 2)
    yield replace(
        within("The same, against a tenth of the files", many, "500 files", few, 10), target="", met=None
    )
