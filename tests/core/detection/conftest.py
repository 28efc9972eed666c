from pathlib import Path

import pytest

from pbd_viewer.core.detection.assess import assess_image, shipped_model
from pbd_viewer.core.detection.series import assess_series
from pbd_viewer.core.images.read import read_first_image, read_image
from pbd_viewer.core.images.reformat import for_verdict
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.samples import HEALTHY_PHANTOM, LESION_PHANTOM


@pytest.fixture(scope="session")
def model():
    return shipped_model()


@pytest.fixture(scope="session")
def healthy():
    return read_first_image(HEALTHY_PHANTOM)


@pytest.fixture(scope="session")
def diseased():
    return read_first_image(LESION_PHANTOM)


@pytest.fixture(scope="session")
def classify(model):
    """The verdict on each series under a path."""

    def verdicts(path, stack=False):
        found = [for_verdict(series) for series in open_paths([Path(path)], stack=stack).series]
        return [
            assess_series(
                model, series, [assess_image(model, read_image(each), series) for each in series.slices]
            )
            for series in found
        ]

    return verdicts
