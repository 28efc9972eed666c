import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbd_viewer.core.detection.framing import COLUMNS, ROWS
from pbd_viewer.core.detection.midline import find_midline


@given(st.floats(-20, 20), st.floats(-6, 6), st.floats(0.75, 0.95))
def test_the_midline_follows_the_falx_and_not_a_bright_lesion(degrees, shift, shape):
    tilt, stretch = np.radians(degrees), shape * ROWS / COLUMNS
    y, x = np.mgrid[:ROWS, :COLUMNS] + 0.5
    y, x = y - ROWS / 2, (x - COLUMNS / 2) * stretch
    across, along = x * np.cos(tilt) + y * np.sin(tilt) - shift, y * np.cos(tilt) - x * np.sin(tilt)
    head = (np.hypot(across / 60, along / 88) < 1) * (1 + 2 * (np.hypot(across - 20, along + 40) < 18))
    falx = np.argwhere((np.abs(across) < 0.5) & (np.abs(along) < 80))[:, ::-1] + 0.5
    assert find_midline(head.astype(np.float32), shape).distances(falx) == pytest.approx(0, abs=4.5)
