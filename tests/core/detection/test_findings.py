import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Polygon

from pbd_viewer.core.detection.findings import outline
from pbd_viewer.core.detection.framing import Frame
from pbd_viewer.core.detection.masks import mask_of
from pbd_viewer.core.detection.verdicts import Finding, SliceVerdict, Verdict
from pbd_viewer.core.detection.view import View
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.series import Geometry

# One cell of the map is 2 by 2 pixels of this view.
VIEW = View((np.hypot(*np.ogrid[-1:1:192j, -1:1:160j]) < 1).astype(np.float32), Frame(20, 10, 180, 202, 0))
PIXELS = np.zeros((220, 200))
Y, X = np.mgrid[11:202:2, 21:180:2].astype(np.float32)


def disc(x, y, radius):
    return radius - np.hypot(X - x, Y - y)


def mask(findings, shape=PIXELS.shape):
    return mask_of(SliceVerdict(Verdict.PATHOLOGICAL, 1.0, "", findings), *shape)


def test_a_disc_gets_its_box_and_area():
    (finding,) = outline(disc(60, 80, 19.5), VIEW, Image(PIXELS))
    assert finding.box == (40, 60, 80, 100)
    assert finding.size == "39 × 39 pixels"
    assert mask((finding,)).sum() == pytest.approx(np.pi * 19.5**2, rel=0.02)


def test_size_is_in_millimetres_where_the_spacing_is_known():
    (finding,) = outline(disc(60, 80, 20), VIEW, Image(PIXELS, spacing_mm=(0.5, 0.25)))
    assert finding.size == "20 × 10 mm"


@pytest.mark.parametrize(
    ("x", "geometry", "side"),
    [
        (60, None, "image left"),
        (140, None, "image right"),
        (102, None, "midline"),
        (60, Geometry((0, 0, 0), (1, 0, 0), (0, 1, 0)), "patient's right"),
        (140, Geometry((0, 0, 0), (1, 0, 0), (0, 1, 0)), "patient's left"),
        (140, Geometry((0, 0, 0), (-1, 0, 0), (0, 1, 0)), "patient's right"),
    ],
)
def test_the_side_is_the_patients_only_where_geometry_says_so(x, geometry, side):
    assert outline(disc(x, 80, 15), VIEW, Image(PIXELS, geometry=geometry))[0].side == side


def test_a_large_mass_that_pushes_over_the_midline_keeps_its_side():
    assert outline(disc(112, 80, 36), VIEW, Image(PIXELS))[0].side == "image right"


def test_the_largest_finding_comes_first():
    findings = outline(np.maximum(disc(60, 50, 6), disc(140, 150, 18)), VIEW, Image(PIXELS))
    assert [finding.side for finding in findings] == ["image right", "image left"]


def test_a_ring_keeps_its_hole():
    ring = mask(outline(np.minimum(disc(100, 100, 30), -disc(100, 100, 15)), VIEW, Image(PIXELS)))
    assert not ring[100, 100]
    assert ring.sum() == pytest.approx(np.pi * (30**2 - 15**2), rel=0.02)


def test_an_outline_stays_inside_a_cropped_image():
    (finding,) = outline(disc(150, 80, 25), VIEW, Image(PIXELS[:, :160]))
    assert finding.box[2] == 160


@given(st.integers(0, 1000))
def test_masks_agree_with_matplotlibs_point_in_polygon(seed):
    corners = np.random.default_rng(seed).uniform(0, 30, (7, 2))
    finding = Finding((0, 0, 30, 30), (tuple(map(tuple, corners)),), "", "")
    centres = np.mgrid[:30, :30][::-1].reshape(2, -1).T + 0.5
    assert np.array_equal(mask((finding,), (30, 30)).ravel(), Polygon(corners).contains_points(centres))
