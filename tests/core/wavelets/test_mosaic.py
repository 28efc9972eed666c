import matplotlib
import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st

from pbd_viewer.core.images.image import Image
from pbd_viewer.core.wavelets.colours import colour_table
from pbd_viewer.core.wavelets.decomposition import decompose
from pbd_viewer.core.wavelets.mosaic import dwt_mosaic, wpt_mosaic
from pbd_viewer.core.wavelets.rows import rows_of
from pbd_viewer.core.wavelets.scaling import Scaling
from pbd_viewer.core.wavelets.settings import Style, Transform
from pbd_viewer.core.wavelets.subbands import ALL_ON, Subband
from tests.core.wavelets.cases import images, noise, transforms


def scaling(pixels, transform=None, **style):
    return Scaling(decompose(pixels, transform or Transform()), Style(**style))


def cells(mosaic):
    """Each subband's shades, by name."""
    found = {}
    for sheet in mosaic.sheets:
        grid = sheet.shades.reshape(sheet.count, sheet.down.size, sheet.count, sheet.across.size)
        found |= {sheet.subband(*at).name: grid[at[0], :, at[1]] for at in np.ndindex(sheet.off.shape)}
    return found


@pytest.mark.parametrize("name", ["pink", "grey", "viridis"])
def test_the_colours_are_matplotlibs(name):
    expected = matplotlib.colormaps[name](np.arange(256), bytes=True)
    assert colour_table(name) == tuple(int.from_bytes(bytes([a, r, g, b])) for r, g, b, a in expected)


def test_the_dwt_is_laid_out_as_pywavelets_lays_it_out():
    _, places = pywt.coeffs_to_array(pywt.wavedec2(noise(), "haar", level=2))
    frames = {s.subband(0, 0).name: s.frame for s in dwt_mosaic(scaling(noise())).sheets}
    for name, (rows, columns) in {
        "H1": places[2]["da"],
        "V2": places[1]["ad"],
        "D2": places[1]["dd"],
    }.items():
        assert frames[name][:2] == ((columns.start or 0) / 64, (rows.start or 0) / 64)


@pytest.mark.parametrize("band", range(8))
def test_in_frequency_order_a_rising_wave_moves_along_the_top_row(band):
    wave = np.tile(np.cos(np.pi * (band + 0.5) / 8 * np.arange(128)), (128, 1))
    mosaic = wpt_mosaic(
        scaling(wave, Transform("db10", 3, "periodization"), order="frequency", scale="shared")
    )
    brightness = mosaic.sheets[0].shades.reshape(8, 16, 8, 16).mean(axis=(1, 3))
    assert np.unravel_index(brightness.argmax(), (8, 8)) == (0, band)


def test_a_tree_splits_the_dwts_approximation_alone_and_every_packet():
    assert " ".join(cells(dwt_mosaic(scaling(noise(), layout="tree")))) == "A1 H1 V1 D1 A2 H2 V2 D2"
    names = sorted(cells(wpt_mosaic(scaling(noise(), layout="tree"))))
    assert names == sorted(first + second for first in "AHVD" for second in ["", *"AHVD"])


def test_its_own_scale_shows_a_faint_subband_that_one_scale_hides():
    pixels = 1000 + noise() / 100
    assert all(np.ptp(shades) > 200 for shades in cells(wpt_mosaic(scaling(pixels))).values())
    assert cells(wpt_mosaic(scaling(pixels, scale="shared")))["DD"].max() < 10


def test_signed_shades_lie_either_side_of_the_middle_and_magnitudes_do_not():
    pixels = np.array([[9, 9, 1, 1, 5, 5], [1, 1, 9, 9, 5, 5]])
    assert cells(dwt_mosaic(scaling(pixels, Transform(level=1), signed=True)))["H1"].tolist() == [
        [255, 0, 128]
    ]
    assert cells(dwt_mosaic(scaling(pixels, Transform(level=1))))["H1"].tolist() == [[255, 255, 0]]


def test_rounding_is_not_blown_up_into_a_picture():
    shades = cells(wpt_mosaic(scaling(np.full((32, 32), 0.7), Transform("db4"))))
    assert not any(shades[name].any() for name in shades if name != "AA")


def test_the_value_at_a_place_is_the_coefficient_there():
    mosaic = wpt_mosaic(scaling(noise(), order="frequency"))
    (sheet,) = mosaic.sheets
    packets = pywt.WaveletPacket2D(noise(), "haar")
    values = mosaic.values_at(sheet, x=21.5 / 64, y=50.5 / 64)
    for at in np.ndindex(4, 4):
        assert values[at] == pytest.approx(packets[sheet.subband(*at).name.lower()].data[12, 5])


def test_a_switch_shows_in_both_mosaics():
    switches = ALL_ON.toggled(Subband.named("HA")).toggled(Subband.named("V2"))
    off = {s.subband(0, 0).name: s.off.item() for s in dwt_mosaic(scaling(noise()), switches).sheets}
    assert {name: share for name, share in off.items() if share} == {"H1": 0.25, "V2": 1}
    (sheet,) = wpt_mosaic(scaling(noise()), switches).sheets
    assert {sheet.subband(*at).name for at in np.argwhere(sheet.off)} == {"HA", "AV"}


def test_rows_share_a_scale_that_ignores_the_scanners_gain_unless_asked():
    pair, settings = [Image(noise()), Image(noise() * 16)], [Transform()] * 2
    dim, bright = rows_of(pair, settings, Style())
    assert np.array_equal(dim.wpt.sheets[0].shades, bright.wpt.sheets[0].shades)
    dim, bright = rows_of(pair, settings, Style(match_brightness=False))
    assert np.array_equal(dim.wpt.sheets[0].high, bright.wpt.sheets[0].high)
    assert dim.original.max() < 20 < 250 < bright.original.max()


def test_the_air_of_ct_does_not_grey_the_slice_beside_it():
    mr, _ = rows_of([Image(noise()), Image(8.0 * noise() - 1000)], [Transform()] * 2, Style())
    assert mr.original.min() == 0


@pytest.mark.filterwarnings("error")
@given(
    st.lists(images(17, 40) | st.sampled_from([np.zeros((17, 17)), -noise(17, 20)]), min_size=2, max_size=2),
    st.lists(transforms(), min_size=2, max_size=2),
    st.builds(
        Style,
        *map(st.sampled_from, [("mosaic", "tree"), ("natural", "frequency"), ("each", "shared")]),
        st.booleans(),
        best_basis=st.booleans(),
    ),
)
def test_any_two_rows_can_be_drawn_and_a_mosaic_is_tiled_exactly(pixels, settings, style):
    settings = [Transform(each.wavelet, each.level, each.mode, full_size=True) for each in settings]
    for row in rows_of([*map(Image, pixels)], settings, style):
        for mosaic in (row.dwt, row.wpt):
            covered = (
                sum(sheet.frame[2] * sheet.frame[3] for sheet in mosaic.sheets) / mosaic.width / mosaic.height
            )
            assert covered == pytest.approx(1) if style.layout == "mosaic" else covered < 1
