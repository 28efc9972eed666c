"""A volume with one lopsided spot, to be stored in any layout."""

import numpy as np

from tests.core.images.builders import rearranged

SAGITTAL_LAYOUT = (1, 2, 0), (1, 1, 1)


def spotted(layout, *, thin=True):
    """Voxels and their LPS affine. A thin volume is resliced for the verdict if it is not stored axially."""
    volume = np.random.default_rng(0).integers(1, 100, (42, 44, 41) if thin else (20, 24, 5), np.uint16)
    volume[3:9, 12:16, 1:4] = volume[3:5, 16:19, 2:4] = 255
    affine = np.diag([2, 2, 2, 1.0]) if thin else np.diag([0.8, 1.1, 5, 1])
    turn = np.array([[np.cos(0.2), -np.sin(0.2), 0], [np.sin(0.2), np.cos(0.2), 0], [0, 0, 1]])
    affine[:3, :3], affine[:3, 3] = turn @ affine[:3, :3], (-40, -35, 12)
    return rearranged(volume, affine, layout)
